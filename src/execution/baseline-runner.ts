import { statSync } from 'node:fs';
import path from 'node:path';
import { debuglog } from 'node:util';
import type { Command } from '../process/execute-command.js';
import { hasMissedCoverageThreshold, hasTestFailure, parseFailedTests } from '../runners/command/test-output.js';
import { enableAccessTimes } from '../sandbox/access-times.js';
import { AbortError } from './context.js';
import { hasExitedWithZero, listReportedFailures } from './interpret-run.js';
import { getBaselineLimits, stallSecondsAfterFailure } from './limits.js';
import { listMutatedFiles, type Suite } from './suite.js';
import { VisibilityObserver, type VisibilityReport } from './visibility.js';
import type { ProcessOptions, ProcessRun, Worker } from './worker.js';

export interface BaselineRun extends ProcessRun {
  /** A missed coverage threshold is no test failure. */
  hasPassed: boolean;
  visibility: VisibilityReport;
  /** Those of the given `texts` that no process read, as their access times show. */
  unreadFiles: string[];
}

/** A clock tick, by which a file's change time can differ from `Date.now()`. */
const clockToleranceMs = 10;

/** Runs commands without a mutant, under the baseline's limits and the budget. */
export class BaselineRunner {
  constructor(
    readonly worker: Worker,
    readonly suite: Suite,
    readonly mutatedFiles = listMutatedFiles(suite),
  ) {}

  /** With `hooks`, the run is traced in full. `texts` are in the sandbox while it runs. */
  async runBaseline(
    command: Command,
    hooks?: ProcessOptions['hooks'],
    texts: ReadonlyMap<string, string> = new Map(),
  ): Promise<BaselineRun> {
    const { worker, mutatedFiles } = this;
    const { config, deadline, workspace } = worker.context;
    const originalRoot = workspace.repository.root;
    const observer = new VisibilityObserver(
      originalRoot,
      mutatedFiles,
      hooks && !hooks.record && !config.inPlace ? worker.getScratchPath('pycache') : undefined,
    );
    let run: ProcessRun;
    let unreadFiles: string[];
    let needsFullRestore = true;
    try {
      await worker.installSetup(this.suite);
      worker.sandbox.writeFiles(texts);
      const accessTimedFiles = [...texts.keys()].filter((file) =>
        enableAccessTimes(path.join(worker.sandbox.root, file)),
      );
      const getAccessTime = (file: string): number | undefined =>
        statSync(path.join(worker.sandbox.root, file), { throwIfNoEntry: false })?.atimeMs;
      const accessTimes = accessTimedFiles.map(getAccessTime);
      const baseline = { mutatedFiles, accessTimedFiles, originalRoot, startTimeMs: Date.now() + clockToleranceMs };
      run = await worker.runProcess(
        { ...command, env: { ...command.env, ...observer.environment } },
        {
          hooks: hooks && { ...hooks, tracesEffects: true, baseline },
          countsOutputAsProgress: true,
          signal: Number.isFinite(deadline)
            ? AbortSignal.timeout(Math.max(0, Math.ceil(deadline - performance.now())))
            : undefined,
          getLimits: (trace, output) => {
            const hasFailed = trace.has('runner-start')
              ? listReportedFailures(trace).length > 0
              : hasPrintedFailure(output.getTail());
            return { ...getBaselineLimits(config), ...(hasFailed && { idleSeconds: stallSecondsAfterFailure }) };
          },
        },
      );
      unreadFiles = accessTimedFiles.filter((file, index) => getAccessTime(file) === accessTimes[index]);
      // A full restore visits every installed file. Before the runner starts, only checks have run.
      const hasWrittenNothing = run.trace.has('invocation') || (hooks?.isDirect && !run.trace.mayHaveWrittenFiles);
      needsFullRestore = Boolean(config.inPlace) || !hasExitedWithZero(run) || !hasWrittenNothing;
    } finally {
      if (needsFullRestore) await worker.sandbox.restore();
      else worker.sandbox.restoreWrittenFiles();
    }
    if (debuglog('mutant').enabled && !hooks?.record)
      workspace.saveLog('baseline-trace', run.trace.events.map((event) => JSON.stringify(event)).join('\n'));
    if (run.terminationReason === 'aborted') throw new AbortError();
    return {
      ...run,
      hasPassed: hasExitedWithZero(run) || hasFailedOnlyForCoverage(run),
      unreadFiles,
      visibility: observer.createReport(run.trace),
    };
  }
}

const hasPrintedFailure = (output: string): boolean => hasTestFailure(output) && parseFailedTests(output).length > 0;

function hasFailedOnlyForCoverage({ terminationReason, output, trace }: ProcessRun): boolean {
  const hasFailure =
    listReportedFailures(trace).length > 0 || hasTestFailure(output) || parseFailedTests(output).length > 0;
  return terminationReason === 'exit' && hasMissedCoverageThreshold(output) && !hasFailure;
}
