import type { RunRecord } from '../core/run.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import type { BaselineRecord } from './baseline-record.js';
import type { RunnableMutant, Suite } from './suite.js';

/** A stored baseline that has a site for every mutant of the suite. */
export interface StoredBaseline {
  record: BaselineRecord;
  /** Test files whose part of `record` is out of date, and new files that may be tests. */
  staleFiles: string[];
  /** Whether the checks must run again. */
  hasStaleChecks: boolean;
}

/** The runs on which one verdict rests. */
export interface StoredRuns {
  /** The mutant's own, and their controls. */
  runs: RunRecord[];
  /** By the name of each test that failed, how often it had passed. */
  passCounts: [testName: string, count: number][];
}

/** The stored test runs of one suite. It returns only those for which nothing that they depend on has changed. */
export interface SuiteCache {
  findBaseline(): Promise<StoredBaseline | undefined>;
  /** Sets the baseline that the other methods refer to, and stores it unless it is `isReused`. */
  useBaseline(record: BaselineRecord, isReused: boolean): Promise<void>;
  findRuns(mutant: RunnableMutant): StoredRuns | undefined;
  /** Without `runs`, removes the stored ones. */
  storeRuns(mutant: RunnableMutant, runs: StoredRuns | undefined): void;
  /** Returns the unit that last caught the mutant, even if that run is out of date. */
  findLastCatchingUnit(mutant: RunnableMutant): string | undefined;
}

export interface RunCache {
  openSuite(suite: Suite, sandbox: Sandbox): Promise<SuiteCache>;
}
