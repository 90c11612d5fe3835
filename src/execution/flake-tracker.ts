import { formatTestName, type RunRecord } from '../core/run.js';

/** The passes and flakes of the whole run, from which the flake policy takes its numbers. */
export class FlakeTracker {
  flakeCount = 0;
  passedRunCount = 0;
  readonly passCounts = new Map<string, number>();
  readonly flakyTests = new Set<string>();
  readonly #countedRuns = new WeakSet<RunRecord>();

  countPasses(testNames: Iterable<string>): void {
    for (const name of new Set(testNames)) this.passCounts.set(name, (this.passCounts.get(name) ?? 0) + 1);
  }

  /** For counts that were stored with a catch. They include the passes of the stored baseline. */
  restorePassCounts(passCounts: Iterable<[string, number]>): void {
    for (const [name, count] of passCounts) this.passCounts.set(name, Math.max(count, this.passCounts.get(name) ?? 0));
  }

  /** `runs` are of the same code and target, and disagree. */
  recordFlake(runs: readonly RunRecord[]): void {
    const newFailures = runs.filter((run) => run.outcome === 'failed' && !this.#countedRuns.has(run));
    if (newFailures.length > 0) this.flakeCount++;
    for (const run of newFailures) {
      this.#countedRuns.add(run);
      for (const name of run.failures.map(formatTestName)) if (name) this.flakyTests.add(name);
    }
  }
}
