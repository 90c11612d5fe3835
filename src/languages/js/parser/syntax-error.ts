import { getErrorMessage } from '../../../core/errors.js';
import { LineIndex } from '../../../core/text.js';
import { parseFile } from './components.js';
import { getErrorOffset } from './parse-script.js';

/** Returns the parser's message, with the line counted as git counts it. */
export function formatSyntaxError(error: unknown, text: string): string {
  const cause = getErrorMessage(error).replace(/\.? \(\d+:\d+\)$/, '');
  const { line, column } = new LineIndex(text).getPosition(getErrorOffset(error) ?? 0);
  return `${cause} (line ${line}, column ${column})`;
}

export function findSyntaxError(file: string, text: string): string | undefined {
  try {
    parseFile(file, text);
    return undefined;
  } catch (error) {
    // A stack overflow in the parser says nothing about the syntax.
    return error instanceof SyntaxError ? formatSyntaxError(error, text) : undefined;
  }
}
