import path from 'node:path';
import type { Config } from '../core/config.js';
import type { SuiteResult } from '../core/results.js';
import { isCheckCommand, parseCommandList, type SimpleCommand } from '../runners/command/parse-command.js';
import { findUnsupportedGoFlag, isGoTest } from '../runners/go/adapter.js';
import type { BaselineRecord, SuiteCheck } from './baseline-record.js';
import { type BaselineRun, BaselineRunner } from './baseline-runner.js';
import { type DirectBaseline, recordRunner, runDirectBaseline } from './fast-baseline.js';
import { type GoBaseline, runGoBaseline } from './go-baseline.js';
import { buildBinaries, type GoBinaries } from './go-binaries.js';
import { countPassedTests, createReportingProfile, listPassedTests } from './interpret-run.js';
import { type DirectRunner, type PreparedSuite, prepareSuite } from './prepared-suite.js';
import type { StoredBaseline } from './run-cache.js';
import type { Suite } from './suite.js';
import { Trace } from './trace.js';
import { updateBaseline } from './update-baseline.js';
import { SetupError, type Worker } from './worker.js';
import type { WorkerPool } from './worker-pool.js';

export interface Baseline {
  result: SuiteResult;
  /** Absent if the baseline failed. */
  suite?: PreparedSuite;
  passedTests?: string[];
}

/** Only the command exactly as the user gave it can be said to fail. */
async function runCommandBaseline(
  runner: BaselineRunner,
  isExpectedToFail: boolean,
): Promise<{ run: BaselineRun; usesHooks: boolean }> {
  const command = runner.worker.createShellCommand(runner.suite.command, runner.suite.directory);
  const earlyBareRun = isExpectedToFail ? await runner.runBaseline(command) : undefined;
  if (earlyBareRun && !earlyBareRun.hasPassed) return { run: earlyBareRun, usesHooks: false };
  const hookedRun = await runner.runBaseline(command, {});
  if (hookedRun.hasPassed || hookedRun.terminationReason !== 'exit') return { run: hookedRun, usesHooks: true };
  return { run: earlyBareRun ?? (await runner.runBaseline(command)), usesHooks: false };
}

function describeFailure(
  { terminationReason, exitCode, hasPassed }: BaselineRun,
  { inPlace }: Config,
): string | undefined {
  if (hasPassed) return 'The command exited with 0, but no test ran.';
  if (terminationReason !== 'exit') {
    return 'The command stopped making progress, and was terminated. If its tests have finished, something keeps it alive: an open handle, or watch mode. If a test is just slow, raise --timeout.';
  }
  if (exitCode === 127) return 'A program was not found. For one that the project installs, put `npx` before it.';
  return inPlace ? undefined : 'This ran in a sandbox. If it passes in your own tree, use --in-place.';
}

/** Returns the reason if the command is not one runner with some checks. */
async function tryDirectBaseline(
  runner: BaselineRunner,
  testCommands: SimpleCommand[] | undefined,
): Promise<DirectBaseline | GoBaseline | string | undefined> {
  const { engine, inPlace, related } = runner.worker.context.config;
  if (!related && engine === 'plain') return undefined;
  if (!related && inPlace) return '--in-place writes nothing but one mutant at a time to your files';
  const [testCommand, ...otherCommands] = testCommands ?? [];
  if (!testCommand || otherCommands.length > 0)
    return 'the test command has a build or another step besides one test runner';
  if (!isGoTest(testCommand)) return runDirectBaseline(runner, testCommand);
  const flag = findUnsupportedGoFlag(testCommand, runner.worker.environment);
  if (engine === 'plain' || inPlace) return undefined;
  return flag ? `go test runs with ${flag}` : runGoBaseline(runner);
}

function listRelatedFiles({ run, runner }: DirectBaseline): string[] | undefined {
  const ranFiles = new Set([
    ...run.trace.select('unit-end', 'test').map(({ unit }) => unit),
    ...run.trace.select('test-file').map(({ file }) => file),
  ]);
  return runner.relatedFiles?.filter((file) => ranFiles.has(file)).sort();
}

type Measurement = { record: BaselineRecord; runner?: DirectRunner } | { failure: SuiteResult };

/** Runs one suite without any mutant, as far as the cache does not have that run, and chooses its engine. */
class SuiteBaseline {
  readonly #runner: BaselineRunner;
  readonly #commands: SimpleCommand[] | undefined;
  /** The steps of the command that are not checks. */
  readonly #testCommands: SimpleCommand[] | undefined;
  #binaries: Promise<GoBinaries> | undefined;

  constructor(
    private readonly suite: Suite,
    private readonly pool: WorkerPool,
    private readonly worker: Worker,
  ) {
    const { root } = pool.context.workspace.repository;
    this.#runner = new BaselineRunner(worker, suite);
    this.#commands = parseCommandList(suite.command, path.join(root, suite.directory), root);
    this.#testCommands = this.#commands?.filter((step) => !isCheckCommand(step));
  }

