import fs from 'node:fs';
import path from 'node:path';
import { type Command, type CommandResult, executeCommand, getShellArgv } from '../process/execute-command.js';
import { OutputBuffer } from '../process/output-buffer.js';
import type { ResourceLimits } from '../process/resource-monitor.js';
import { addInstalledPrograms, rebaseEnvironment, rebasePaths } from '../runners/command/environment.js';
import { addHookVariables } from '../runners/hook-environment.js';
import type { HookSettings, Invocation } from '../runners/hooks/protocol.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { AbortError, type ExecutionContext } from './context.js';
import { getBaselineLimits } from './limits.js';
import type { Suite } from './suite.js';
import { type Trace, TraceFile } from './trace.js';

export interface ProcessOptions {
  /** Absent: no hooks are loaded. */
  hooks?: Omit<HookSettings, 'root' | 'eventFile'>;
  getLimits?(trace: Trace, output: OutputBuffer): ResourceLimits;
  /** Without a structured reporter, any output counts as progress. */
  countsOutputAsProgress?: boolean;
  /** Ends this process only. The run's own signal always applies. */
  signal?: AbortSignal;
}

export interface ProcessRun extends CommandResult {
  trace: Trace;
}

/** A runner's invocation, with what is needed to repeat it in another sandbox. */
export interface RecordedInvocation extends Invocation {
  baseDirectory: string;
  /** The environment in which the user's command started. */
  commandEnvironment: NodeJS.ProcessEnv;
}

/** The message is the output of the set-up command. */
export class SetupError extends Error {}

const savedSetups = new WeakMap<object, Promise<string>>();
let scratchFileCount = 0;

/** Runs processes in one sandbox. */
export class Worker {
  readonly environment: NodeJS.ProcessEnv;

  constructor(
    readonly index: number,
    readonly sandbox: Sandbox,
    readonly context: ExecutionContext,
    testEnvironment: NodeJS.ProcessEnv,
  ) {
    const rebased = rebaseEnvironment(testEnvironment, this.#userRoot, sandbox.root);
    this.environment = { ...rebased, ...sandbox.getEnvironment(rebased), MUTANT_WORKER: String(index) };
  }

  get #userRoot(): string {
    return this.context.workspace.repository.root;
  }

  getScratchPath(extension: string): string {
    return path.join(this.context.workspace.scratchDirectory, `${scratchFileCount++}.${extension}`);
  }

  /** `isScript`: the command is part of a package script, which finds installed programs on the PATH. */
  createShellCommand(text: string, directory: string, isScript = false): Command {
    const { root } = this.sandbox;
    const cwd = path.join(root, directory);
    const env = isScript ? addInstalledPrograms(this.environment, cwd, root) : this.environment;
    return { argv: getShellArgv(rebasePaths(text, this.#userRoot, root)), cwd, env };
  }

  /** Gives the sandbox the outputs of the suite's set-up, which runs only once for all workers. */
  async installSetup({ setup, directory }: Suite): Promise<void> {
    if (!setup) return;
    const copyOutputs = (from: string, to: string): void => {
      for (const output of setup.outputs.filter(
        (name) => fs.existsSync(path.join(from, name)) && !fs.existsSync(path.join(to, name)),
      ))
        fs.cpSync(path.join(from, output), path.join(to, output), { recursive: true, verbatimSymlinks: true });
    };
    const savedDirectory = await savedSetups.getOrInsertComputed(setup, async () => {
      const command = this.createShellCommand(setup.command, directory);
      const { exitCode, output } = await this.runProcess(command, {
        countsOutputAsProgress: true,
        getLimits: () => getBaselineLimits(this.context.config),
      });
      if (exitCode !== 0) throw new SetupError(output);
      const scratchPath = this.getScratchPath('setup');
      copyOutputs(this.sandbox.root, scratchPath);
      return scratchPath;
    });
    copyOutputs(savedDirectory, this.sandbox.root);
  }

  /** Moves `invocation` to this sandbox. Sandboxes have the same layout below their base directories. */
  rebaseInvocation(invocation: RecordedInvocation): Invocation {
    const { baseDirectory, commandEnvironment, execPath, execArgv, args, cwd, env } = invocation;
    // These include the worker's own variables, such as TMPDIR.
    const inheritedNames = Object.keys(env).filter((name) => env[name] === commandEnvironment[name]);
    const rebaseText = (text: string): string => rebasePaths(text, baseDirectory, this.sandbox.baseDirectory);
    return {
      execPath: rebaseText(execPath),
      execArgv: execArgv.map(rebaseText),
      args: args.map(rebaseText),
      cwd: rebaseText(cwd),
      env: {
        ...rebaseEnvironment(env, baseDirectory, this.sandbox.baseDirectory),
        ...Object.fromEntries(inheritedNames.map((name) => [name, this.environment[name]])),
      },
    };
  }

  /** Throws an `AbortError` if the run has been told to stop. */
  async runProcess(
    command: Command,
    { hooks, getLimits, countsOutputAsProgress, signal }: ProcessOptions,
  ): Promise<ProcessRun> {
    const { context } = this;
    const trace = new TraceFile(this.getScratchPath('jsonl'));
    const settingsFile = `${trace.file}.settings`;
    const output = new OutputBuffer();
    const getProgress = (): number => {
      trace.update();
      return trace.countProgressEvents() + (countsOutputAsProgress && !trace.has('runner-start') ? output.length : 0);
    };
    try {
      const settings = {
        ...hooks,
        root: this.sandbox.root,
        eventFile: trace.file,
        tracesDependencies: Boolean(context.cache),
      };
      if (hooks) fs.writeFileSync(settingsFile, JSON.stringify(settings));
      const result = await executeCommand(
        hooks ? { ...command, env: addHookVariables(command.env, settingsFile) } : command,
        {
          runId: context.workspace.runId,
          signal: signal ? AbortSignal.any([context.signal, signal]) : context.signal,
          output,
          monitor: getLimits && { getProgress, getLimits: () => getLimits(trace, output) },
        },
      );
      if (context.signal.aborted) throw new AbortError();
      trace.update();
      return { ...result, trace };
    } finally {
      for (const file of [trace.file, settingsFile]) fs.rmSync(file, { force: true });
    }
  }
}
