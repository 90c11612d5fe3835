import { LineIndex } from '../core/text.js';

const commentLine = /^(\/\/|\/\*|\*( |\/|$)|#( |!|$)|-- )/;
const continuationLine = /^[)\]{}]/;
const controlLine = /^(if|else|elif|for|while|do|try|catch|except|finally|switch|case|default|with|match)\b/;
const parameterList = /(?<=\w)\((?!['"`]).*/;
const modifiers = /^((export|default|async|public|private|static|pub) )+/;
const maxLineLength = 200;

interface CodeLine {
  text: string;
  indent: number;
  parent: CodeLine | undefined;
}

export function toLf(text: string): string {
  return text.includes('\r') ? text.replaceAll('\r\n', '\n') : text;
}

/**
 * A file's block structure, inferred from indentation so that it works for any language. Offsets are into `text`, which
 * has LF line endings.
 */
export class Outline {
  readonly text: string;
  readonly lines: LineIndex;
  readonly sourceLines: LineIndex;
  readonly #code: CodeLine[] = [];
  /** For each line, the number of code lines before it. */
  readonly #codeAbove: number[] = [];
  readonly #parents: (CodeLine | undefined)[] = [];

  constructor(readonly source: string) {
    this.text = toLf(source);
    this.lines = new LineIndex(this.text);
    this.sourceLines = new LineIndex(source);
    let openBlock: CodeLine | undefined;
    for (const line of this.text.replace(/^\uFEFF/, '').split('\n')) {
      const text = line.trim().slice(0, maxLineLength);
      const indent = line.search(/\S|$/);
      let parent = openBlock;
      while (parent && parent.indent >= indent) parent = parent.parent;
      this.#codeAbove.push(this.#code.length);
      this.#parents.push(parent);
      if (text === '' || commentLine.test(text)) continue;
      const code = { text, indent, parent };
      this.#code.push(code);
      if (!continuationLine.test(text)) openBlock = code;
    }
  }

  fromSource(offset: number): number {
    const { line, column } = this.sourceLines.getPosition(offset);
    return this.lines.startOf(line) + column - 1;
  }

  toSource(offset: number): number {
    const { line, column } = this.lines.getPosition(offset);
    return this.sourceLines.startOf(line) + column - 1;
  }

  /** `text` with the line ending that the file uses at `offset`. */
  convertLineEndings(text: string, offset: number): string {
    const line = Math.min(this.lines.getPosition(offset).line + 1, this.lines.lineCount);
    const isCrlf = this.source[this.sourceLines.startOf(line) - 2] === '\r';
    return isCrlf ? toLf(text).replaceAll('\n', '\r\n') : toLf(text);
  }

  findOffsets(find: string): number[] {
    const offsets: number[] = [];
    for (let at = this.text.indexOf(find); at !== -1; at = this.text.indexOf(find, at + 1)) offsets.push(at);
    return offsets;
  }

  /** The lines that open the blocks around `offset`; `owner` leaves out control flow. */
  getBlockHeaders(offset: number): { block: string[]; owner: string[] } {
    const block: string[] = [];
    for (let line = this.#parents[this.lines.getPosition(offset).line - 1]; line; line = line.parent) {
      block.push(line.text.replace(modifiers, '').replace(parameterList, ''));
    }
    return { block, owner: block.filter((header) => !controlLine.test(header)) };
  }

  /** Returns the text before `start` on its line, and the text after `end` on its line. */
  getRestOfLine(start: number, end: number): [string, string] {
    const before = this.text.slice(Math.max(0, start - maxLineLength), start);
    const after = this.text[end - 1] === '\n' ? '' : this.text.slice(end, end + maxLineLength);
    return [before.slice(before.lastIndexOf('\n') + 1).trim(), after.replace(/\n.*/s, '').trim()];
  }

  /** Up to `count` lines of code on each side, within the top-level block that holds `start`, if one does. */
  getContextLines(start: number, end: number, count: number): [string[], string[]] {
    const first = this.lines.getPosition(start).line - 1;
    let topBlock = this.#parents[first];
    while (topBlock?.parent) topBlock = topBlock.parent;
    const above = this.#codeAbove[first] ?? 0;
    const below = this.#codeAbove[this.lines.getPosition(end - 1).line] ?? this.#code.length;
    const takeWithinBlock = (lines: CodeLine[]): string[] => {
      const endIndex = lines.findIndex((line) => topBlock && line.indent <= topBlock.indent);
      return lines.slice(0, endIndex === -1 ? count : endIndex).map((line) => line.text);
    };
    const before = this.#code.slice(Math.max(0, above - count), above).reverse();
    return [takeWithinBlock(before).reverse(), takeWithinBlock(this.#code.slice(below, below + count))];
  }
}

const outlineCache = new Map<string, Outline>();
const maxCachedOutlines = 64;

/** Cached, because callers pass the same `source` thousands of times in a row. */
export function getOutline(source: string): Outline {
  if (outlineCache.size >= maxCachedOutlines && !outlineCache.has(source)) outlineCache.clear();
  return outlineCache.getOrInsertComputed(source, () => new Outline(source));
}
