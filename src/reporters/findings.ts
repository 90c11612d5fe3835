import { hash } from 'node:crypto';
import { listGroups } from '../core/group-by.js';
import { type EditSpec, listMutatedFiles, type Mutant } from '../core/plan.js';
import type { MutantResult, Results, Verdict } from '../core/results.js';
import { formatDiff } from './diff-rows.js';
import { formatAdvice, formatExample, formatSearch, getReadingOrder, sanitizeExample } from './examples.js';
import { formatList, pluralize, truncateText } from './format.js';
import { sanitizeLine, sanitizeText } from './sanitize.js';

/** Survivors with one cause. */
export type SurvivorGroup = [MutantResult, ...MutantResult[]];

export function isFinding({ status }: Verdict): boolean {
  return status === 'survived' || status === 'flaky';
}

export function isDetected({ status }: MutantResult): boolean {
  return status === 'caught' || status === 'timeout';
}

export function isKnownGap({ status, decision }: MutantResult): boolean {
  return status === 'skipped' && decision === 'known-gap';
}

export function formatStatus(mutant: MutantResult): string {
  return isKnownGap(mutant) ? 'known gap' : mutant.status;
}

export function getLine(mutant: MutantResult): number | undefined {
  return mutant.location?.start.line ?? mutant.line;
}

export function formatLocation(mutant: MutantResult): string {
  const line = getLine(mutant);
  return line === undefined ? mutant.file : `${mutant.file}:${line}`;
}

/** Identifies a finding across commits, since an id is stable when lines move. */
export function getFingerprint({ file, id }: Mutant): string {
  return hash('sha256', `${file}\0${id}`);
}

export function getOperatorName(mutant: Mutant): string {
  return mutant.operator ?? 'hand-written';
}

const maxEditLength = 60;
const editContextLength = 20;

/** Shortens long code to the part that differs. */
function formatReplacement({ find, replace }: EditSpec): string {
  const [before, after] = [find, replace].map(sanitizeLine) as [string, string];
  let prefixLength = 0;
  while (prefixLength < before.length && before[prefixLength] === after[prefixLength]) prefixLength++;
  const isLong = Math.max(before.length, after.length) > maxEditLength && prefixLength > editContextLength;
  const shortenText = (text: string): string =>
    truncateText(
      isLong ? `…${text.slice(prefixLength - editContextLength).replace(/^\p{Cs}/u, '')}` : text,
      maxEditLength,
    );
  return `${shortenText(before)} → ${shortenText(after) || '(removed)'}`;
}

/** Returns one line for each edit of `mutant`. */
export function formatEdits(mutant: Mutant): string[] {
  const furtherEdits = (mutant.edits ?? []).map((edit) => {
    const location = [edit.file === mutant.file ? undefined : edit.file, edit.line].filter(Boolean).join(':');
    return `further edit at ${sanitizeLine(edit.file ? location : `line ${location || '?'}`)}: ${formatReplacement(edit)}`;
  });
  return [formatReplacement(mutant), ...furtherEdits];
}

export function formatEdit(mutant: Mutant): string {
  const otherFiles = listMutatedFiles(mutant).slice(1);
  const editCount = mutant.edits?.length ?? 0;
  const suffix =
    otherFiles.length > 0
      ? ` (also edits ${sanitizeLine(formatList(otherFiles, 3))})`
      : editCount > 0
        ? ` (and ${pluralize(editCount, 'more edit')})`
        : '';
  return formatReplacement(mutant) + suffix;
}

/** Falls back to the edit, because a hand-written entry may have no `claim`. */
export function formatClaim(mutant: Mutant): string {
  return mutant.claim || formatEdit(mutant);
}

/** Gives no count of the omitted tests, because a verdict records at most `maxNamedTestCount`. */
export function formatTestNames(tests: string[], limit: number): string {
  const names = tests.slice(0, limit).map((name) => `"${name}"`);
  return names.join(', ') + (tests.length > limit ? ' and others' : '');
}

