import { listMutatedFiles } from '../core/plan.js';
import type { MutantResult, Results, SuiteResult } from '../core/results.js';
import type { State } from './state.js';

const rerunNote = 'Some mutants were run again during triage. The other verdicts are from before any edits made there.';
const baselineProblem =
  'The tests failed without any mutant when they were last run. The verdicts are from before that.';

function isSameSuite(first: SuiteResult, second: SuiteResult): boolean {
  return first.command === second.command && first.directory === second.directory;
}

/** Replaces the verdicts of `rerunIds` in `previous`. A mutant that `rerun` did not test keeps its verdict. */
export function mergeRerun(previous: Results, rerun: Results, rerunIds: string[]): Results {
  const requestedIds = new Set(rerunIds);
  const newVerdicts = new Map(
    rerun.mutants
      .filter(({ id, status }) => requestedIds.has(id) && status !== 'not-run')
      .map((verdict) => [verdict.id, verdict]),
  );
  const seconds = {
    total: previous.seconds.total + rerun.seconds.total,
    afterBaseline: previous.seconds.afterBaseline + rerun.seconds.afterBaseline,
  };
  const merged = { ...previous, seconds, tree: mergeTreeChecks(previous, rerun) };
  if (rerun.suites.some(({ baseline }) => baseline.status === 'red')) {
    return { ...merged, problems: [...new Set([...previous.problems, baselineProblem])] };
  }
  if (newVerdicts.size === 0) return merged;
  const mutants = previous.mutants.map((mutant) => newVerdicts.get(mutant.id) ?? mutant);
  const isFullRerun = mutants.every(({ id, status }) => newVerdicts.has(id) || status === 'skipped');
  const mergeLists = (key: 'problems' | 'notes' | 'flakyTests'): string[] => [
    ...new Set([...(isFullRerun ? [] : previous[key]), ...rerun[key]]),
  ];
  return {
    ...merged,
    mutants,
    suites: [
      ...previous.suites.filter((suite) => !rerun.suites.some((other) => isSameSuite(suite, other))),
      ...rerun.suites,
    ],
    problems: mergeLists('problems').filter((problem) => problem !== baselineProblem),
    notes: [...new Set([...mergeLists('notes'), ...(isFullRerun ? [] : [rerunNote])])],
    flakyTests: mergeLists('flakyTests'),
    unloadedFiles: [...previous.unloadedFiles.filter((file) => !(file in rerun.sources)), ...rerun.unloadedFiles],
    sources: { ...previous.sources, ...rerun.sources },
  };
}

/** A working tree modification in any run fails the session, even if later runs leave the tree identical. */
export function mergeTreeChecks(previous: Results | undefined, next: Results): Results['tree'] {
  if (!previous || previous.tree.identical) return next.tree;
  return { ...next.tree, identical: false, changed: [...new Set([...previous.tree.changed, ...next.tree.changed])] };
}

/** The engine reports every abort as a signal. After Esc there was none, so the untested mutants state the cause. */
export function markAsCancelled(results: Results): Results {
  const mutants = results.mutants.map((verdict) =>
    verdict.status === 'not-run' ? { ...verdict, detail: 'The user stopped the run.' } : verdict,
  );
  return { ...results, mutants, interrupted: undefined };
}

/** Returns `results`, updated for the known gaps that were marked or unmarked after the run. */
export function getFinalResults({ results, mutants }: State): Results | undefined {
  if (!results) return undefined;
  const mutantsById = new Map(mutants.map((mutant) => [mutant.id, mutant]));
  const verdicts = results.mutants.map((verdict): MutantResult => {
    const mutant = mutantsById.get(verdict.id);
    const isKnownGap = mutant?.decision === 'known-gap';
    if (mutant?.replace !== verdict.replace || isKnownGap === (verdict.decision === 'known-gap')) return verdict;
    const { location, diff } = verdict;
    if (isKnownGap) return { ...mutant, status: 'skipped', location, diff };
    const detail = 'It was unmarked as a known gap after the run.';
    return { ...mutant, status: location ? 'not-run' : 'skipped', location, diff, detail };
  });
  return { ...results, mutants: verdicts };
}

/** Adds every mutant of a file that was modified after the last run, because its verdict is out of date. */
export function expandRerunIds({ results, sources }: State, ids: string[]): string[] {
  const isModified = (file: string): boolean => {
    const [testedText, source] = [results?.sources[file], sources.get(file)];
    return testedText !== undefined && source !== undefined && ('stale' in source || source.text !== testedText);
  };
  const outdated = (results?.mutants ?? []).filter((mutant) => listMutatedFiles(mutant).some(isModified));
  return [...new Set([...ids, ...outdated.map(({ id }) => id)])];
}
