import { getTargetKey, type RunRecord, type TestTarget, wholeSuite } from '../core/run.js';

/** A control that fails this often in a row is not failing by chance. */
const maxControlFailureCount = 3;

export const isSingleFile = (target: TestTarget): target is TestTarget & { kind: 'units' } =>
  target.kind === 'units' && target.units.length === 1 && target.units[0] !== wholeSuite;

/** Indexes the runs that bear on one mutant by their target. */
export class RunHistory {
  readonly mutantRuns: RunRecord[];
  readonly #runsByKey: Map<string, RunRecord[]>;
  readonly #batchRuns: RunRecord[];

  constructor(readonly runs: readonly RunRecord[]) {
    this.mutantRuns = runs.filter(({ request }) => request.variant === 'mutant');
    this.#runsByKey = Map.groupBy(runs, ({ request }) => `${request.variant} ${getTargetKey(request.target)}`);
    this.#batchRuns = this.mutantRuns.filter(
      ({ request: { target } }) => target.kind === 'units' && target.units.length > 1,
    );
  }

  /** Includes this file's share of each run of several files. */
  getMutantRuns(target: TestTarget): RunRecord[] {
    const ownRuns = this.#runsByKey.get(`mutant ${getTargetKey(target)}`) ?? [];
    if (!isSingleFile(target)) return ownRuns;
    return [...this.#batchRuns.flatMap((run) => extractUnitRun(run, target.units[0] as string)), ...ownRuns];
  }

  getOwnRuns(target: TestTarget, variant: RunRecord['request']['variant']): RunRecord[] {
    return this.#runsByKey.get(`${variant} ${getTargetKey(target)}`) ?? [];
  }

  /** Returns the last control, if the target no longer passes even without a mutant. */
  findFailedControl(target: TestTarget): RunRecord | undefined {
    const controls = this.getOwnRuns(target, 'original');
    const failures = controls.slice(controls.findLastIndex(({ outcome }) => outcome === 'passed') + 1);
    // A checkpoint is not retried, because its fallback costs little more.
    const isSettled =
      target.kind === 'checkpoint' ||
      failures.length >= maxControlFailureCount ||
      failures.some(({ outcome }) => outcome === 'timeout');
    return isSettled ? failures.at(-1) : undefined;
  }

  /** Returns true if a control that started after `run` passed, at least up to the test that failed in `run`. */
  isControlled(target: TestTarget, run: RunRecord): boolean {
    const failedIndex = run.failures[0]?.testIndex ?? Infinity;
    return this.getOwnRuns(target, 'original').some(
      ({ outcome, startTime, request }) =>
        outcome === 'passed' && startTime >= run.endTime && (request.lastTestIndex ?? Infinity) >= failedIndex,
    );
  }
}

/** A run that stops at a failure in one unit says nothing about the others. */
function extractUnitRun(run: RunRecord, unit: string): RunRecord | [] {
  const { target } = run.request;
  if (target.kind !== 'units' || !target.units.includes(unit)) return [];
  if (run.outcome === 'passed') return run;
  const failures = run.failures.filter((failure) => failure.unit === unit);
  if (failures.length > 0) return { ...run, failures };
  const isAttributed = run.failures.some((failure) => target.units.includes(failure.unit));
  return isAttributed ? [] : { ...run, outcome: 'runner-error' };
}
