import { applyPatch } from '../core/patch.js';
import {
  formatTestName,
  type RunRecord,
  type RunRequest,
  type RunResult,
  type TestTarget,
  wholeSuite,
} from '../core/run.js';
import { findCompilerMessage } from '../runners/command/test-output.js';
import { WorkingTreeModifiedError } from '../sandbox/sandbox.js';
import { formatReportedErrors } from './format-errors.js';
import { hasExitedWithZero, interpretRun, listPassedTests, listReportedFailures } from './interpret-run.js';
import { getTimeLimits, stallSecondsAfterFailure } from './limits.js';
import { getExpectedSeconds, getTargetUnits, type PreparedSuite } from './prepared-suite.js';
import { collectDependencies } from './run-dependencies.js';
import { createRunnerLaunch, type RunnerLaunch } from './runner-launch.js';
import { includesAnyUnit } from './shared-resources.js';
import type { RunnableMutant } from './suite.js';
import { recordRun, type TestExecutor } from './test-executor.js';
import type { ProcessRun, Worker } from './worker.js';

/** No known language parses this. */
const brokenText = ') ] } deliberately broken by mutant, to see whether the tests load this file " \'\n';
/** A runner that is killed leaves its temporary files, which only a full restore removes. */
const maxRunsBetweenFullRestores = 20;

/** Runs each request in a new process, with the real edit in the sandbox's files. */
export class ProcessExecutor implements TestExecutor {
  #runCount = 0;

  constructor(
    private readonly worker: Worker,
    private readonly suite: PreparedSuite,
    private readonly memoryLimit: number,
  ) {}

  runTests(request: RunRequest, mutant: RunnableMutant): Promise<RunRecord> {
    const { workspace, sources } = this.worker.context;
    return recordRun(request, mutant, workspace, async () => {
      const mutatedFiles = [...mutant.patch.keys()];
      const texts = {
        mutant: () => applyPatch(mutant.patch, sources),
        original: () => new Map(),
        'broken-file': () => new Map(mutatedFiles.map((file) => [file, brokenText])),
      }[request.variant]();
      const run = await this.#runAndRestore(request, texts);
      return {
        ...this.#interpret(run, request.target, mutatedFiles),
        dependencies: /^(check|command)$/.test(request.target.kind)
          ? undefined
          : collectDependencies(run.trace, this.worker.sandbox.baseDirectory),
        output: run.output + formatReportedErrors(run.trace),
      };
    });
  }

  async close(): Promise<void> {}

