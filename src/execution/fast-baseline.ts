import { availableParallelism } from 'node:os';
import { wholeSuite } from '../core/run.js';
import { addNodeShim, removeNodeShim } from '../runners/command/node-shim.js';
import type { SimpleCommand } from '../runners/command/parse-command.js';
import { removeHookVariables, resolveEntryPoint } from '../runners/hook-environment.js';
import { naturalExitArguments } from '../runners/hooks/protocol.js';
import type { Instrumentation } from './baseline-record.js';
import type { BaselineRun, BaselineRunner } from './baseline-runner.js';
import { CoverageMatrix } from './coverage-matrix.js';
import { DiskDependencies } from './disk-dependencies.js';
import { instrumentSuite } from './instrument-suite.js';
import type { DirectRunner } from './prepared-suite.js';
import { createRunnerLaunch } from './runner-launch.js';
import type { Worker } from './worker.js';

export interface DirectBaseline {
  run: BaselineRun;
  runner: DirectRunner;
  instrumentation?: Instrumentation;
  /** Why checkpoints are not used. */
  fallback?: string;
}

const findAdapter = (worker: Worker, command: SimpleCommand): DirectRunner['adapter'] | undefined =>
  worker.context.adapters.find((adapter) => adapter.matchCommand(command));

/** Runs the user's command up to the start of its runner. Returns the reason if the runner cannot be started directly. */
export async function recordRunner(
  baselineRunner: BaselineRunner,
  testCommand: SimpleCommand,
): Promise<DirectRunner | string> {
  const { worker, suite, mutatedFiles } = baselineRunner;
  const { config, workspace, findImporters } = worker.context;
  const adapter = findAdapter(worker, testCommand);
  if (!adapter) return `\`${testCommand.program}\` is not a runner that mutant can start`;
  const { extension } = adapter;
  const untracedFile = extension && mutatedFiles.find((file) => !file.endsWith(extension));
  if (untracedFile) return `${adapter.id} cannot trace ${untracedFile}`;
  const command = worker.createShellCommand(suite.command, suite.directory);
  const shimDirectory = worker.getScratchPath('bin');
  command.env = (adapter.addHooks ?? addNodeShim)(command.env, shimDirectory);
  const { trace } = await baselineRunner.runBaseline(command, { record: adapter.matchCommand(testCommand) });
  const [event, ...otherEvents] = trace.select('invocation');
  if (!event || otherEvents.length > 0)
    return `the test command did not start ${testCommand.program} once, with mutant's hooks`;
  const { execArgv, args, env } = event.invocation;
  const unsupportedFlag = [...execArgv, ...args].find((argument) => adapter.unsupportedFlagPattern?.test(argument));
  if (unsupportedFlag) return `${adapter.id} runs with ${unsupportedFlag}`;
  const canSelectFiles = config.related && adapter.id !== 'node' && !extension;
  return {
    adapter,
    invocation: {
      ...event.invocation,
      env: removeHookVariables(removeNodeShim(env, shimDirectory)),
      baseDirectory: worker.sandbox.baseDirectory,
      commandEnvironment: worker.environment,
    },
    relatedFiles: canSelectFiles ? findImporters(workspace.repository.root, workspace.files, mutatedFiles) : undefined,
  };
}

/** Returns the reason if the tests' Node cannot be forked. */
async function testForking(worker: Worker, { adapter, invocation }: DirectRunner): Promise<string | undefined> {
  if (worker.context.config.checkpoints === false) return '--no-checkpoints is set';
  if (process.platform !== 'linux') return 'checkpoints need Linux';
  if (adapter.canFork?.(invocation) === false) return 'the runner starts processes of its own';
  if (adapter.addHooks) return undefined;
  const argv = [invocation.execPath, ...naturalExitArguments, resolveEntryPoint('fork-self-test')];
  const ffiOption = /--no-experimental-ffi/.exec(`${invocation.execArgv} ${invocation.env.NODE_OPTIONS}`);
  const command = { argv, cwd: '/', env: { NODE_OPTIONS: ffiOption?.[0] } };
  const { exitCode } = await worker.runProcess(command, { getLimits: () => ({ totalSeconds: 20 }) });
  return exitCode === 0 ? undefined : 'this Node failed the self-test for checkpoints';
}

