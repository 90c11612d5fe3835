import type { Verdict } from '../core/results.js';
import type { TestTarget } from '../core/run.js';

/** What a mutant must pass to survive, according to the baseline's trace. */
export interface TestSelection {
  /** Why no run could give a right verdict. */
  error?: string;
  /** A check that is only inferred from the test command may not run in it, so the command has the last word. */
  checks: readonly { command: string; isInferred: boolean }[];
  /** Independent of each other. Their order affects only the time to a verdict. */
  targets: readonly TestTarget[];
  /** Run once all of `targets` have passed. */
  finalTargets: readonly TestTarget[];
  /** Whether the tests see the sandbox's copy of the mutated files. */
  visibility: 'loaded' | 'unloaded' | 'unknown';
  /** Why the tests may be running the user's copy, given that they do not load the sandbox's. */
  errorIfUnloaded?: string;
  /** Why passing tests would not show that the mutant survives. */
  errorIfPassed?: string;
  /** The reason for survival, if the baseline settles it. */
  reason?: Verdict['reason'];
  /** The reason, if neither the baseline nor the runs show whether a value changed. */
  defaultReason?: Verdict['reason'];
  reachedBy?: string[];
}
