import os from 'node:os';
import { executeCommand } from '../process/execute-command.js';
import { createTestEnvironment } from '../runners/command/environment.js';
import type { ExecutionContext } from './context.js';
import { getTotalMegabytes } from './limits.js';
import { Worker } from './worker.js';

function getDefaultWorkerCount(): number {
  const coreCount = os.availableParallelism();
  // Most runners use several cores themselves.
  const countByCores = Math.min(coreCount, Math.max(2, Math.floor(coreCount / 2)), 8);
  return Math.max(1, Math.min(countByCores, Math.floor(getTotalMegabytes() / 2048)));
}

/** Go's test cache would answer the baseline and the controls without running them. */
async function disableGoTestCache(
  { workspace, signal }: ExecutionContext,
  env: NodeJS.ProcessEnv,
): Promise<NodeJS.ProcessEnv> {
  if (!workspace.files.some((file) => /(^|\/)go\.mod$/.test(file))) return env;
  // The variable replaces the value in Go's own settings file, so that value is read first.
  const command = { argv: ['go', 'env', 'GOFLAGS'], cwd: '/', env };
  const { exitCode, output } = await executeCommand(command, { runId: workspace.runId, signal });
  return exitCode === 0 ? { ...env, GOFLAGS: `${output.trim()} -count=1`.trim() } : env;
}

/** The workers of one run. Each has a sandbox of its own, which is made when it is first needed. */
export class WorkerPool {
  readonly size: number;
  readonly #workers = new Map<number, Promise<Worker>>();
  #environment?: Promise<NodeJS.ProcessEnv>;

  constructor(
    readonly context: ExecutionContext,
    mutantCount: number,
  ) {
    const { inPlace, jobs } = context.config;
    this.size = inPlace ? 1 : Math.max(1, Math.min(jobs ?? getDefaultWorkerCount(), mutantCount));
  }

  /** Rejects if the worker's sandbox cannot be made, as on a full disk. */
  getWorker(index: number): Promise<Worker> {
    const { context } = this;
    this.#environment ??= disableGoTestCache(
      context,
      createTestEnvironment(context.workspace.repository.localVariables),
    );
    const environment = this.#environment;
    return this.#workers.getOrInsertComputed(
      index,
      async () => new Worker(index, await context.workspace.getSandbox(index), context, await environment),
    );
  }

  /** Starts to make the other sandboxes. A failure is seen again by the worker that needs one. */
  prepareWorkers(): void {
    for (let index = 1; index < this.size; index++) this.getWorker(index).catch(() => {});
  }
}
