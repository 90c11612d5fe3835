import { diffWordsWithSpace } from 'diff';
import type { TextEdit } from '../../core/text.js';
import { computeHunks, type DiffLine, type Hunk } from '../../plan/diff.js';
import type { Line, Span } from './text.js';

const maxWordEditCount = 40;
const maxUnchangedLength = 200;
const maxChangedLength = 2000;

/** Returns a numbered diff with the changed words highlighted. Only the first edit gets context lines. */
export function formatDiff(source: string, edits: readonly TextEdit[], contextLineCount: number): Line[] {
  const hunks = computeHunks(source, edits.slice(0, 1), contextLineCount).concat(
    computeHunks(source, edits.slice(1), 0),
  );
  const digitCount = String(Math.max(...hunks.map((hunk) => hunk.line + hunk.lines.length))).length;
  const separator: Line = { spans: [{ text: '⋮'.padStart(digitCount + 1), dimColor: true }] };
  return hunks.flatMap((hunk) => [separator, ...formatHunk(hunk, digitCount)]).slice(1);
}

function formatHunk(hunk: Hunk, digitCount: number): Line[] {
  const lines = dedentLines(hunk.lines);
  const { '-': removedLines = [], '+': addedLines = [] } = Object.groupBy(lines, ({ sign }) => sign);
  let lineNumber = hunk.line;
  return lines.map((line): Line => {
    const { sign, text } = line;
    const label = ` ${String(sign === '+' ? '' : lineNumber++).padStart(digitCount)} ${sign} `;
    if (sign === ' ') return { spans: [{ text: label + text, dimColor: true }], isTruncated: true };
    const color = sign === '-' ? 'red' : 'green';
    const index = (sign === '-' ? removedLines : addedLines).indexOf(line);
    const [before = '', after = ''] = [removedLines[index]?.text, addedLines[index]?.text];
    const wordChanges =
      removedLines.length === addedLines.length
        ? diffWordsWithSpace(before, after, { maxEditLength: maxWordEditCount })
        : undefined;
    const spans = wordChanges
      ?.filter(({ added, removed }) => !(sign === '-' ? added : removed))
      .map(({ value, added, removed }): Span => {
        const inverse = added || removed;
        return { text: elideMiddle(value, inverse ? maxChangedLength : maxUnchangedLength), color, inverse };
      });
    return { gutter: { text: label, color }, spans: spans ?? [{ text: elideMiddle(text, maxChangedLength), color }] };
  });
}

function dedentLines(lines: DiffLine[]): DiffLine[] {
  const indent = lines.reduce((min, { text }) => (text.trim() ? Math.min(min, text.search(/\S/)) : min), Infinity);
  return lines.map(({ sign, text }) => ({ sign, text: text.slice(indent) }));
}

function elideMiddle(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength / 4)} … ${text.slice(-maxLength / 4)}` : text;
}
