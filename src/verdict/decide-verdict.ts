import type { Verdict } from '../core/results.js';
import type { RunRecord, RunRequest, TestTarget } from '../core/run.js';
import { describeEvidence, evaluateTarget, type TargetState } from './evaluate-target.js';
import type { VerdictPolicy } from './flake-policy.js';
import { isSingleFile, RunHistory } from './run-history.js';
import type { TestSelection } from './test-selection.js';

export type Decision =
  | { kind: 'verdict'; verdict: Verdict; isUnloaded?: boolean }
  /** Any one of `requests` makes progress. `provisional` is the verdict if the requested control passes. */
  | { kind: 'run'; requests: RunRequest[]; provisional?: Verdict };

/** From the weakest evidence to the strongest. */
export const evidenceOrder: readonly Verdict['verifiedBy'][] = ['coverage', 'checkpoint', 'test-units', 'command'];

const filterStates = <Kind extends TargetState['kind']>(
  states: TargetState[],
  kind: Kind,
): (TargetState & { kind: Kind })[] =>
  states.filter((state): state is TargetState & { kind: Kind } => state.kind === kind);

/** Prefers the cheapest kind of target. Test files share a process start once the first has passed alone. */
function chooseTargets(pending: TestTarget[], history: RunHistory): TestTarget[] {
  const checkpoints = pending.filter(({ kind }) => kind === 'checkpoint');
  if (checkpoints.length > 0) return checkpoints;
  if (pending.some(({ kind }) => kind === 'command')) return [{ kind: 'command' }];
  const units = pending.filter(isSingleFile).flatMap((target) => target.units);
  const hasPassedOnce = history.mutantRuns.some(
    ({ outcome, request }) => outcome === 'passed' && request.target.kind !== 'check',
  );
  return units.length > 1 && hasPassedOnce ? [{ kind: 'units', units }] : pending.slice(0, 1);
}

/** Returns undefined if every target passed. */
function decideTargets(states: TargetState[], history: RunHistory): Decision | undefined {
  const verdicts = filterStates(states, 'decided').map(({ verdict }) => verdict);
  const conclusive = verdicts.find(({ status }) => status !== 'flaky');
  if (conclusive) return { kind: 'verdict', verdict: conclusive };
  const unconfirmed = filterStates(states, 'unconfirmed');
  const next = unconfirmed.find(({ provisional }) => provisional) ?? unconfirmed[0];
  const pending = filterStates(states, 'pending').map(({ target }) => target);
  // The first timeout of a mutant is a short one. Its later runs get the full limit.
  const hasShortTimeout = !history.mutantRuns.some(({ outcome }) => outcome === 'timeout');
  if (next) return { kind: 'run', requests: [next.request], provisional: next.provisional };
  if (pending.length > 0) {
    return {
      kind: 'run',
      requests: chooseTargets(pending, history).map((target) => ({ target, variant: 'mutant', hasShortTimeout })),
    };
  }
  // A flaky target comes last, since another target may still catch the mutant.
  return verdicts[0] && { kind: 'verdict', verdict: verdicts[0] };
}

/** Returns undefined if the checks pass. */
function decideChecks(selection: TestSelection, history: RunHistory, policy: VerdictPolicy): Decision | undefined {
  for (const { command, isInferred } of selection.checks) {
    const checkState = evaluateTarget({ kind: 'check', command }, history, policy);
    const checkVerdict =
      checkState.kind === 'decided'
        ? checkState.verdict
        : checkState.kind === 'unconfirmed'
          ? checkState.provisional
          : undefined;
    if (checkState.kind === 'passed') continue;
    if (!isInferred || checkVerdict?.status !== 'invalid') return decideTargets([checkState], history);
    const commandRun = history.getOwnRuns({ kind: 'command' }, 'mutant').at(-1);
    const failsBeforeTests =
      commandRun && commandRun.outcome !== 'passed' && !commandRun.failures.some(({ test }) => test);
    const state = failsBeforeTests ? checkState : evaluateTarget({ kind: 'command' }, history, policy);
    return decideTargets([state], history) ?? decideSurvivor(selection, [state], history);
  }
  return undefined;
}

function getSurvivalReason({ reason, defaultReason }: TestSelection, runs: RunRecord[]): Verdict['reason'] {
  if (reason) return reason;
  if (runs.some(({ changesValue }) => changesValue)) return 'unnoticed';
  return runs.length > 0 && runs.every(({ changesValue }) => changesValue === false) ? 'no-effect' : defaultReason;
}

function decideSurvivor(selection: TestSelection, states: TargetState[], history: RunHistory): Decision {
  if (selection.errorIfPassed)
    return { kind: 'verdict', verdict: { status: 'error', detail: selection.errorIfPassed } };
  const [brokenFileRun] = history.getOwnRuns({ kind: 'command' }, 'broken-file');
  if (selection.visibility === 'unknown' && !brokenFileRun) {
    return { kind: 'run', requests: [{ target: { kind: 'command' }, variant: 'broken-file' }] };
  }
  const isUnloaded =
    selection.visibility === 'unknown' ? brokenFileRun?.outcome === 'passed' : selection.visibility === 'unloaded';
  if (isUnloaded && selection.errorIfUnloaded)
    return { kind: 'verdict', verdict: { status: 'error', detail: selection.errorIfUnloaded } };
  const runs = filterStates(states, 'passed').map(({ run }) => run);
  const getStrength = (run: RunRecord): number => evidenceOrder.indexOf(describeEvidence(run).verifiedBy);
  const strongestRun = runs.toSorted((a, b) => getStrength(a) - getStrength(b)).at(-1);
  const verdict: Verdict = {
    status: 'survived',
    ...(strongestRun ? describeEvidence(strongestRun) : { verifiedBy: 'coverage' }),
    reason: isUnloaded ? 'not-reached' : getSurvivalReason(selection, runs.slice(0, selection.targets.length)),
    reachedBy: selection.reachedBy,
  };
  return { kind: 'verdict', verdict, isUnloaded };
}

/**
 * The only source of a status for a mutant that runs. It is pure.
 * `runs` holds the mutant's own runs, the controls of their targets, and the `broken-file` run of its files.
 */
export function decideVerdict(selection: TestSelection, runs: readonly RunRecord[], policy: VerdictPolicy): Decision {
  if (selection.error) return { kind: 'verdict', verdict: { status: 'error', detail: selection.error } };
  const history = new RunHistory(runs);
  const checkDecision = decideChecks(selection, history, policy);
  if (checkDecision) return checkDecision;
  const states = selection.targets.map((target) => evaluateTarget(target, history, policy));
  const decision = decideTargets(states, history);
  if (decision) return decision;
  // The whole command includes every final target.
  const hasPassedCommand = filterStates(states, 'passed').some(({ run }) => run.request.target.kind === 'command');
  const finalStates = hasPassedCommand
    ? []
    : selection.finalTargets.map((target) => evaluateTarget(target, history, policy));
  return decideTargets(finalStates, history) ?? decideSurvivor(selection, [...states, ...finalStates], history);
}
