import type { DiffNotes } from '../core/proposal.js';
import { formatList, pluralize, truncateText } from './format.js';
import { sanitizeLine } from './sanitize.js';

export interface Section {
  title: string;
  items: string[];
}

const emptyReasons: Record<NonNullable<DiffNotes['empty']>, string> = {
  'no-changes': 'there are no changes against the base.',
  'only-tests':
    'only tests changed, and their imports lead to no function to mutate. Name the source files: mutant FILE…',
  'no-source': 'no source file changed, only files such as docs, data, or generated or excluded code.',
  'no-behaviour-change': 'only comments, formatting, types, names, imports, exports or the position of code changed.',
  'nothing-to-probe': 'code changed, but no operator can mutate it, so it is left unchecked.',
};

export function formatEmptyReason(notes: DiffNotes | undefined): string | undefined {
  return notes?.empty && `Nothing to mutate: ${emptyReasons[notes.empty]}`;
}

function formatLineRanges(ranges: [number, number][]): string {
  return ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(', ');
}

/** Results that a release before 0.5.0 wrote have only line ranges. */
function listUnmutatedCode({ unprobed }: DiffNotes): string[] {
  return unprobed.flatMap(
    ({ file, lines, expressions }) =>
      expressions?.map(({ line, text }) => `${file}:${line}  ${truncateText(sanitizeLine(text), 120)}`) ??
      `${file}:${formatLineRanges(lines)}`,
  );
}

/** Such as "4 changed expressions have no mutant". Undefined if all have one. */
export function formatUnmutatedCount(notes: DiffNotes | undefined): string | undefined {
  const count = notes?.unprobed.reduce((sum, { lines, expressions }) => sum + (expressions ?? lines).length, 0);
  return count ? `${pluralize(count, 'changed expression has', 'changed expressions have')} no mutant` : undefined;
}

function listSkippedFiles({ skippedFiles = [] }: DiffNotes): string[] {
  return [...Map.groupBy(skippedFiles, ({ reason }) => reason)].flatMap(([reason, entries]) => {
    const files = entries.map(({ path }) => path);
    return reason === 'not source code'
      ? `${formatList(files, 10)}: ${reason}`
      : files.map((file) => `${file}: ${reason}`);
  });
}

export function getDiffNoteSections(notes: DiffNotes): Section[] {
  return [
    {
      title: 'Only tests changed',
      items: notes.isFromTests ? ['The mutants are in the functions that the changed tests call.'] : [],
    },
    { title: 'Changed code with no mutant', items: listUnmutatedCode(notes) },
    { title: 'Files not analysed', items: notes.notAnalysed.map(({ file, reason }) => `${file}: ${reason}`) },
    {
      title: 'Changed files left out (name one, or list it in "include", to mutate it)',
      items: listSkippedFiles(notes),
    },
    { title: 'Warnings', items: notes.warnings },
  ].filter(({ items }) => items.length > 0);
}

/** Lines for a terminal. */
export function describeDiffNotes(notes: DiffNotes): string[] {
  const emptyReason = formatEmptyReason(notes);
  const sections = getDiffNoteSections(notes).flatMap(({ title, items }) => [
    `${title}:`,
    ...items.map((item) => `  ${sanitizeLine(item)}`),
  ]);
  return emptyReason ? [emptyReason, ...sections] : sections;
}
