// The messages between mutant and its hooks inside test processes.

export { accessTimeToleranceMs, optionalFilePattern, testFilePattern, wholeSuite } from '../../core/run.js';

/** Holds the path of a JSON file with the `HookSettings`. */
export const settingsVariable = 'MUTANT_HOOKS';
/** Set while a test unit runs, so that its child processes report for that unit. */
export const unitVariable = 'MUTANT_TEST_UNIT';
/** Instrumented code calls `process[runtimeKey]()`. A test's VM context has its own global, but a copy of `process`. */
export const runtimeKey = '__mutant__';
/** Node arguments under which V8 needs no thread that a forked child would lack. They keep Node's code cache valid. */
export const forkableArguments = [
  '--single-threaded-gc',
  '--no-concurrent-recompilation',
  '--no-concurrent-sparkplug',
  '--v8-pool-size=1',
  '--disable-sigusr1',
];
/** For a child that runs until its event loop is empty. Node then waits for a task that the default collector posts. */
export const naturalExitArguments = [...forkableArguments, '--minor-ms'];
/** Runs after the user's own `--import` options. A loader such as tsx starts I/O that would block the first checkpoints. */
export const waitForIoArgument =
  `--import=data:text/javascript,await(process.${runtimeKey}?.waitForPendingIo())`.replace('?', '%3F');

export interface BaselineSettings {
  mutatedFiles: string[];
  /** The mutated files whose access time shows every read. */
  accessTimedFiles: string[];
  originalRoot: string;
  startTimeMs: number;
}

export interface HookSettings {
  /** The sandbox's project root. Units and mutated files are relative to it. */
  root: string;
  /** Receives one `TraceEvent` a line, from every process of the run. */
  eventFile: string;
  /** Makes the process that matches report its `Invocation` and exit. */
  record?: ProcessPattern;
  /** Traces side effects: writes, processes and sockets. */
  tracesEffects?: boolean;
  /** Also traces what the cache needs to know: environment variables, and reads of optional and external files. */
  tracesDependencies?: boolean;
  /** Also traces what each unit reads. */
  baseline?: BaselineSettings;
  /** The process is the runner itself, started by mutant. Coverage is then off. */
  isDirect?: boolean;
  /** The runner isolates test files, so there is no checkpoint outside one. */
  hasFileUnits?: boolean;
  /** Runs only these test files. */
  testFiles?: readonly string[];
  /** Runs this many test files at once, unless the user has set a number. Kills the run before any side effect. */
  concurrency?: number;
  /** Kills the run at its first failure. */
  bail?: boolean;
  /** Exits despite open handles, as the runner did in the baseline, where its tests ran in worker processes. */
  forceExit?: boolean;
  /** Pauses at checkpoints, under the control of the `CheckpointSession` that listens on `socket`. */
  session?: { socket: string; mutatedFiles: string[] };
}

/** A process matches if it has the Node option, or if its script matches the regular expression. */
export type ProcessPattern = { nodeOption: string } | { script: string };

