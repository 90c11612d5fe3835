import { diffArrays } from 'diff';
import { LineIndex, type TextEdit } from '../../core/text.js';
import type { HunkEdit } from '../../syntax/language.js';
import { getLexicalRules, type LexicalRules, type Line, tokenizeLines } from './lexer.js';

/** The changed lines `[start, end)` of a file that is not parsed, counted from 0. */
export interface Hunk {
  file: TextFile;
  start: number;
  end: number;
  added: Line[];
  removed: Line[];
}

export function splitLines(text: string): string[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export class TextFile {
  readonly lines: Line[];
  /** Only the hunks that change more than comments and white space. */
  readonly hunks: Hunk[] = [];
  readonly #index: LineIndex;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly rules: LexicalRules,
  ) {
    this.lines = tokenizeLines(splitLines(text), rules);
    this.#index = new LineIndex(text);
  }

  toTextEdit({ start, end, lines }: HunkEdit): TextEdit {
    // A plan entry needs code to find, so an insertion is extended over an adjacent line.
    if (start === end) {
      const next = this.lines[start]?.text;
      const previousIndex = this.lines.findLastIndex((line, index) => index < start && line.text.trim() !== '');
      const keptLines = this.lines.slice(previousIndex, start).map((line) => line.text);
      if (previousIndex >= 0 && !next?.trim())
        return this.toTextEdit({ start: previousIndex, end, lines: [...keptLines, ...lines] });
      if (next !== undefined) return this.toTextEdit({ start, end: end + 1, lines: [...lines, next] });
    }
    const from = Math.max(this.#index.startOf(start + 1), Number(this.text.startsWith('\uFEFF')));
    const to = this.#index.startOf(end + 1);
    const ending =
      lines.length === 0 ? 0 : (/\r?\n$/.exec(this.text.slice(Math.max(from, to - 2), to))?.[0].length ?? 0);
    return { start: from, end: to - ending, text: lines.join(this.text.includes('\r\n') ? '\r\n' : '\n') };
  }
}

/** Returns the edits that revert each hunk, for two texts that are not in git. */
export function diffTexts(before: string, after: string): HunkEdit[] {
  const ranges: HunkEdit[] = [];
  let line = 0;
  const comparator = (oldLine: string, newLine: string): boolean => oldLine.trimEnd() === newLine.trimEnd();
  for (const { added, removed, value } of diffArrays(splitLines(before), splitLines(after), { comparator })) {
    const end = removed ? line : line + value.length;
    if (added && ranges.at(-1)?.end === line) (ranges.at(-1) as HunkEdit).end = end;
    else if (added || removed) ranges.push({ start: line, end, lines: removed ? value : [] });
    line = end;
  }
  return ranges;
}

/** Returns the code of `lines`, with layout and quote style normalized. */
export function normalizeLines(lines: Line[], { isIndentationSensitive }: LexicalRules): string {
  const code = lines.map((line) => line.code).join('\n');
  const tokens = code.match(/"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|\S/g) ?? [];
  const indent = isIndentationSensitive ? (/^([ \t]*)\S/m.exec(code)?.[1]?.length ?? '') : '';
  return (
    indent +
    tokens
      .join(' ')
      .replaceAll("'", '"')
      .replace(/ ?,( [)\]}]|$)/g, '$1')
  );
}

export function createHunks(path: string, text: string, ranges: HunkEdit[]): Hunk[] {
  const rules = getLexicalRules(path, text);
  if (!rules) return [];
  const file = new TextFile(path, text, rules);
  // Tokenize the whole old file, because a removed line may be inside a comment or a docstring.
  const oldText: string[][] = [];
  let cursor = 0;
  for (const { start, end, lines } of ranges) {
    oldText.push(
      file.lines.slice(cursor, start).map((line) => line.text),
      lines,
    );
    cursor = end;
  }
  oldText.push(file.lines.slice(cursor).map((line) => line.text));
  const oldLines = tokenizeLines(oldText.flat(), rules);
  if (rules.isIndentationSensitive && normalizeIndentation(oldLines, rules) === normalizeIndentation(file.lines, rules))
    return [];
  let lineOffset = 0;
  for (const { start, end, lines } of ranges) {
    const removed = oldLines.slice(start + lineOffset, start + lineOffset + lines.length);
    const added = file.lines.slice(start, end);
    lineOffset += lines.length - added.length;
    if (normalizeLines(removed, rules) !== normalizeLines(added, rules))
      file.hunks.push({ file, start, end, added, removed });
  }
  return file.hunks;
}

export function getIndentWidth(line: Line): number {
  return line.text.length - line.text.trimStart().length;
}

/** Returns the code of `lines` with nesting depths in place of indentation. */
function normalizeIndentation(lines: Line[], rules: LexicalRules): string {
  const indentWidths: number[] = [];
  const prefixDepth = (line: Line): string => {
    while ((indentWidths.at(-1) ?? -1) >= getIndentWidth(line)) indentWidths.pop();
    return `${indentWidths.push(getIndentWidth(line))} ${normalizeLines([line], { ...rules, isIndentationSensitive: false })}`;
  };
  return lines
    .filter((line) => line.code.trim())
    .map(prefixDepth)
    .join('\n');
}
