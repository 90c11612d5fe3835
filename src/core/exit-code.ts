import { constants } from 'node:os';
import type { Results, Status, StopSignal } from './results.js';

export const ExitCode = {
  ok: 0,
  survivors: 1,
  refused: 2,
  baselineFailed: 3,
  inconclusive: 4,
  treeChanged: 5,
} as const;

const inconclusiveStatuses: readonly Status[] = ['flaky', 'stale', 'error', 'not-run'];
const conclusiveStatuses: readonly Status[] = ['caught', 'survived', 'timeout'];

/**
 * True if mutants were to run and none was caught, survived or timed out.
 * False for one shard of several: it may hold only invalid mutants by chance, so the merged results decide.
 */
export function lacksConclusiveVerdict({ mutants, shard }: Results): boolean {
  if (shard && shard.count > 1) return false;
  return (
    mutants.some(({ status }) => status !== 'skipped') &&
    !mutants.some(({ status }) => conclusiveStatuses.includes(status))
  );
}

/** Returns the percentage of the mutants that ran which the tests detected. An invalid mutant did not run. */
export function getDetectionRate({ mutants }: Results): number {
  const countStatuses = (pattern: RegExp): number => mutants.filter(({ status }) => pattern.test(status)).length;
  return (100 * countStatuses(/^(caught|timeout)$/)) / countStatuses(/^(caught|timeout|survived|flaky)$/);
}

export function getSignalExitCode(signal: StopSignal): number {
  return 128 + constants.signals[signal];
}

export function exitCodeOf(results: Results): number {
  if (!results.tree.identical) return ExitCode.treeChanged;
  if (results.interrupted) return getSignalExitCode(results.interrupted);
  if (results.suites.some((suite) => suite.baseline.status === 'red')) return ExitCode.baselineFailed;
  if (results.reportOnly) return ExitCode.ok;
  const meetsThreshold = results.failUnder !== undefined && getDetectionRate(results) >= results.failUnder;
  if (results.mutants.some((mutant) => mutant.status === 'survived') && !meetsThreshold) return ExitCode.survivors;
  const isInconclusive =
    results.problems.length > 0 || results.mutants.some(({ status }) => inconclusiveStatuses.includes(status));
  return isInconclusive || lacksConclusiveVerdict(results) ? ExitCode.inconclusive : ExitCode.ok;
}
