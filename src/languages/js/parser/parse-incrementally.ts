import type { ParserOptions } from '@babel/parser';
import type { File, Program } from '@babel/types';
import { parseScript } from './parse-script.js';

export interface ParsedVersion {
  file: string;
  text: string;
  program: Program;
}

/**
 * Reuses the leading statements that `text` shares with `other`, without their comments, and parses the rest. Returns
 * undefined if nothing can be reused. TypeScript only: whether JavaScript parses as Flow depends on the whole file.
 */
export function parseIncrementally(
  file: string,
  text: string,
  other: ParsedVersion,
  options: ParserOptions,
): File | undefined {
  if (file !== other.file || !/\.([cm]?ts|tsx)$/.test(file)) return undefined;
  let prefixLength = 0;
  while (prefixLength < text.length && text.charCodeAt(prefixLength) === other.text.charCodeAt(prefixLength))
    prefixLength++;
  // Resume at a shared declaration, because it can neither continue the previous statement nor be a directive.
  const { body } = other.program;
  const sharedCount = body.findLastIndex(
    ({ type, end }) => (end as number) < prefixLength && type.endsWith('Declaration'),
  );
  if (sharedCount < 1) return undefined;
  const shared = body.slice(0, sharedCount);
  const startIndex = body[sharedCount]?.start as number;
  const isModule = shared.some(({ type }) => /^(Import|Export)/.test(type));
  const rest = parseScript(file, text.slice(startIndex), {
    ...options,
    startIndex,
    startColumn: 0,
    ...(isModule && { sourceType: 'module' }),
  });
  rest.program.body = [...shared, ...rest.program.body];
  rest.program.start = 0;
  return rest;
}
