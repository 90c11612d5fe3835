// A Jest reporter, for the results that the events of jest-circus do not carry.
import { setImmediate } from 'node:timers/promises';
import { getAgent } from '../hooks/get-agent.js';
import type { ProjectConfig } from './hook.js';

interface FileResult {
  testFilePath: string;
  testExecError?: unknown;
  snapshot: { unchecked: number };
  testResults: { status: string; ancestorTitles: string[]; title: string; failureMessages: string[] }[];
}

const countActiveResources = (): number =>
  process.getActiveResourcesInfo().filter((name) => name !== 'PipeWrap').length;

export default class TraceReporter {
  readonly #agent = getAgent();
  #initialResourceCount = 0;

  onTestFileStart(): void {
    this.#initialResourceCount = countActiveResources();
  }

  async onTestFileResult(
    { context }: { context: { config: Partial<ProjectConfig> } },
    result: FileResult,
  ): Promise<void> {
    const agent = this.#agent;
    const unit = agent.getRelativePath(result.testFilePath);
    const hasTestEvents = context.config.delegates && !context.config.testRunner?.includes('jest-jasmine2');
    for (const { status, ancestorTitles, title, failureMessages } of result.testResults) {
      const name = [...ancestorTitles, title].join(' > ');
      if (status === 'failed') agent.finishTest(name, { error: failureMessages.join('\n') }, unit);
      else if (status === 'passed' && !hasTestEvents) agent.finishTest(name, undefined, unit);
    }
    if (result.testExecError) agent.reportFailure(result.testExecError, unit);
    if (agent.settings.session) await this.#endUnit(result);
  }

  /** What Jest does after the file could still fail the run, or keep it from exiting. A new process shows that. */
  async #endUnit({ snapshot }: FileResult): Promise<void> {
    const { checkpoints, settings } = this.#agent;
    await setImmediate();
    if (snapshot.unchecked > 0) checkpoints.child?.abort('it has obsolete snapshots');
    if (!settings.forceExit && countActiveResources() > this.#initialResourceCount) {
      checkpoints.child?.abort('it leaves a handle open');
    }
    this.#agent.endUnit();
  }
}
