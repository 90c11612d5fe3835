import type { Comment, Program } from '@babel/types';
import { LineIndex } from '../../../core/text.js';
import { UnreadableFileError } from '../../../syntax/language.js';
import { isFreeVariable } from '../analysis/variables.js';
import { getDialect, parseFile } from '../parser/components.js';
import { parseIncrementally } from '../parser/parse-incrementally.js';
import { formatSyntaxError } from '../parser/syntax-error.js';
import { buildTree, maxNesting } from './build-tree.js';
import type { Code, Source } from './code.js';

class ParsedSource implements Source {
  readonly root: Code;
  readonly comments: Comment[];
  readonly isModule: boolean;
  #lines: LineIndex | undefined;
  #dialect: string | undefined;
  #globals: Set<string> | undefined;

  constructor(
    readonly file: string,
    readonly text: string,
    otherVersion?: Source,
  ) {
    const options = { createParenthesizedExpressions: true };
    const parsedVersion = otherVersion && {
      file: otherVersion.file,
      text: otherVersion.text,
      program: otherVersion.root.node as Program,
    };
    const { program, comments } =
      (parsedVersion && parseIncrementally(file, text, parsedVersion, options)) ?? parseFile(file, text, options);
    this.comments = comments ?? [];
    this.isModule = program.sourceType === 'module';
    this.root = buildTree(this, program);
  }

  get lines(): LineIndex {
    this.#lines ??= new LineIndex(this.text);
    return this.#lines;
  }

  get dialect(): string {
    this.#dialect ??= getDialect(this.file, this.text);
    return this.#dialect;
  }

  get globals(): Set<string> {
    this.#globals ??= new Set(this.root.findAll(isFreeVariable).map((code) => code.label));
    return this.#globals;
  }
}

/**
 * Throws an `UnreadableFileError` for a syntax error or excessive nesting. The statements that `text` shares with the
 * start of `otherVersion` are not parsed again, and `comments` then omits their comments.
 */
export function parseSource(file: string, text: string, otherVersion?: Source): Source {
  try {
    return new ParsedSource(file, text, otherVersion);
  } catch (error) {
    const isTooDeep = error instanceof RangeError;
    throw new UnreadableFileError(
      isTooDeep ? `it is nested deeper than the limit of ${maxNesting} levels` : formatSyntaxError(error, text),
    );
  }
}
