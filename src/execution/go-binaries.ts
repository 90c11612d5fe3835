import fs from 'node:fs';
import path from 'node:path';
import { goReachFileSuffix, goSiteFileSuffix } from '../core/instrumentation.js';
import type { Command } from '../process/execute-command.js';
import { addRecorder, readRecordedBinaries } from '../runners/go/adapter.js';
import type { BaselineRun, BaselineRunner } from './baseline-runner.js';
import type { RecordedInvocation, Worker } from './worker.js';

/** By the directory of its package, relative to the git root, each test binary that the user's command would run. */
export type GoBinaries = Map<string, RecordedInvocation>;

/** Runs the user's command on `texts`, up to the point at which it would start each binary. */
export async function buildBinaries(
  runner: BaselineRunner,
  texts: ReadonlyMap<string, string>,
): Promise<{ run: BaselineRun; binaries: GoBinaries }> {
  const { worker, suite } = runner;
  const { root, baseDirectory } = worker.sandbox;
  const directory = worker.getScratchPath('go');
  const command = worker.createShellCommand(suite.command, suite.directory);
  const run = await runner.runBaseline({ ...command, env: addRecorder(command.env, directory) }, undefined, texts);
  const invocations = run.hasPassed ? readRecordedBinaries(directory, command.env) : [];
  const entries = invocations.map((invocation): [string, RecordedInvocation] => [
    path.relative(root, invocation.cwd) || '.',
    { ...invocation, baseDirectory, commandEnvironment: worker.environment },
  ]);
  return { run, binaries: new Map(entries.sort(([a], [b]) => (a < b ? -1 : 1))) };
}

/** Returns the command that runs a package's tests with the mutant of `site`. Without one, it records what they reach. */
export function createBinaryCommand(
  worker: Worker,
  invocation: RecordedInvocation,
  site?: number,
): Command & { reachFile: string } {
  // Each worker has its own link, since the switch lies beside the binary.
  const binary = path.join(path.dirname(invocation.execPath), String(worker.index), path.basename(invocation.execPath));
  if (!fs.existsSync(binary)) {
    fs.mkdirSync(path.dirname(binary));
    fs.linkSync(invocation.execPath, binary);
  }
  fs.writeFileSync(binary + goSiteFileSuffix, String(site ?? ''));
  fs.writeFileSync(binary + goReachFileSuffix, '');
  const { args, cwd, env } = worker.rebaseInvocation(invocation);
  return {
    argv: [binary, ...(site === undefined ? [] : ['-test.failfast']), ...args],
    cwd,
    env,
    reachFile: binary + goReachFileSuffix,
  };
}
