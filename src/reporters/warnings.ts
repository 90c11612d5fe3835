import { listGroups } from '../core/group-by.js';
import type { MutantResult, Results, Status } from '../core/results.js';
import { describeBaseline, listFailedSuites } from './baseline.js';
import { getDiffNoteSections, type Section } from './diff-notes.js';
import { formatClaim, formatLocation, isDetected, isFinding, isKnownGap } from './findings.js';
import { pluralize } from './format.js';

function formatHelperRatios({ mutants }: Results): string[] {
  const callSites = mutants.filter(
    (mutant) =>
      mutant.operator === 'bypass-helper' && mutant.helper && (mutant.location || mutant.status !== 'skipped'),
  );
  const hasVerdict = (mutant: MutantResult): boolean => isDetected(mutant) || isFinding(mutant) || isKnownGap(mutant);
  return listGroups(callSites, ({ helper }) => helper?.name)
    .filter((group) => group.some((callSite) => isDetected(callSite) || isFinding(callSite)))
    .map((group) => {
      const undecidedCount = group.filter((callSite) => !hasVerdict(callSite)).length;
      const ratio = `${group.filter(isDetected).length} of ${pluralize(group.length, 'call site')} tested`;
      return `${group[0].helper?.name}: ${ratio}${undecidedCount > 0 ? ` (${undecidedCount} without a verdict)` : ''}`;
    });
}

function formatMutantLine(mutant: MutantResult, detail: string | undefined): string {
  return `${formatLocation(mutant)} [${mutant.id}] ${formatClaim(mutant)}${detail ? ` — ${detail}` : ''}`;
}

/** Groups by `detail`, because an exhausted budget gives hundreds of mutants the same one. */
function formatNotRun({ mutants }: Results): string[] {
  const notRunMutants = mutants.filter(({ status }) => status === 'not-run');
  return listGroups(notRunMutants, ({ detail }) => detail).map(
    (group) => `${pluralize(group.length, 'mutant')}${group[0].detail ? `: ${group[0].detail}` : ''}`,
  );
}

/** Returns the sections other than the survivors, the most serious first. */
export function collectWarnings(results: Results): Section[] {
  const listByStatus = (status: Status): string[] =>
    results.mutants
      .filter((mutant) => mutant.status === status)
      .map((mutant) => formatMutantLine(mutant, mutant.detail));
  const listKnownGaps = (isLocated: boolean): string[] =>
    results.mutants
      .filter((mutant) => isKnownGap(mutant) && Boolean(mutant.location) === isLocated)
      .map((mutant) => formatMutantLine(mutant, mutant.note ?? 'no reason given'));
  const unfinishedSuites = results.suites.filter(({ baseline }) => baseline.status === 'not-run');
  return [
    { title: 'Baseline not run', items: unfinishedSuites.flatMap(describeBaseline) },
    { title: 'Problems', items: results.problems },
    { title: 'Errors (the harness failed, so no verdict)', items: listByStatus('error') },
    { title: 'Stale (plan again to replace them)', items: listByStatus('stale') },
    { title: 'Not run', items: formatNotRun(results) },
    { title: 'Flaky tests', items: results.flakyTests },
    { title: 'Files that no test loads', items: results.unloadedFiles },
    { title: 'Helpers', items: formatHelperRatios(results) },
    { title: 'Timeouts (detected, by a hang and not by an assertion)', items: listByStatus('timeout') },
    { title: 'Invalid (they do not parse or build, so they prove nothing)', items: listByStatus('invalid') },
    { title: 'Known gaps', items: listKnownGaps(true) },
    { title: 'Known gaps whose code is gone (remove them)', items: listKnownGaps(false) },
    ...(results.diffNotes ? getDiffNoteSections(results.diffNotes) : []),
    { title: 'Notes', items: results.notes },
  ].filter(({ items }) => items.length > 0);
}

/** For report files. They point to the test output instead of including it, because only a job log masks secrets. */
export function collectWarningsWithBaseline(results: Results): Section[] {
  const items = listFailedSuites(results).flatMap(describeBaseline);
  if (items.length === 0) return collectWarnings(results);
  const logHint = "The tests' output is in the terminal or job log of the run.";
  return [{ title: 'Baseline', items: [...items, logHint] }, ...collectWarnings(results)];
}
