import type { SuiteResult } from '../core/results.js';
import type { SimpleCommand } from './command/parse-command.js';
import type { Invocation, ProcessPattern } from './hooks/protocol.js';

export interface LaunchOptions {
  /** The sandbox's project root. */
  root: string;
  /** Test files to run. Absent: all that the user's arguments select. */
  testFiles?: readonly string[];
  /** `testFiles` may also hold files that are not tests, or that the user's arguments do not select. */
  isSuperset?: boolean;
  /** How many test files to run at once, unless the user has set a number. */
  concurrency?: number;
}

/** How to find and start one test runner. Its hooks, which run inside its process, are beside each adapter. */
export interface TestRunnerAdapter {
  readonly id: Exclude<SuiteResult['engine'], 'plain'>;
  /** `process`: a process for each test file. `hosted`: one process runs file after file. `none`: one unit. */
  readonly isolation: 'process' | 'hosted' | 'none';
  /** Returns the pattern of the runner's process, if `command` starts this runner. */
  matchCommand(command: SimpleCommand): ProcessPattern | undefined;
  /** The extension of the files that its hooks can trace. Default: those of JavaScript. */
  readonly extension?: string;
  /**
   * For a runner outside Node: returns `environment` with the hooks added, which it may write to `directory`. A child
   * of its checkpoints always gets the real edit.
   */
  addHooks?(environment: NodeJS.ProcessEnv, directory: string): NodeJS.ProcessEnv;
  /** Matches a flag with which one run does not repeat another. */
  readonly unsupportedFlagPattern?: RegExp;
  /** Returns true if it may be running one test file fewer than there are cores, by default and not by choice. */
  leavesCoreIdle?(invocation: Invocation): boolean;
  /** Returns false if the process that loads the tests does not decide the exit code. Default: true. */
  canFork?(invocation: Invocation): boolean;
  /** Returns Node's arguments. Default: those of the invocation; the hooks then select the test files. */
  getArguments?(invocation: Invocation, options: LaunchOptions): string[];
}

/** Matches a command that runs one of `programs`, by its name or as `node node_modules/…/name`. */
export function matchInstalledProgram(
  { program, args }: SimpleCommand,
  programs: string[],
  script: RegExp,
): ProcessPattern | undefined {
  const scriptArgument = program === 'node' ? args.find((argument) => argument.includes('node_modules/')) : undefined;
  const name = scriptArgument?.replace(/.*\/|\.[cm]?js$/g, '') ?? program;
  return programs.includes(name) ? { script: script.source } : undefined;
}
