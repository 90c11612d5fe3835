import { maxNamedTestCount, type Verdict } from '../core/results.js';
import { formatTestName, type RunRecord, type RunRequest, type TestTarget } from '../core/run.js';
import {
  classifyDisagreement,
  findCommonFailures,
  getRequiredFailureCount,
  needsExclusiveFailure,
  type VerdictPolicy,
} from './flake-policy.js';
import type { RunHistory } from './run-history.js';

export type TargetState =
  /** It has not run with the mutant. */
  | { kind: 'pending'; target: TestTarget }
  | { kind: 'passed'; run: RunRecord }
  /** It did not pass, and that needs a repeat or a control. Only the control is missing for a `provisional` verdict. */
  | { kind: 'unconfirmed'; request: RunRequest; provisional?: Verdict }
  | { kind: 'decided'; verdict: Verdict };

const evidenceNames = { check: 'command', command: 'command', units: 'test-units', checkpoint: 'checkpoint' } as const;

export const describeEvidence = ({ request, log }: RunRecord): Pick<Verdict, 'verifiedBy' | 'log'> => ({
  verifiedBy: evidenceNames[request.target.kind],
  log,
});

/** Each step is slower and closer to the user's own run. */
function getFallbackTarget(target: TestTarget): TestTarget | undefined {
  if (target.kind === 'checkpoint') return { kind: 'units', units: [target.unit] };
  return target.kind === 'units' ? { kind: 'command' } : undefined;
}

function hasReusedFallback(target: TestTarget, history: RunHistory): boolean {
  const fallback = getFallbackTarget(target);
  if (!fallback) return false;
  return history.getMutantRuns(fallback).some(({ isReused }) => isReused) || hasReusedFallback(fallback, history);
}

function needsFallback(target: TestTarget, run: RunRecord): boolean {
  // A fork that stalls may lack a thread, so it is no evidence of a hang.
  const hasStalled = target.kind === 'checkpoint' && run.outcome === 'timeout' && !run.isEndlessLoop;
  return hasStalled || run.outcome === 'runner-error' || (run.outcome === 'passed' && Boolean(run.affectsOtherUnits));
}

function requireControl(
  target: TestTarget,
  run: RunRecord,
  verdict: Verdict,
  history: RunHistory,
  policy: VerdictPolicy,
): TargetState {
  const provisional = { ...verdict, ...describeEvidence(run) };
  if (history.isControlled(target, run)) return { kind: 'decided', verdict: provisional };
  const lastTestIndex = target.kind === 'checkpoint' ? run.failures[0]?.testIndex : undefined;
  const request: RunRequest = {
    target,
    variant: 'original',
    isExclusive: needsExclusiveFailure(target, policy),
    lastTestIndex,
  };
  return { kind: 'unconfirmed', request, provisional };
}

function evaluateFailures(
  target: TestTarget,
  failedRuns: RunRecord[],
  history: RunHistory,
  policy: VerdictPolicy,
): TargetState {
  const lastRun = failedRuns.at(-1) as RunRecord;
  const failures = findCommonFailures(failedRuns);
  const requiredCount = Math.min(...failures.map((failure) => getRequiredFailureCount(failure, policy)));
  const isExclusive = needsExclusiveFailure(target, policy) && !failedRuns.some(({ request }) => request.isExclusive);
  if (isExclusive || failedRuns.length < requiredCount) {
    return { kind: 'unconfirmed', request: { target, variant: 'mutant', isExclusive } };
  }
  const names = failures.map(formatTestName).filter(Boolean).slice(0, maxNamedTestCount);
  return requireControl(
    target,
    lastRun,
    { status: 'caught', caughtBy: names.length > 0 ? names : undefined },
    history,
    policy,
  );
}

/** Decides what the runs of one target show, following its fallbacks where they show nothing. */
export function evaluateTarget(target: TestTarget, history: RunHistory, policy: VerdictPolicy): TargetState {
  const allRuns = history.getMutantRuns(target);
  const failedControl = history.findFailedControl(target);
  const fallback = getFallbackTarget(target);
  // A stored run of a fallback comes without the inconclusive run that led to it.
  const isSuperseded = allRuns.length === 0 && hasReusedFallback(target, history);
  if (fallback && (failedControl || isSuperseded || allRuns.some((run) => needsFallback(target, run)))) {
    return evaluateTarget(fallback, history, policy);
  }

  const disagreement = classifyDisagreement(allRuns, policy);
  const runs = disagreement === 'interference' ? allRuns.filter(({ request }) => request.isExclusive) : allRuns;
  const lastRun = runs.at(-1);
  if (!lastRun) return { kind: 'pending', target };
  const { outcome, detail, request } = lastRun;
  const failedRuns = runs.filter((run) => run.outcome === 'failed');
  if (disagreement === 'flake')
    return { kind: 'decided', verdict: { status: 'flaky', ...describeEvidence(failedRuns[0] ?? lastRun) } };
  if (outcome === 'passed') return { kind: 'passed', run: lastRun };
  if (outcome === 'runner-error') return { kind: 'decided', verdict: { status: 'error', detail, log: lastRun.log } };
  if (failedControl) {
    const symptom = failedControl.outcome === 'timeout' ? 'timed out' : 'failed';
    const verdict: Verdict = {
      status: 'error',
      detail: `The suite also ${symptom} without the mutant.`,
      log: failedControl.log,
    };
    return { kind: 'decided', verdict };
  }
  if (outcome === 'failed') return evaluateFailures(target, failedRuns, history, policy);

  // A timeout or a compile error can also come from a parallel run, through a lock or a shared build directory.
  const isExclusive = needsExclusiveFailure(target, policy) && !request.isExclusive;
  if (isExclusive || (outcome === 'timeout' && request.hasShortTimeout && !lastRun.isEndlessLoop)) {
    return { kind: 'unconfirmed', request: { target, variant: 'mutant', isExclusive } };
  }
  return requireControl(
    target,
    lastRun,
    { status: outcome === 'timeout' ? 'timeout' : 'invalid', detail },
    history,
    policy,
  );
}
