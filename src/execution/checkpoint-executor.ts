import fs from 'node:fs';
import { debuglog, stripVTControlCharacters } from 'node:util';
import { applyPatch, getPatchKey } from '../core/patch.js';
import type { RunRecord, RunRequest, RunResult, TestTarget } from '../core/run.js';
import { killProcess } from '../process/process-table.js';
import { type ExceededLimit, ResourceMonitor } from '../process/resource-monitor.js';
import type { ForkCommand } from '../runners/hooks/protocol.js';
import { CheckpointSession, SessionError } from './checkpoint-session.js';
import { AbortError } from './context.js';
import { formatReportedErrors } from './format-errors.js';
import { interpretRun, listPassedTests } from './interpret-run.js';
import { getTimeLimits } from './limits.js';
import { type DirectRunner, getExpectedSeconds, type PreparedSuite, type SuiteAnalysis } from './prepared-suite.js';
import { collectDependencies } from './run-dependencies.js';
import type { RunnableMutant } from './suite.js';
import { type CheckpointPosition, recordRun, type TestExecutor } from './test-executor.js';
import { sideEffectTypes, type Trace, TraceFile } from './trace.js';
import type { Worker } from './worker.js';

type CheckpointTarget = TestTarget & { kind: 'checkpoint' };
type ForkResult = RunResult & { output: string };
export type ForkableSuite = PreparedSuite & { runner: DirectRunner; analysis: SuiteAnalysis };

const crashDetail = 'The forked process crashed.';
const maxOutputBytes = 1 << 20;
const debugFork = debuglog('mutant-fork');

const createInconclusiveResult = (detail: string): ForkResult => ({
  outcome: 'runner-error',
  failures: [],
  detail,
  output: detail,
});

function readOutput(file: string): string {
  const isReadable = (fs.statSync(file, { throwIfNoEntry: false })?.size ?? Infinity) < maxOutputBytes;
  return isReadable ? stripVTControlCharacters(fs.readFileSync(file, 'utf8')) : '';
}

/** Serves checkpoint targets by forking, and passes every other request on to `delegate`. */
export class CheckpointExecutor implements TestExecutor {
  #session: CheckpointSession | undefined;

  constructor(
    private readonly delegate: TestExecutor,
    private readonly worker: Worker,
    private readonly suite: ForkableSuite,
    private readonly memoryLimit: number,
    /** Units that the unmutated run could not reach again. Shared by the workers. */
    private readonly failedUnits: Set<string>,
  ) {}

  get position(): CheckpointPosition | undefined {
    return this.#session?.position;
  }

  async runTests(request: RunRequest, mutant: RunnableMutant): Promise<RunRecord> {
    const { target } = request;
    if (target.kind !== 'checkpoint') {
      await this.close();
      return this.delegate.runTests(request, mutant);
    }
    const record = await recordRun(request, mutant, this.worker.context.workspace, async () => {
      if (this.failedUnits.has(target.unit)) return createInconclusiveResult('An earlier session failed.');
      try {
        const session = await this.#openSession(target);
        const result = await this.#runFork(session, request, target, mutant);
        // V8 can map a new heap page between madvise() and fork(). The child lacks that page, but the next one has it.
        return result.detail === crashDetail ? await this.#runFork(session, request, target, mutant) : result;
      } catch (error) {
        await this.close();
        if (this.worker.context.signal.aborted) throw new AbortError();
        if (!(error instanceof SessionError)) throw error;
        this.failedUnits.add(target.unit);
        return createInconclusiveResult(error.message);
      }
    });
    const { startTime, endTime, outcome, detail = '' } = record;
    const subject = request.variant === 'mutant' ? mutant.id : 'control';
    debugFork(
      '%s',
      `${startTime | 0} ms + ${(endTime - startTime) | 0} ms, ${outcome}: ${subject} at ${target.unit} #${target.checkpoint} ${detail}`,
    );
    return record;
  }

  async close(): Promise<void> {
    const session = this.#session;
    if (!session) return;
    this.#session = undefined;
    const { hasGlobalHooks } = this.suite.analysis.coverage;
    await session.close(hasGlobalHooks);
    // A Node unit is forked only if it writes nothing, and a forked child exits before it would.
    if (hasGlobalHooks || this.suite.runner.adapter.addHooks) await this.worker.sandbox.restore();
    else this.worker.sandbox.restoreWrittenFiles();
  }

