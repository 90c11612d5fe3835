import { type TestTarget, wholeSuite } from '../core/run.js';
import type { TestRunnerAdapter } from '../runners/adapter.js';
import type { BaselineFacts, BaselineRecord, Instrumentation } from './baseline-record.js';
import { CoverageMatrix } from './coverage-matrix.js';
import { DiskDependencies } from './disk-dependencies.js';
import type { GoBinaries } from './go-binaries.js';
import type { SuiteCache } from './run-cache.js';
import { SharedResources } from './shared-resources.js';
import type { Suite } from './suite.js';
import { Trace } from './trace.js';
import type { RecordedInvocation } from './worker.js';

/** A runner that mutant can start by itself. */
export interface DirectRunner {
  adapter: TestRunnerAdapter;
  invocation: RecordedInvocation;
  /** Under --related, the files that count as the suite. They may include files that are not tests. */
  relatedFiles?: string[];
}

/** What lets the fast engine run less than the whole command. */
export interface SuiteAnalysis extends Instrumentation {
  coverage: CoverageMatrix;
  dependencies: DiskDependencies;
  usesCheckpoints: boolean;
  /** The baseline ran its tests in worker processes, which the runner ends despite open handles. */
  forceExit: boolean;
}

/** A suite whose baseline passed. */
export interface PreparedSuite extends Suite, BaselineFacts {
  resources: SharedResources;
  runner?: DirectRunner;
  /** For a reused baseline: gives `runner`, which costs a start of the user's command and may never be needed. */
  recordRunner?(): Promise<DirectRunner>;
  /** For `go test`. After a reused baseline, the first call builds them. */
  getBinaries?(): Promise<GoBinaries>;
  cache?: SuiteCache;
  /** No test of the baseline had to run again. */
  isReused?: boolean;
  /** Absent under the plain engine. */
  analysis?: SuiteAnalysis;
}

/** The sandbox in `baseDirectory` must have been restored. */
export function prepareSuite(suite: Suite, record: BaselineRecord, baseDirectory: string): PreparedSuite {
  const { events, instrumentation, ...settings } = record;
  const trace = new Trace(events);
  return {
    ...suite,
    ...settings,
    resources: new SharedResources(trace, baseDirectory),
    analysis: instrumentation && {
      ...instrumentation,
      coverage: new CoverageMatrix(trace, record.seconds),
      dependencies: new DiskDependencies(trace, baseDirectory),
      usesCheckpoints: !record.fallback,
      forceExit: trace.select('unit-start').some(({ isInWorker }) => isInWorker),
    },
  };
}

export function getTargetUnits(target: TestTarget): readonly string[] {
  if (target.kind === 'checkpoint') return [target.unit];
  if (target.kind === 'check') return [];
  return target.kind === 'units' ? target.units : [wholeSuite];
}

/** Returns how long `target` takes without a mutant. */
export function getExpectedSeconds({ checks, seconds, analysis }: PreparedSuite, target: TestTarget): number {
  const sumSeconds = (items: { seconds: number }[]): number => items.reduce((sum, item) => sum + item.seconds, 0);
  if (target.kind === 'check') return sumSeconds(checks.filter(({ command }) => command === target.command));
  if (target.kind === 'command') return seconds + sumSeconds(checks);
  const unitSeconds = getTargetUnits(target).reduce(
    (sum, unit) => sum + (analysis?.coverage.unitSeconds.get(unit) ?? seconds),
    0,
  );
  return target.kind === 'checkpoint' ? unitSeconds : Math.min(seconds, unitSeconds + 1);
}
