import type { Command } from '../process/execute-command.js';
import { forkableArguments, naturalExitArguments, waitForIoArgument, wholeSuite } from '../runners/hooks/protocol.js';
import type { DirectRunner } from './prepared-suite.js';
import type { ProcessOptions, Worker } from './worker.js';

export interface RunnerLaunch {
  command: Command;
  hooks: NonNullable<ProcessOptions['hooks']>;
}

/** Starts the project's own runner as the user's command did, on `units` only. */
export function createRunnerLaunch(
  worker: Worker,
  runner: DirectRunner,
  units: readonly string[],
  { isForkable, concurrency, forceExit }: { isForkable?: boolean; concurrency?: number; forceExit?: boolean } = {},
): RunnerLaunch {
  const { adapter, relatedFiles } = runner;
  const invocation = worker.rebaseInvocation(runner.invocation);
  // Without an --import of the user's, adding one would change how Node loads the entry point.
  if (invocation.execArgv.some((option) => /^--import\b/.test(option))) invocation.execArgv.push(waitForIoArgument);
  const isWholeSuite = units.includes(wholeSuite);
  const testFiles = isWholeSuite ? relatedFiles : units;
  const args = adapter.getArguments?.(invocation, {
    root: worker.sandbox.root,
    testFiles,
    isSuperset: isWholeSuite,
    concurrency,
  }) ?? [...invocation.execArgv, ...invocation.args];
  const nodeArguments = adapter.isolation === 'hosted' ? forkableArguments : naturalExitArguments;
  return {
    command: {
      argv: [invocation.execPath, ...(isForkable && !adapter.addHooks ? nodeArguments : []), ...args],
      cwd: invocation.cwd,
      env: invocation.env,
    },
    hooks: {
      isDirect: true,
      tracesEffects: true,
      hasFileUnits: adapter.isolation !== 'none',
      testFiles,
      forceExit,
      concurrency,
    },
  };
}
