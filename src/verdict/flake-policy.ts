import { formatTestName, type RunFailure, type RunRecord, type TestTarget } from '../core/run.js';

export interface VerdictPolicy {
  /** The `confirm` option: how often a catch is repeated while no flake has been seen. */
  confirmationCount?: number;
  flakeCount: number;
  passedRunCount: number;
  /** By test name, the runs in which the test passed, with any mutant or none. */
  passCounts: ReadonlyMap<string, number>;
  /** Parallel runs may interfere in ways that no trace shows, so a failure counts only if it also happens alone. */
  requiresExclusiveFailure: boolean;
}

/** A fully traced checkpoint has no side effect, so a parallel run cannot disturb it. */
export const needsExclusiveFailure = (target: TestTarget, policy: VerdictPolicy): boolean =>
  policy.requiresExclusiveFailure && (target.kind !== 'checkpoint' || Boolean(target.isUntraced));

const assumedFlakeRate = 0.1;
const falseCatchProbability = 1e-3;
const falseCatchProbabilityAfterFlake = 1e-6;

/** The highest probability, over flake rates up to the assumed one, that a test passes and then fails this often. */
function computeFlakeLikelihood(passCount: number, failureCount: number): number {
  const rate = Math.min(assumedFlakeRate, failureCount / (passCount + failureCount));
  return (1 - rate) ** passCount * rate ** failureCount;
}

/** Returns how often `failure` must occur in a row to count as a catch. */
export function getRequiredFailureCount(failure: RunFailure, policy: VerdictPolicy): number {
  const { confirmationCount, flakeCount, passedRunCount, passCounts } = policy;
  if (flakeCount > 0) {
    // Additive smoothing: add 10 passing runs, so that 1 failure in 2 runs estimates a flake rate of 1/12, not 1/2.
    const rate = Math.min(0.4, Math.max(assumedFlakeRate, flakeCount / (flakeCount + passedRunCount + 10)));
    return 1 + Math.max(confirmationCount ?? 0, Math.round(Math.log(falseCatchProbabilityAfterFlake) / Math.log(rate)));
  }
  if (confirmationCount !== undefined) return 1 + confirmationCount;
  // Every test passed at least in the baseline.
  const passCount = passCounts.get(formatTestName(failure)) ?? 1;
  let failureCount = 2;
  while (computeFlakeLikelihood(passCount, failureCount) >= falseCatchProbability) failureCount++;
  return failureCount;
}

/** Returns the failures that occur in every one of `runs`. */
export function findCommonFailures([first, ...others]: readonly RunRecord[]): RunFailure[] {
  const nameSets = others.map(({ failures }) => new Set(failures.map(formatTestName)));
  return (first?.failures ?? []).filter((failure) => nameSets.every((names) => names.has(formatTestName(failure))));
}

/** Explains why `runs` of the same code and target disagree. Returns undefined if they agree. */
export function classifyDisagreement(
  runs: readonly RunRecord[],
  policy: VerdictPolicy,
): 'flake' | 'interference' | undefined {
  const failedRuns = runs.filter(({ outcome }) => outcome === 'failed');
  if (failedRuns.length === 0) return undefined;
  if (!runs.some(({ outcome }) => outcome === 'passed') && findCommonFailures(failedRuns).length > 0) return undefined;
  const exclusiveRuns = runs.filter(({ request }) => request.isExclusive);
  const isExplainedByConcurrency =
    runs.every(({ request }) => needsExclusiveFailure(request.target, policy)) &&
    exclusiveRuns.length < runs.length &&
    !classifyDisagreement(exclusiveRuns, policy);
  return isExplainedByConcurrency ? 'interference' : 'flake';
}
