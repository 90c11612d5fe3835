import { diffArrays } from 'diff';
import type { Patch } from '../core/patch.js';
import { applyEdits, type LineIndex, type TextEdit } from '../core/text.js';
import { getOutline } from './outline.js';

export interface DiffLine {
  sign: ' ' | '-' | '+';
  text: string;
}

export interface Hunk {
  /** The number of its first line in the unmutated file. */
  line: number;
  lines: DiffLine[];
}

interface EditGroup {
  first: number;
  last: number;
  edits: TextEdit[];
}

const maxEditLength = 200;

/** The unified diff of `patch`. It has `---` and `+++` lines only if `patch` has several files. */
export function formatPatch(patch: Patch, sources: ReadonlyMap<string, string>): string {
  // As in git, a path with a control character is quoted, so that its header stays on one line.
  const quotePath = (path: string): string => (/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);
  return [...patch]
    .flatMap(([file, edits]) => {
      const hunks = formatHunks(sources.get(file) ?? '', edits);
      if (hunks === '') return [];
      return patch.size === 1 ? [hunks] : [`--- ${quotePath(`a/${file}`)}`, `+++ ${quotePath(`b/${file}`)}`, hunks];
    })
    .join('\n');
}

/** Unified hunks, each with its @@ line. */
export function formatHunks(text: string, edits: readonly TextEdit[], context = 2): string {
  let shift = 0;
  const hunks = computeHunks(text, edits, context).filter(({ lines }) => lines.some(({ sign }) => sign !== ' '));
  const outputLines = hunks.flatMap(({ line, lines }) => {
    const before = lines.filter(({ sign }) => sign !== '+').length;
    const after = lines.filter(({ sign }) => sign !== '-').length;
    const header = `@@ -${line - Number(before === 0)},${before} +${line + shift - Number(after === 0)},${after} @@`;
    shift += after - before;
    return [header, ...lines.map((diffLine) => diffLine.sign + diffLine.text)];
  });
  return outputLines.join('\n');
}

/** Diffs only the lines around `edits`, so the cost is independent of the file size. A hunk may have no changes. */
export function computeHunks(text: string, edits: readonly TextEdit[], context: number): Hunk[] {
  const lineIndex = getOutline(text).sourceLines;
  return groupNearbyEdits(edits, lineIndex, context).map(({ first, last, edits: groupEdits }) => {
    const start = lineIndex.startOf(first);
    const before = text.slice(start, lineIndex.startOf(last + 1));
    const shifted = groupEdits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    const lines = diffLines(splitLines(before), splitLines(applyEdits(before, shifted)));
    const from = lines.findIndex(({ sign }) => sign !== ' ');
    const to = lines.findLastIndex(({ sign }) => sign !== ' ');
    if (from === -1) return { line: first, lines };
    const skipped = Math.max(0, from - context);
    return { line: first + skipped, lines: lines.slice(skipped, to + context + 1) };
  });
}

function groupNearbyEdits(edits: readonly TextEdit[], lineIndex: LineIndex, context: number): EditGroup[] {
  const groups: EditGroup[] = [];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const first = Math.max(1, lineIndex.getPosition(edit.start).line - context);
    const last = lineIndex.getPosition(edit.end).line + context;
    const lastGroup = groups.at(-1);
    if (lastGroup && first <= lastGroup.last + 1) {
      lastGroup.last = last;
      lastGroup.edits.push(edit);
    } else groups.push({ first, last, edits: [edit] });
  }
  return groups;
}

function splitLines(text: string): string[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

function diffLines(before: string[], after: string[]): DiffLine[] {
  const addSign = (sign: DiffLine['sign'], lines: string[]): DiffLine[] => lines.map((text) => ({ sign, text }));
  const parts = diffArrays(before, after, { maxEditLength });
  if (!parts) return [...addSign('-', before), ...addSign('+', after)];
  return parts.flatMap((part) => addSign(part.added ? '+' : part.removed ? '-' : ' ', part.value));
}
