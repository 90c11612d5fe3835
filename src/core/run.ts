/** The unit of everything outside a test file, and the only unit of a runner that does not isolate files. */
export const wholeSuite = '*';

/** File times come from a clock that can lag `Date.now()` by this much. */
export const accessTimeToleranceMs = 20;

/** What one run executes. A test unit is what the runner itself isolates: a file, or the whole suite. */
export type TestTarget =
  /** A build, type check or linter. */
  | { kind: 'check'; command: string }
  /** The user's whole command. */
  | { kind: 'command' }
  /** The runner alone, in a new process, with the real edit. */
  | { kind: 'units'; units: readonly string[] }
  /** The rest of one unit, in a fork of its unmutated run. */
  | { kind: 'checkpoint'; unit: string; checkpoint: number; activation: 'switch' | 'edit'; isUntraced?: boolean };

export interface RunRequest {
  target: TestTarget;
  /** `original` is a control. `broken-file` makes the mutated files unparsable, to show that the tests load them. */
  variant: 'mutant' | 'original' | 'broken-file';
  /** Nothing else may run at the same time. */
  isExclusive?: boolean;
  /** Stops the run soon after the baseline's duration. Such a timeout shows only that the run is slow. */
  hasShortTimeout?: boolean;
  /** A control at a checkpoint may stop after this test. */
  lastTestIndex?: number;
}

export interface RunFailure {
  unit: string;
  /** Absent for a failure outside any test, or one that the runner does not name. */
  test?: string;
  testIndex?: number;
}

/** What a run used, apart from the files on which every run depends. */
export interface RunDependencies {
  /** It ran code whose reads the hooks cannot see. */
  isUntraced?: boolean;
  /** It used a server or wrote a file outside its sandbox, so an equal run may give another result. */
  isExternal?: boolean;
  /** It has a step, such as a type check, whose result can depend on any file. */
  readsAnyFile?: boolean;
  /** It listed the names of the environment variables. */
  listsVariables?: boolean;
  variables?: string[];
  /** Relative to the git root if they match `optionalFilePattern`, absolute if they are outside the sandbox. A listed directory ends in a slash. */
  files?: string[];
}

export const testFilePattern =
  /(^|\/)(tests?|__tests__)\/.*\.[cm]?[jt]sx?(\.snap)?$|[._-](test|spec)\.[cm]?[jt]sx?(\.snap)?$/;
/** Files that a run depends on only if its trace shows it: tests, documents, tools' output and git's data. */
export const optionalFilePattern = new RegExp(
  `${testFilePattern.source}|\\.(md|log|tsbuildinfo)$|(^|/)(coverage|\\.nyc_output|\\.idea|\\.vscode|\\.git)/`,
);

export interface RunResult {
  /** After a `runner-error`, the run shows nothing about the mutant. */
  outcome: 'passed' | 'failed' | 'timeout' | 'compile-error' | 'runner-error';
  /** Where the run failed, did not compile or timed out, as far as that is known. */
  failures: RunFailure[];
  detail?: string;
  /** The names of the tests that passed. Counted once, then discarded. */
  passedTests?: string[];
  /** The timeout rests on a loop's operands, not on the clock, so it needs no repeat. */
  isEndlessLoop?: boolean;
  /** The run wrote a file that a unit outside its target reads. */
  affectsOtherUnits?: boolean;
  /** Whether the mutant's site gave other values than in the baseline, if that was observed. */
  changesValue?: boolean;
  /** Absent if the run was not traced. */
  dependencies?: RunDependencies;
}

export interface RunRecord extends RunResult {
  request: RunRequest;
  /** On the clock of `performance.now()`. */
  startTime: number;
  endTime: number;
  /** The file that holds the run's output. */
  log?: string;
  /** It is from an earlier invocation. Its times are negative, and keep their order. */
  isReused?: boolean;
}

/** Equal for targets that run the same tests in the same way. */
export function getTargetKey(target: TestTarget): string {
  switch (target.kind) {
    case 'check':
      return `check ${target.command}`;
    case 'command':
      return 'command';
    case 'units':
      return `units ${target.units.join('\0')}`;
    case 'checkpoint':
      return `checkpoint ${target.checkpoint} ${target.activation} ${target.unit}`;
  }
}

/** Returns the name that reports show. It is empty if nothing is known about the failure. */
export function formatTestName({ unit, test }: RunFailure): string {
  return [unit === wholeSuite ? undefined : unit, test].filter(Boolean).join(' > ');
}
