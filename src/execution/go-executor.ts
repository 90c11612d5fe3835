import { getPatchKey } from '../core/patch.js';
import type { RunRecord, RunRequest, RunResult } from '../core/run.js';
import { parseFailedTests } from '../runners/command/test-output.js';
import { createBinaryCommand, type GoBinaries } from './go-binaries.js';
import { getTimeLimits } from './limits.js';
import { getExpectedSeconds, type PreparedSuite } from './prepared-suite.js';
import type { RunnableMutant } from './suite.js';
import { recordRun, type TestExecutor } from './test-executor.js';
import type { ProcessRun, Worker } from './worker.js';

/** No mutant has this id. */
const controlSite = -1;

function interpretBinaryRun({ terminationReason, exitCode, output }: ProcessRun, unit: string): RunResult {
  if (terminationReason !== 'exit') return { outcome: 'timeout', failures: [{ unit }] };
  if (exitCode === 0) return { outcome: /^PASS$/m.test(output) ? 'passed' : 'runner-error', failures: [] };
  const tests = parseFailedTests(output);
  return { outcome: 'failed', failures: tests.length > 0 ? tests.map((test) => ({ unit, test })) : [{ unit }] };
}

/** Serves a checkpoint target with a package's prebuilt test binary, and any other with the user's command. */
export class GoExecutor implements TestExecutor {
  constructor(
    private readonly delegate: TestExecutor,
    private readonly worker: Worker,
    private readonly suite: PreparedSuite,
    private readonly binaries: GoBinaries,
    private readonly memoryLimit: number,
  ) {}

  async runTests(request: RunRequest, mutant: RunnableMutant): Promise<RunRecord> {
    const { worker, suite } = this;
    const { target } = request;
    if (target.kind !== 'checkpoint') {
      const record = await this.delegate.runTests(
        { ...request, target: target.kind === 'units' ? { kind: 'command' } : target },
        mutant,
      );
      return { ...record, request };
    }
    return recordRun(request, mutant, worker.context.workspace, async () => {
      const invocation = this.binaries.get(target.unit);
      const site =
        request.variant === 'mutant' ? suite.analysis?.sites.get(getPatchKey(mutant.patch))?.id : controlSite;
      if (!invocation || site === undefined) return { outcome: 'runner-error', failures: [], output: '' };
      const limits = {
        ...getTimeLimits(worker.context.config, getExpectedSeconds(suite, target), true),
        megabytes: this.memoryLimit,
      };
      const run = await worker
        .runProcess(createBinaryCommand(worker, invocation, site), { getLimits: () => limits })
        .finally(() => worker.sandbox.restore());
      return { ...interpretBinaryRun(run, target.unit), output: run.output };
    });
  }

  close(): Promise<void> {
    return this.delegate.close();
  }
}