  async #openSession(target: CheckpointTarget): Promise<CheckpointSession> {
    if (!this.#session?.canReach(target)) {
      await this.close();
      const { runner, analysis, seconds } = this.suite;
      this.#session = new CheckpointSession(this.worker, runner, analysis, (3 * seconds + 30) * 1000);
      await this.worker.installSetup(this.suite);
      this.worker.sandbox.writeFiles(analysis.texts);
      await this.#session.start(target.unit);
    }
    await this.#session.moveTo(target);
    return this.#session;
  }

  async #runFork(
    session: CheckpointSession,
    request: RunRequest,
    target: CheckpointTarget,
    mutant: RunnableMutant,
  ): Promise<ForkResult> {
    const { worker } = this;
    const { sites, texts } = this.suite.analysis;
    const usesSwitch = request.variant === 'mutant' && target.activation === 'switch';
    const isEdit = request.variant === 'mutant' && (!usesSwitch || this.suite.runner.adapter.addHooks !== undefined);
    const trace = new TraceFile(worker.getScratchPath('jsonl'));
    const command: ForkCommand = {
      type: 'fork',
      eventFile: trace.file,
      outputFile: `${trace.file}.output`,
      site: usesSwitch ? sites.get(getPatchKey(mutant.patch))?.id : undefined,
      editedFiles: isEdit ? [...mutant.patch.keys()] : [],
      lastTestIndex: request.lastTestIndex,
    };
    const writeFiles = async (fileTexts: Map<string, string>): Promise<void> => {
      worker.sandbox.writeFiles(fileTexts);
      await session.invalidateFiles(command.editedFiles);
    };
    try {
      if (isEdit) await writeFiles(applyPatch(mutant.patch, worker.context.sources));
      const pid = await session.forkChild(command);
      const exceededLimit = typeof pid === 'number' ? await this.#monitorChild(session, pid, trace, target) : undefined;
      if (isEdit) await writeFiles(new Map(command.editedFiles.map((file) => [file, texts.get(file) ?? ''])));
      if (typeof pid === 'string') return createInconclusiveResult(`The process cannot be forked: ${pid}.`);
      // The disk is not forked, so a child with a side effect is the last of its session.
      if (trace.has(...sideEffectTypes)) await this.close();
      return this.#interpretChild(trace, command, exceededLimit, mutant);
    } finally {
      for (const file of [command.eventFile, command.outputFile]) fs.rmSync(file, { force: true });
    }
  }

  async #monitorChild(
    session: CheckpointSession,
    pid: number,
    trace: TraceFile,
    target: CheckpointTarget,
  ): Promise<ExceededLimit | undefined> {
    let exceededLimit: ExceededLimit | undefined;
    const limits = {
      ...getTimeLimits(this.worker.context.config, getExpectedSeconds(this.suite, target), true),
      megabytes: this.memoryLimit,
    };
    const getProgress = (): number => {
      trace.update();
      return trace.countProgressEvents();
    };
    using _monitor = new ResourceMonitor(pid, { getLimits: () => limits, getProgress }, (limit) => {
      exceededLimit = limit;
      killProcess(-pid);
    });
    await session.waitForChild();
    trace.update();
    return exceededLimit;
  }

  #interpretChild(
    trace: Trace,
    { outputFile, site }: ForkCommand,
    exceededLimit: ExceededLimit | undefined,
    mutant: RunnableMutant,
  ): ForkResult {
    const { profile, analysis } = this.suite;
    const output = readOutput(outputFile) + formatReportedErrors(trace);
    const [exit] = trace.select('child-exit');
    if (exceededLimit) return { outcome: 'timeout', failures: [], output };
    const [endlessLoop] = trace.select('endless-loop');
    if (endlessLoop) {
      const failures = [{ unit: endlessLoop.unit, testIndex: endlessLoop.testIndex }];
      return {
        outcome: 'timeout',
        isEndlessLoop: true,
        failures,
        detail: "A loop's counter never reaches its bound.",
        output,
      };
    }
    if (!exit) return { ...createInconclusiveResult(crashDetail), output };
    if (exit.abortReason) return createInconclusiveResult(`The forked process gave no result: ${exit.abortReason}.`);
    const result = interpretRun(
      { terminationReason: 'exit', exitCode: exit.exitCode, output, trace },
      {
        profile,
        mutatedFiles: [...mutant.patch.keys()],
        isSingleProgram: true,
        expectsPassedTest: profile.hasReporter || profile.hasSummary,
      },
    );
    const digest = trace.select('digest').findLast((event) => event.site === site);
    return {
      ...result,
      output,
      passedTests: listPassedTests(trace),
      dependencies: this.suite.runner.adapter.addHooks
        ? undefined
        : collectDependencies(trace, this.worker.sandbox.baseDirectory),
      changesValue: digest && analysis.coverage.hasOtherValues(digest),
    };
  }
}