  /** For a suite whose runner has been started directly before. */
  async recordRunner(): Promise<DirectRunner> {
    const runner = await recordRunner(this.#runner, this.#testCommands?.[0] as SimpleCommand);
    if (typeof runner === 'string') throw new Error(`${runner}. Run again with --no-cache.`);
    return runner;
  }

  getBinaries(texts: ReadonlyMap<string, string>): Promise<GoBinaries> {
    this.#binaries ??= buildBinaries(this.#runner, texts).then(({ binaries }) => binaries);
    return this.#binaries;
  }

  /** A set-up that fails is the baseline's failure. */
  async measureBaseline(stored: StoredBaseline | undefined): Promise<Measurement> {
    try {
      return await this.#runChecksAndTests(stored);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      const detail = `The tests need the output of \`${this.suite.setup?.command}\`, which failed.`;
      return this.#createFailure({ seconds: 0, output: error.message }, { engine: 'plain' }, detail);
    }
  }

  async #runChecksAndTests(stored: StoredBaseline | undefined): Promise<Measurement> {
    const { suite, pool } = this;
    const { config } = pool.context;
    const testCommands = this.#testCommands;
    const inferredCheck = testCommands?.length
      ? this.#commands
          ?.filter(isCheckCommand)
          .map(({ text }) => text)
          .join(' && ')
      : undefined;
    const checks: SuiteCheck[] = [];
    for (const [check, isInferred] of [
      [suite.check, false],
      [inferredCheck, true],
    ] as const) {
      if (!check) continue;
      const run = await this.#runner.runBaseline(this.worker.createShellCommand(check, suite.directory, true));
      if (run.hasPassed) checks.push({ command: check, isInferred, seconds: run.seconds });
      else if (!isInferred)
        return this.#createFailure(run, { engine: 'plain' }, `The check \`${check}\` fails without any mutant.`);
    }

    // If its checks fail alone, only the whole command can say whether the suite passes.
    const hasUsableChecks = !inferredCheck || checks.some(({ isInferred }) => isInferred);
    if (config.jobs !== undefined || (config.engine !== 'plain' && testCommands?.length === 1)) pool.prepareWorkers();
    const mutatedFiles = stored?.record.instrumentation?.mutatedFiles;
    if (stored?.record.isDirect && mutatedFiles && hasUsableChecks) {
      const runner = await this.recordRunner();
      const record = await updateBaseline(new BaselineRunner(this.worker, suite, mutatedFiles), runner, stored);
      if (record) return { record: { ...record, checks }, runner };
    }
    return this.#runTests(checks, hasUsableChecks ? testCommands : undefined);
  }

  async #runTests(checks: SuiteCheck[], testCommands: SimpleCommand[] | undefined): Promise<Measurement> {
    const attempt = await tryDirectBaseline(this.#runner, testCommands);
    const fast = typeof attempt === 'object' ? attempt : undefined;
    const direct = fast && 'runner' in fast ? fast : undefined;
    const fallback = typeof attempt === 'object' ? direct?.fallback : attempt;
    const { run, usesHooks } = fast
      ? { run: fast.run, usesHooks: true }
      : await runCommandBaseline(this.#runner, /instrumented code$/.test(fallback ?? ''));
    if (fast && 'binaries' in fast) this.#binaries = Promise.resolve(fast.binaries);
    const engine = fast?.instrumentation ? (direct?.runner.adapter.id ?? 'go') : 'plain';
    const setup = { engine, fallback, related: direct && listRelatedFiles(direct) } as const;
    if (!run.hasPassed || countPassedTests(run) === 0)
      return this.#createFailure(run, setup, describeFailure(run, this.pool.context.config));
    const record: BaselineRecord = {
      ...setup,
      checks,
      seconds: run.seconds,
      peakMegabytes: run.peakMegabytes,
      usesHooks,
      isSingleProgram: this.#testCommands?.length === 1,
      profile: createReportingProfile(run),
      visibility: run.visibility,
      events: run.trace.events,
      isDirect: direct !== undefined,
      instrumentation: fast?.instrumentation,
      log: this.#saveLog(run),
    };
    return { record, runner: direct?.runner };
  }

  #saveLog({ output }: Pick<BaselineRun, 'output'>): string | undefined {
    return this.pool.context.workspace.saveLog(`baseline-${this.suite.directory}-${this.suite.command}`, output);
  }

  #createFailure(
    run: Pick<BaselineRun, 'seconds' | 'output'>,
    setup: Pick<SuiteResult, 'engine'>,
    detail: string | undefined,
  ): Measurement {
    const { command, directory } = this.suite;
    const baseline = { status: 'red', seconds: run.seconds, detail, log: this.#saveLog(run) } as const;
    return { failure: { command, directory, ...setup, baseline } };
  }
}

/** `onStart` is called if a test or a check has to run. */
export async function runBaseline(suite: Suite, pool: WorkerPool, onStart: () => void): Promise<Baseline> {
  const worker = await pool.getWorker(0);
  const { baseDirectory } = worker.sandbox;
  const suiteBaseline = new SuiteBaseline(suite, pool, worker);
  const cache = await pool.context.cache?.openSuite(suite, worker.sandbox);
  const stored = await cache?.findBaseline();
  const isReused = stored?.staleFiles.length === 0 && !stored.hasStaleChecks;
  if (!isReused) onStart();
  const measurement: Measurement = isReused ? { record: stored.record } : await suiteBaseline.measureBaseline(stored);
  if ('failure' in measurement) return { result: measurement.failure };

  const { record, runner } = measurement;
  await cache?.useBaseline(record, isReused);
  const { engine, fallback, related, seconds, log } = record;
  const baseline = { status: 'green', seconds, reused: isReused || undefined, log } as const;
  return {
    result: { command: suite.command, directory: suite.directory, engine, fallback, related, baseline },
    passedTests: listPassedTests(new Trace(record.events)),
    suite: {
      ...prepareSuite(suite, record, baseDirectory),
      runner,
      recordRunner: record.isDirect ? () => suiteBaseline.recordRunner() : undefined,
      getBinaries:
        engine === 'go' ? () => suiteBaseline.getBinaries(record.instrumentation?.texts ?? new Map()) : undefined,
      cache,
      isReused,
    },
  };
}
