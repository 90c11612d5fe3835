import type { RunEvent } from '../../core/events.js';
import type { Mutant } from '../../core/plan.js';
import type { Results, Status } from '../../core/results.js';
import { pluralize } from '../../reporters/format.js';
import { splitIntoLines } from '../content/text.js';
import { markAsCancelled, mergeRerun, mergeTreeChecks } from '../results.js';
import { formatLocation, getIncludedMutants, getMutantList, getVerdict, resolvedStatuses } from '../selectors.js';
import type { ActiveRun, State } from '../state.js';
import { openLog, openPager } from './pager.js';
import { enqueueEffects, setError, setMessage } from './updates.js';

const rerunStatuses: readonly Status[] = ['survived', 'flaky', 'error', 'not-run'];

function startRun(state: State, total: number, rerunIds?: string[]): State {
  const activeRun = { phase: 'Starting', progress: { done: 0, total, survivors: 0 }, verdicts: [], elapsedSeconds: 0 };
  return enqueueEffects({ ...state, activeRun }, { type: 'run', rerunIds });
}

export function runAcceptedMutants(state: State): State {
  const count = getIncludedMutants(state).filter(({ decision }) => decision === 'accept').length;
  return count > 0 ? startRun(state, count) : setError(state, 'No mutant is accepted. Space accepts one.');
}

export function rerunMutant(state: State, mutant: Mutant): State {
  if (mutant.decision === 'known-gap') return setError(state, 'A known gap is not run. Press x to unmark it first.');
  if (mutant.decision === 'skip' || !getVerdict(state, mutant)) {
    return setError(state, 'This mutant was not part of the run. Press b to go back and run the plan.');
  }
  return startRun(state, 1, [mutant.id]);
}

export function rerunSurvivors(state: State): State {
  const ids = getIncludedMutants(state).flatMap((mutant) => {
    const verdict = mutant.decision === 'accept' ? getVerdict(state, mutant) : undefined;
    return verdict && (rerunStatuses.includes(verdict.status) || verdict.decision === 'known-gap') ? [mutant.id] : [];
  });
  return ids.length > 0 ? startRun(state, ids.length, ids) : setError(state, 'No survivors to run again.');
}

export function requestStop(state: State, type: NonNullable<ActiveRun['stopRequest']>): State {
  const activeRun = state.activeRun && { ...state.activeRun, stopRequest: type };
  return enqueueEffects({ ...state, activeRun }, { type });
}

/** A verdict replaces a provisional one for the same mutant. `progress.done` can decrease. */
export function applyRunEvent(activeRun: ActiveRun, event: RunEvent): ActiveRun {
  if (event.type === 'phase') return { ...activeRun, phase: event.text };
  const otherVerdicts = activeRun.verdicts.filter(({ id }) => id !== event.mutant.id);
  return { ...activeRun, progress: event.progress, verdicts: [...otherVerdicts, event.mutant] };
}

export function finishRun(state: State, runResults: Results, rerunIds: string[] | undefined): State {
  const previous = state.results;
  const latest = state.activeRun?.stopRequest === 'cancel-run' ? markAsCancelled(runResults) : runResults;
  const results =
    previous && rerunIds
      ? mergeRerun(previous, latest, rerunIds)
      : { ...latest, tree: mergeTreeChecks(previous, latest) };
  const triage: State = { ...state, activeRun: undefined, results, screen: 'triage' };
  if (!rerunIds) return reportRunOutcome(resetTriage(triage, results), runResults);
  const retainedIds = new Set([...state.retainedIds, ...getMutantList(state).mutants.map(({ id }) => id)]);
  return reportRunOutcome({ ...triage, retainedIds }, runResults, rerunIds);
}

/** Clears the filters and selects the first survivor. */
function resetTriage(state: State, results: Results): State {
  const showAllVerdicts = results.mutants.every(({ status }) => resolvedStatuses.includes(status));
  const triage: State = { ...state, retainedIds: new Set(), query: '', showAllVerdicts };
  const survivor = getMutantList(triage).mutants.find((mutant) => getVerdict(triage, mutant)?.status === 'survived');
  return { ...triage, selectedId: survivor?.id };
}

function reportRunOutcome(state: State, results: Results, rerunIds?: string[]): State {
  const failedSuite = results.suites.find(({ baseline }) => baseline.status === 'red');
  if (failedSuite) {
    const { log, detail } = failedSuite.baseline;
    const title = `The tests fail without any mutant: ${failedSuite.command}`;
    if (!log) return openLog(state, title, detail ?? '');
    return enqueueEffects(state, { type: 'read-baseline-log', title, path: log, detail });
  }
  const problems = [...results.problems, ...results.tree.changed.map((file) => `${file} changed during the run.`)];
  if (problems.length > 0) return openPager(state, 'The run is not conclusive', splitIntoLines(problems.join('\n\n')));
  if (results.interrupted) return setMessage(state, 'Stopped. R runs the remaining mutants.');
  if (!rerunIds) return setMessage(state, `The tree is byte-identical (${pluralize(results.tree.files, 'file')}).`);
  const caughtCount = results.mutants.filter(({ status }) => status === 'caught' || status === 'timeout').length;
  return setMessage(state, `Ran ${pluralize(rerunIds.length, 'mutant')} again: ${caughtCount} caught.`);
}

export function requestLog(state: State, mutant: Mutant): State {
  const { log, reason } = getVerdict(state, mutant) ?? {};
  const title = `Test log for ${formatLocation(state, mutant)}`;
  if (log) return enqueueEffects(state, { type: 'read-log', title, path: log });
  if (reason === 'not-reached') return setError(state, 'No log: no test reaches this code.');
  return setError(state, 'This mutant has no test log.');
}
