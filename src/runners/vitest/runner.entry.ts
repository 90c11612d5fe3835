// Vitest's `runner` option. It attributes what happens in a worker to a test file and a test.
import type { RunnerTask, RunnerTestCase, RunnerTestFile } from 'vitest';
import { getAgent } from '../hooks/get-agent.js';
import { traceFunctionSource } from '../hooks/trace-function-source.js';

/** The methods of Vitest's runner that are overridden here. */
interface Runner {
  onBeforeCollect?(paths: string[]): unknown;
  importFile(file: string, source: 'collect' | 'setup'): unknown;
  onBeforeRunTask?(test: RunnerTestCase): unknown;
  onAfterRunTask?(test: RunnerTestCase): unknown;
  onAfterRunFiles?(files: RunnerTestFile[]): unknown;
}
type RunnerClass = new (config: never) => Runner;

const agent = getAgent();
const { checkpoints } = agent;
// Captured before a test installs fake timers.
const { setTimeout } = globalThis;

const getFullName = (task: RunnerTask): string =>
  task.suite && task.suite !== task.file ? `${getFullName(task.suite)} > ${task.name}` : task.name;
const findError = (task: RunnerTask): unknown =>
  task.result?.errors?.[0] ?? ('tasks' in task ? task.tasks.filter(isFailed).map(findError)[0] : undefined);
const isFailed = (task: RunnerTask): boolean => task.result?.state === 'fail';

/** `reachCheckpoint` must follow the last check of the channel synchronously. */
async function reachWithIdleChannel(reachCheckpoint: () => void): Promise<void> {
  const transfers = checkpoints.pendingTransfers;
  while (checkpoints.isPauseDue && transfers && !transfers.isEmpty()) await transfers.waitUntilEmpty();
  reachCheckpoint();
}

/** The host's reporter has the results, except in a forked child, whose results do not reach the host. */
export function extendRunner(Base: RunnerClass): RunnerClass {
  let hasImported = false;
  return class extends Base {
    override onBeforeCollect(paths: string[]): unknown {
      checkpoints.isHosted = true;
      hasImported = false;
      agent.startUnit(agent.getRelativePath(paths[0] ?? ''), true);
      checkpoints.addRandomGenerator(Math.random);
      traceFunctionSource(agent, Function);
      return super.onBeforeCollect?.(paths);
    }

    override async importFile(file: string, source: 'collect' | 'setup'): Promise<unknown> {
      // Set-up files may be imported in parallel, so only the first of them is a checkpoint.
      const isCheckpoint = source === 'collect' || !hasImported;
      hasImported = true;
      if (isCheckpoint) await reachWithIdleChannel(() => checkpoints.reachModuleLoad());
      return checkpoints.isUnitAbandoned ? undefined : super.importFile(file, source);
    }

    override async onBeforeRunTask(test: RunnerTestCase): Promise<unknown> {
      if (test.mode === 'run' || test.mode === 'queued') {
        await reachWithIdleChannel(() => agent.startTest(getFullName(test), !test.concurrent));
      }
      if (checkpoints.isUnitAbandoned) test.mode = 'skip';
      return super.onBeforeRunTask?.(test);
    }

    override async onAfterRunTask(test: RunnerTestCase): Promise<void> {
      await super.onAfterRunTask?.(test);
      if (checkpoints.child)
        agent.finishTest(getFullName(test), isFailed(test) ? { error: findError(test) } : undefined);
    }

    override async onAfterRunFiles(files: RunnerTestFile[]): Promise<void> {
      await super.onAfterRunFiles?.(files);
      if (checkpoints.child) {
        for (const file of files.filter(isFailed)) agent.reportFailure(findError(file));
        // An unhandled rejection of the last test is reported only after the event loop has turned.
        await new Promise((resolve) => setTimeout(resolve));
      }
      agent.endUnit();
    }
  };
}