/** A runner's process, as the user's command starts it. */
export interface Invocation {
  execPath: string;
  execArgv: string[];
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface SerializedError {
  name: string;
  /** The message and the stack. */
  text: string;
}

/** What a test does that a fork does not isolate, or that another unit or worker may observe. */
export type SideEffect =
  | { type: 'write'; path: string }
  /** Another process or thread. Only a Node process is traced in turn. */
  | { type: 'spawn'; isNode: boolean }
  /** Native code, whose reads and writes cannot be traced. */
  | { type: 'native-addon' }
  /** An address is a port number, `host:port` for a remote host, or the path of a Unix socket. */
  | { type: 'bind' | 'connect'; address: string };

export type TraceEventData =
  | SideEffect
  | { type: 'invocation'; invocation: Invocation }
  /** A structured reporter is attached to a runner in this process. A hosted runner starts units one by one. */
  | { type: 'runner-start'; isHosted: boolean }
  | { type: 'runner-exit'; exitCode: number }
  | { type: 'unit-start'; isInWorker: boolean }
  | { type: 'unit-end'; seconds: number }
  /** A file of a runner that has only one unit. */
  | { type: 'test-file'; file: string }
  /** A test has finished. `index` counts the finished tests of the unit. */
  | { type: 'test'; name: string; index: number; error?: SerializedError }
  /** `failure` is reported by a runner, outside any test. `uncaught` terminates a process. */
  | { type: 'failure' | 'uncaught'; error: SerializedError }
  /** A mutated file ran. `checkpoint` precedes its load. */
  | { type: 'load'; file: string; checkpoint?: number }
  /** A mutated file was read other than to run it, or was read from the user's tree. */
  | { type: 'source-read' | 'original-read'; file: string }
  /** No process read these mutated files between the unit's first `spawn` and its end. */
  | { type: 'unread-by-children'; files: string[] }
  /** `generated-read` is of a file that something other than this unit changed during the run. */
  | { type: 'read' | 'directory-read' | 'generated-read'; path: string }
  | { type: 'listen' | 'http-request'; address: string }
  /** `name` is as in `RunDependencies`. A listing of the variables has none. */
  | { type: 'dependency'; kind: 'variable' | 'variable-listing' | 'file'; name?: string }
  /** The site ran in `test`. Its mutant gives the `same` value there, a `different` one, or that is `unknown`. */
  | { type: 'reach'; site: number; infection: Infection; test?: string; checkpoint?: number }
  /** Summarises the values of a site over the whole unit. `isPartial` if there were too many. */
  | { type: 'digest'; site: number; digest: string; isPartial: boolean }
  /**
   * A process is about to load its first mutated file, or to start its first test. With `toleratesEffects`, the unit
   * can be forked despite its side effects, and the sandbox is restored in full afterwards.
   */
  | { type: 'initial-checkpoint'; toleratesEffects?: boolean }
  /** A loader checks types; test files share module state; or a global set-up, teardown or custom reporter runs. */
  | { type: 'type-check' | 'shared-modules' | 'global-hooks' }
  | { type: 'unsupported'; reason: string }
  /** The active mutant's loop cannot end. */
  | { type: 'endless-loop'; testIndex: number }
  /** The last event of a forked child. With `abortReason`, its run shows nothing about the mutant. */
  | { type: 'child-exit'; exitCode: number; abortReason?: string };

export type Infection = 'same' | 'different' | 'unknown';
export type TraceEvent = TraceEventData & { unit: string };
export type TraceEventOfType<Type extends TraceEvent['type']> = TraceEvent & { type: Type };

export interface ForkCommand {
  type: 'fork';
  eventFile: string;
  outputFile: string;
  /** The site whose mutant the child switches on. */
  site?: number;
  /** Files that hold a real edit for the child to load. */
  editedFiles: string[];
  /** The child exits when the test with this index has finished. */
  lastTestIndex?: number;
}

/** From a `CheckpointSession` to a test process or a host. */
export type SessionCommand =
  | ForkCommand
  /** Run on to `checkpoint`. Without one, skip the rest of the unit. */
  | { type: 'resume'; checkpoint?: number }
  | { type: 'run-unit'; unit: string }
  /** Discard the compiled form of `files`. */
  | { type: 'invalidate'; files: string[] }
  | { type: 'close' };

/** From a test process or a host to its `CheckpointSession`. */
export type SessionMessage =
  /** A unit always pauses at its first checkpoint. */
  | { type: 'paused'; checkpoint: number }
  | { type: 'forked'; pid: number }
  | { type: 'child-exited' }
  | { type: 'refused'; reason: string }
  /** From a host, which runs one unit after another. `hasCache` if it compiles files for other processes. */
  | { type: 'idle'; hasCache: boolean }
  | { type: 'invalidated' };