  #interpret(run: ProcessRun, target: TestTarget, mutatedFiles: string[]): RunResult {
    const { profile, analysis, isSingleProgram } = this.suite;
    if (target.kind === 'check') {
      // A check that hangs says nothing about validity, so the tests decide.
      if (hasExitedWithZero(run) || run.terminationReason !== 'exit') return { outcome: 'passed', failures: [] };
      const cause = findCompilerMessage(run.output, mutatedFiles);
      return {
        outcome: 'compile-error',
        failures: [],
        detail: `It fails \`${target.command}\`${cause ? `: ${cause}` : '.'}`,
      };
    }
    const units = getTargetUnits(target);
    const isPartial = !units.includes(wholeSuite);
    const expectsPassedTest = isPartial
      ? units.some((unit) => analysis?.coverage.hasTests(unit))
      : profile.hasReporter || profile.hasSummary;
    const result = interpretRun(run, { profile, mutatedFiles, isSingleProgram, expectsPassedTest });
    const finishedUnits = new Set(run.trace.select('unit-end').map(({ unit }) => unit));
    if (isPartial && result.outcome === 'passed' && !finishedUnits.isSupersetOf(new Set(units))) {
      return {
        outcome: 'runner-error',
        failures: [],
        detail: 'The runner exited with 0 before the end of a test file.',
      };
    }
    const affectsOtherUnits =
      isPartial && analysis?.dependencies.affectsOtherUnits(run.trace, units, this.worker.sandbox.baseDirectory);
    return { ...result, affectsOtherUnits, passedTests: listPassedTests(run.trace) };
  }

  async #runAndRestore(request: RunRequest, texts: ReadonlyMap<string, string>): Promise<ProcessRun> {
    const { run, changedFiles } = await this.#runOnce(request, texts);
    if (changedFiles.length === 0) return run;
    // In place, the tests' writes look like the user's, so neither is overwritten. A run without a mutant may undo them.
    const cleanRun = await this.#runOnce({ target: { kind: 'command' }, variant: 'original' }, new Map());
    if (cleanRun.changedFiles.length === 0) return run;
    throw new WorkingTreeModifiedError(
      `${cleanRun.changedFiles.join(', ')} changed during the run and was left so. ` +
        'If the tests write it, leave out --in-place, so that they write to a sandbox.',
    );
  }

  async #runOnce(
    { target, hasShortTimeout }: RunRequest,
    texts: ReadonlyMap<string, string>,
  ): Promise<{ run: ProcessRun; changedFiles: string[] }> {
    const { worker, suite } = this;
    const { command, hooks } = this.#createLaunch(target);
    const limits = {
      ...getTimeLimits(worker.context.config, getExpectedSeconds(suite, target), hasShortTimeout),
      megabytes: this.memoryLimit,
    };
    let run: ProcessRun;
    try {
      await worker.installSetup(suite);
      worker.sandbox.writeFiles(texts);
      run = await worker.runProcess(command, {
        hooks,
        getLimits(trace) {
          const hasFailed = listReportedFailures(trace).some(
            (failure) => !suite.profile.ignoredFailures.has(formatTestName(failure)),
          );
          return hasFailed ? { ...limits, idleSeconds: stallSecondsAfterFailure } : limits;
        },
      });
    } catch (error) {
      await worker.sandbox.restore();
      throw error;
    }
    const hasWrittenNothing = suite.analysis && hooks?.isDirect && !run.trace.mayHaveWrittenFiles;
    if (!hasWrittenNothing || ++this.#runCount % maxRunsBetweenFullRestores === 0)
      return { run, changedFiles: await worker.sandbox.restore() };
    worker.sandbox.restoreWrittenFiles();
    return { run, changedFiles: [] };
  }

  #createLaunch(target: TestTarget): Pick<RunnerLaunch, 'command'> & Partial<RunnerLaunch> {
    const { worker, suite } = this;
    if (target.kind === 'check') return { command: worker.createShellCommand(target.command, suite.directory, true) };
    if (!suite.runner || (target.kind === 'command' && !suite.runner.relatedFiles)) {
      const command = worker.createShellCommand(suite.command, suite.directory);
      return {
        command: {
          ...command,
          env: suite.runner?.adapter.addHooks?.(command.env, worker.getScratchPath('hooks')) ?? command.env,
        },
        hooks: suite.usesHooks ? {} : undefined,
      };
    }
    const units = getTargetUnits(target);
    const { command, hooks } = createRunnerLaunch(worker, suite.runner, units, {
      forceExit: suite.analysis?.forceExit,
    });
    return { command, hooks: { ...hooks, bail: target.kind === 'units' && this.#canBail(units) } };
  }

  /** Stopping early skips clean-up, and among test files that run in parallel, the first failure varies. */
  #canBail(units: readonly string[]): boolean {
    const { analysis, resources, profile } = this.suite;
    if (!analysis || analysis.coverage.hasGlobalHooks || profile.ignoredFailures.size > 0) return false;
    if (includesAnyUnit(units, resources.externalUnits.union(resources.untracedUnits))) return false;
    if (units.includes(wholeSuite)) return this.suite.runner?.adapter.isolation === 'none';
    return units.every((unit) => analysis.dependencies.getGroup(unit).length === 1);
  }
}