const reasonMessages = {
  'not-reached': 'No test runs this code.',
  'no-effect': 'Tests run this code, but never with a value for which the edit matters. Add such an input.',
  unnoticed: 'The edit changes a value or an effect here, but no test has an input or an assertion that shows it.',
  unknown: 'The tests pass with this edit.',
};

function getReasonMessage(mutant: MutantResult, { unloadedFiles }: Results): string {
  const { status, reason } = mutant;
  if (status === 'flaky')
    return 'The tests failed once, but the failure did not repeat, so the mutant does not count as caught.';
  const files = listMutatedFiles(mutant);
  const advice = reason === 'not-reached' ? undefined : formatAdvice(mutant);
  if (!files.every((file) => unloadedFiles.includes(file))) return advice ?? reasonMessages[reason ?? 'unknown'];
  return files.length === 1 ? 'No test loads this file.' : 'No test loads any of the mutated files.';
}

/** Why the tests passed, which tells the reader what test to write. */
export function formatReason(mutant: MutantResult, results: Results): string {
  return sanitizeLine(`${getReasonMessage(mutant, results)} ${mutant.detail ?? ''}`);
}

/** The reason, the example and the tests that reach the code, on one line. */
export function formatSurvivalReason(mutant: MutantResult, results: Results, showsExample = true): string {
  const tests = mutant.reachedBy?.length ? ` Reached by ${sanitizeLine(formatTestNames(mutant.reachedBy, 3))}.` : '';
  const suites = mutant.suites ? ` Suites: ${sanitizeLine(mutant.suites.join('; '))}.` : '';
  const example = showsExample && formatExample(mutant);
  const search = example ? `Example: ${example}.` : formatSearch(mutant);
  return formatReason(mutant, results) + (search ? ` ${sanitizeExample(search)}` : '') + tests + suites;
}

export function formatHeadline(mutant: MutantResult): string {
  return `${mutant.status === 'flaky' ? 'Flaky' : 'Survived'}: ${sanitizeLine(formatClaim(mutant))}`;
}

/** Formats a finding as plain text, for formats that have one message for each finding. */
export function formatFinding(mutant: MutantResult, results: Results): string {
  const reproduce = mutant.reproduce ? [`Reproduce: ${sanitizeText(mutant.reproduce)}`] : [];
  return [formatHeadline(mutant), formatSurvivalReason(mutant, results), formatDiff(mutant), ...reproduce].join('\n\n');
}

export function formatGroupTitle(group: SurvivorGroup): string {
  const files = [...new Set(group.map(({ file }) => file))];
  const [{ gap, claim }] = group;
  const cause =
    gap && group.every((other) => other.gap === gap)
      ? gap
      : group.every((other) => other.claim === claim)
        ? claim
        : undefined;
  return `One gap, ${group.length} survivors in ${formatList(files, 3)}: ${cause ?? 'no test loads it'}`;
}

/** One test covers a file that none loads, or a branch. The same edit at several sites lacks the same kind of test. */
function getCauseKey(mutant: MutantResult, { unloadedFiles }: Results): unknown {
  const { file, gap, claim, operator, reason } = mutant;
  if (unloadedFiles.includes(file)) return file;
  if (gap) return `${file}\0${gap}`;
  return operator && claim && !claim.startsWith('All changes') ? `${operator}\0${claim}\0${reason}` : mutant;
}

/** Groups the survivors, those with an example first. Each flaky mutant follows in a group of its own. */
export function groupFindings(results: Results): SurvivorGroup[] {
  const { mutants } = results;
  const survivors = mutants
    .filter(({ status }) => status === 'survived')
    .sort((a, b) => getReadingOrder(a) - getReadingOrder(b));
  return [
    ...listGroups(survivors, (mutant) => getCauseKey(mutant, results)),
    ...mutants.filter(({ status }) => status === 'flaky').map((mutant): SurvivorGroup => [mutant]),
  ];
}