/** Instrumentation disables type checks, and changes the text that a test reads, so it could hide a failure there. */
function findUnitsToRepeat(coverage: CoverageMatrix, { texts }: Instrumentation): string[] {
  if (coverage.isTypeChecked) return [wholeSuite];
  return texts
    .keys()
    .flatMap((file) => [
      ...coverage.getReadingUnits(file),
      ...(/\.[cm]?tsx?$/.test(file) ? coverage.getSpawningUnits(file) : []),
    ])
    .toArray();
}

export function runUnits(
  baselineRunner: BaselineRunner,
  runner: DirectRunner,
  units: string[],
  texts?: Map<string, string>,
  concurrency?: number,
): Promise<BaselineRun> {
  const { command, hooks } = createRunnerLaunch(baselineRunner.worker, runner, units, { concurrency });
  return baselineRunner.runBaseline(command, hooks, texts);
}

/** Returns false if a unit of `run` that could see the instrumentation fails without it. */
export async function passesWithoutInstrumentation(
  baselineRunner: BaselineRunner,
  runner: DirectRunner,
  run: BaselineRun,
  instrumentation: Instrumentation,
): Promise<boolean> {
  const coverage = new CoverageMatrix(run.trace, run.seconds);
  const dependencies = new DiskDependencies(run.trace, baselineRunner.worker.sandbox.baseDirectory);
  const units = new Set(findUnitsToRepeat(coverage, instrumentation).flatMap((unit) => dependencies.getGroup(unit)));
  const forceExit = run.trace.select('unit-start').some(({ isInWorker }) => isInWorker);
  const { command, hooks } = createRunnerLaunch(baselineRunner.worker, runner, [...units], { forceExit });
  return units.size === 0 || (await baselineRunner.runBaseline(command, hooks)).hasPassed;
}

/**
 * Runs the suite through its runner, with every mutant behind a switch that is off.
 * Under `--engine plain --related` it only narrows the suite. Returns the reason if the plain engine must be used.
 */
export async function runDirectBaseline(
  baselineRunner: BaselineRunner,
  testCommand: SimpleCommand,
): Promise<DirectBaseline | string> {
  const { worker, suite } = baselineRunner;
  const { engine, inPlace, jobs } = worker.context.config;
  const isPlain = engine === 'plain' || inPlace;
  const [runner, instrumentation] = await Promise.all([
    recordRunner(baselineRunner, testCommand),
    // While the command starts.
    new Promise(setImmediate).then(() =>
      isPlain ? undefined : instrumentSuite(suite, worker.context, findAdapter(worker, testCommand)?.extension),
    ),
  ]);
  if (typeof runner === 'string') return runner;
  const runWholeSuite = (concurrency?: number): Promise<BaselineRun> =>
    runUnits(baselineRunner, runner, [wholeSuite], instrumentation?.texts, concurrency);
  // On two cores, a runner's default of one test file at a time leaves half the machine idle. Files without side
  // effects cannot notice each other, so the run may use both cores until the first side effect is about to happen.
  const runSuite = async (): Promise<BaselineRun> => {
    const canUseBothCores =
      instrumentation &&
      runner.adapter.leavesCoreIdle?.(runner.invocation) &&
      availableParallelism() === 2 &&
      jobs !== 1;
    const attempt = canUseBothCores ? await runWholeSuite(2) : undefined;
    const isConclusive =
      attempt && (attempt.hasPassed || attempt.terminationReason !== 'exit' || attempt.trace.has('unsupported'));
    return isConclusive ? attempt : runWholeSuite();
  };
  const [run, fallback] = await Promise.all([runSuite(), instrumentation && testForking(worker, runner)]);
  const { id } = runner.adapter;
  const [unsupported] = run.trace.select('unsupported');
  if (unsupported) return `${id} cannot be started directly, because ${unsupported.reason}`;
  // Running a hanging suite again would only double the wait.
  if (!instrumentation || run.terminationReason !== 'exit') return { run, runner };
  if (!run.hasPassed) {
    worker.context.workspace.saveLog('instrumented-baseline', run.output);
    return 'the suite does not pass with instrumented code';
  }
  if (id !== 'node' && !run.trace.has('runner-start')) return `this version of ${id} is not supported`;
  if (!(await passesWithoutInstrumentation(baselineRunner, runner, run, instrumentation))) {
    return 'the tests that read the mutated files pass only with instrumented code';
  }
  return { run, runner, instrumentation, fallback };
}
