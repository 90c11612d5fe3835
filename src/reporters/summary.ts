import { ExitCode, exitCodeOf, getDetectionRate, lacksConclusiveVerdict } from '../core/exit-code.js';
import type { Results, Status } from '../core/results.js';
import { describeBaseline, listFailedSuites } from './baseline.js';
import { formatEmptyReason, formatUnmutatedCount } from './diff-notes.js';
import { groupFindings, isDetected, isKnownGap } from './findings.js';
import { formatDuration, formatList, pluralize } from './format.js';

const statusLabels: Record<Status, string> = {
  survived: 'survived',
  flaky: 'flaky',
  caught: 'caught',
  timeout: 'timed out',
  invalid: 'invalid',
  stale: 'stale',
  error: 'errored',
  'not-run': 'not run',
  skipped: 'skipped',
};

const noVerdictSentence = 'Inconclusive: no mutant was caught, survived or timed out, so nothing was tested.';

/** "12 mutants: 2 survived, 10 caught". */
function formatCounts({ mutants }: Results): string {
  const parts = Object.entries(statusLabels).flatMap(([status, label]) => {
    const count = mutants.filter((mutant) => mutant.status === status && !isKnownGap(mutant)).length;
    return count > 0 ? [`${count} ${label}`] : [];
  });
  const knownGapCount = mutants.filter(isKnownGap).length;
  if (knownGapCount > 0) parts.push(pluralize(knownGapCount, 'known gap'));
  const reusedCount = mutants.filter(({ reused }) => reused).length;
  return `${pluralize(mutants.length, 'mutant')}: ${parts.join(', ')}${reusedCount > 0 ? `; ${reusedCount} reused` : ''}`;
}

export interface Outcome {
  kind: 'pass' | 'fail' | 'inconclusive' | 'empty';
  sentence: string;
}

function formatSurvivorSentence(results: Results, survivorCount: number): string {
  const groupCount = groupFindings(results).filter(([{ status }]) => status === 'survived').length;
  const grouped = groupCount < survivorCount ? `, in ${pluralize(groupCount, 'gap')}` : '';
  return `${pluralize(survivorCount, 'mutant')} survived${grouped}: the tests pass against broken code.`;
}

function getEmptyOutcome({ mutants, shard, diffNotes }: Results): Outcome {
  const empty = formatEmptyReason(diffNotes);
  if (empty) return { kind: diffNotes?.empty === 'nothing-to-probe' ? 'inconclusive' : 'empty', sentence: empty };
  if (mutants.length > 0) {
    const cause =
      shard && shard.count > 1
        ? 'every mutant of this shard is skipped, a known gap or invalid. The merged results decide'
        : 'every mutant is skipped or a known gap';
    return { kind: 'inconclusive', sentence: `Nothing was tested: ${cause}.` };
  }
  const cause = shard?.total ? 'the other shards hold every mutant' : 'the plan has no mutants';
  return { kind: 'empty', sentence: `Nothing to mutate: ${cause}.` };
}

/** Summarises the run in one sentence. The cases have the same precedence as in `exitCodeOf`. */
export function getOutcome(results: Results): Outcome {
  const { mutants, interrupted } = results;
  if (!results.tree.identical) return { kind: 'fail', sentence: 'Failed: the working tree changed during the run.' };
  if (interrupted)
    return { kind: 'inconclusive', sentence: `Interrupted by ${interrupted}: these results are partial.` };
  if (listFailedSuites(results).length > 0) {
    return { kind: 'fail', sentence: 'The baseline failed: the tests must pass before any mutant can be tested.' };
  }
  const survivorCount = mutants.filter(({ status }) => status === 'survived').length;
  if (survivorCount > 0) return { kind: 'fail', sentence: formatSurvivorSentence(results, survivorCount) };
  if (lacksConclusiveVerdict(results)) return { kind: 'inconclusive', sentence: noVerdictSentence };
  if (exitCodeOf({ ...results, reportOnly: false }) === ExitCode.inconclusive) {
    const cause = results.problems.length > 0 ? 'the run had problems' : 'not every mutant has a verdict';
    return { kind: 'inconclusive', sentence: `Inconclusive: ${cause}.` };
  }
  if (!mutants.some(isDetected)) return getEmptyOutcome(results);
  const unmutated = formatUnmutatedCount(results.diffNotes);
  const detectedCount = mutants.filter(isDetected).length;
  const scope = unmutated ? `${detectedCount} caught; ${unmutated}` : 'the tests detected every mutant that ran';
  return { kind: 'pass', sentence: `No survivors: ${scope}.` };
}

/** Returns the counts by status, and a note if `reportOnly` changed the exit code. */
export function formatStatusLines(results: Results): string[] {
  const detectionRate = getDetectionRate(results);
  const isExitCodeSuppressed =
    results.reportOnly && exitCodeOf(results) !== exitCodeOf({ ...results, reportOnly: false });
  return [
    ...(results.mutants.length > 0 ? [`${formatCounts(results)} (${formatDuration(results.seconds.total)}).`] : []),
    ...(results.failUnder === undefined || Number.isNaN(detectionRate)
      ? []
      : [
          `Detected: ${Math.floor(detectionRate * 10) / 10}%, which ${detectionRate >= results.failUnder ? 'meets' : 'is below'} --fail-under ${results.failUnder}.`,
        ]),
    ...(isExitCodeSuppressed ? ['Report-only mode: this does not fail the run.'] : []),
  ];
}

export function formatTreeCheck({ tree }: Results): string {
  if (tree.identical) return `The working tree is byte-identical (${pluralize(tree.files, 'file')} checked).`;
  const changed = tree.changed.length > 0 ? ` Changed: ${formatList(tree.changed, 50)}` : '';
  return `The working tree could not be proved byte-identical.${changed}`;
}

/** Returns the reasons that the results are incomplete or unreliable. Survivors are not among them. */
export function listRunFailures(results: Results): string[] {
  const notRunCount = results.mutants.filter(({ status }) => status === 'not-run').length;
  const endedEarly = results.interrupted !== undefined || listFailedSuites(results).length > 0;
  return [
    ...(results.tree.identical ? [] : [formatTreeCheck(results)]),
    ...(results.interrupted ? [`Interrupted by ${results.interrupted}.`] : []),
    ...results.suites.flatMap(describeBaseline),
    ...results.problems,
    ...(notRunCount > 0 ? [`${pluralize(notRunCount, 'mutant')} did not run.`] : []),
    ...(lacksConclusiveVerdict(results) && !endedEarly ? [noVerdictSentence] : []),
  ];
}
