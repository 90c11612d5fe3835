import type { Config } from '../core/config.js';
import type { Instrumenter } from '../core/instrumentation.js';
import type { TestRunnerAdapter } from '../runners/adapter.js';
import type { Workspace } from '../sandbox/workspace.js';
import type { RunCache } from './run-cache.js';

/** What the composition root provides for one run. */
export interface ExecutionContext {
  workspace: Workspace;
  config: Config;
  /** The original text of every mutated file. */
  sources: ReadonlyMap<string, string>;
  signal: AbortSignal;
  /** When the budget ends, on the clock of `performance.now()`. */
  deadline: number;
  adapters: readonly TestRunnerAdapter[];
  instrument: Instrumenter;
  /** Absent under --no-cache. */
  cache?: RunCache;
  /** Returns those of `files` that can load one of `targets`. All are relative to `root`. */
  findImporters(root: string, files: string[], targets: string[]): string[];
}

/** Unwinds the run after a signal, or when the budget ends during a baseline. */
export class AbortError extends Error {}
