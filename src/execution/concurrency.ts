import type { TestTarget } from '../core/run.js';
import { getTargetUnits, type PreparedSuite } from './prepared-suite.js';
import { includesAnyUnit } from './shared-resources.js';
import type { WorkerPool } from './worker-pool.js';

/** Which runs of a suite may overlap. */
export interface ConcurrencyPlan {
  workerCount: number;
  needsExclusiveRun(target: TestTarget): boolean;
  /** Overlapping runs may share something that the trace does not show. */
  hasUntracedOverlap: boolean;
  note?: string;
}

/**
 * Runs that share something outside their sandboxes do not overlap. Where the trace cannot show whether they do,
 * they overlap only if the user has set `jobs`. A project that reads MUTANT_WORKER keeps its workers apart itself.
 */
export function planConcurrency(suite: PreparedSuite, pool: WorkerPool): ConcurrencyPlan {
  const { config, workspace } = pool.context;
  const { externalUnits, untracedUnits, example } = suite.resources;
  const isPlain = !suite.analysis;
  const mayShare = isPlain || externalUnits.size > 0 || untracedUnits.size > 0;
  if (pool.size === 1 || !mayShare)
    return { workerCount: pool.size, needsExclusiveRun: () => false, hasUntracedOverlap: false };
  if (suite.command.includes('MUTANT_WORKER') || workspace.findFileContaining('MUTANT_WORKER')) {
    return { workerCount: pool.size, needsExclusiveRun: () => false, hasUntracedOverlap: true };
  }
  const exclusiveUnits = config.jobs === undefined ? externalUnits.union(untracedUnits) : externalUnits;
  const isSerial = isPlain ? config.jobs === undefined || exclusiveUnits.size > 0 : includesAnyUnit([], exclusiveUnits);
  return {
    workerCount: isSerial ? 1 : pool.size,
    needsExclusiveRun: (target) => !isSerial && includesAnyUnit(getTargetUnits(target), exclusiveUnits),
    hasUntracedOverlap: !isSerial && config.jobs !== undefined && (isPlain || untracedUnits.size > 0),
    note:
      example &&
      `Tests that use something outside their sandbox (${example}) ran one at a time. ` +
        'To run them in parallel, let each choose its own file, port or database by MUTANT_WORKER.',
  };
}
