import { once } from 'node:events';
import os from 'node:os';
import { MessageChannel, Worker } from 'node:worker_threads';
import { executeFileBatch, type FileBatch, type FileBatchResult, statField, statFieldCount } from './file-batch.js';
import { settleAll } from './file-system.js';
import { computeFingerprint } from './fingerprint.js';

// Synchronous calls on threads cost a fraction of the CPU time of one fs.promises call for each file.
const threadSource = `const { parentPort } = process.getBuiltinModule('node:worker_threads');
const executeFileBatch = ${executeFileBatch};
const computeFingerprint = ${computeFingerprint};
parentPort.on('message', ({ batch, port }) => {
  if (Array.isArray(batch)) return port.postMessage(batch.map(computeFingerprint));
  const result = executeFileBatch(batch);
  port.postMessage(result, [result.stats.buffer]);
});`;

const threadCount = Math.min(Math.max(os.availableParallelism(), 2), 8);
const threads: { worker: Worker; failure: Promise<never> }[] = [];
let nextThreadIndex = 0;

function startThread(): (typeof threads)[number] {
  const worker = new Worker(threadSource, { eval: true, execArgv: [], env: {} });
  const failure = new Promise<never>((_, reject) => worker.once('error', reject));
  failure.catch(() => undefined);
  // An idle thread must not keep the process alive. The port of a pending batch does.
  worker.unref();
  return { worker, failure };
}

/** A list of paths gives their fingerprints. */
async function executeOnThread<Result>(batch: FileBatch | string[]): Promise<Result> {
  const index = nextThreadIndex++ % threadCount;
  threads[index] ??= startThread();
  const { worker, failure } = threads[index];
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ batch, port: port2 }, [port2]);
  try {
    const [result] = await Promise.race([once(port1, 'message'), failure]);
    return result as Result;
  } finally {
    port1.close();
  }
}

/** The `lstat` results of a list of paths after an operation, and the errors of that operation. */
export class FileResults {
  readonly #stats: Float64Array;
  readonly errors = new Map<number, Error>();

  constructor(pathCount: number) {
    this.#stats = new Float64Array(pathCount * statFieldCount);
  }

  addBatch(offset: number, { stats, errors }: FileBatchResult): void {
    this.#stats.set(stats, offset * statFieldCount);
    for (const { index, code, message } of errors) {
      this.errors.set(offset + index, Object.assign(new Error(message), { code }));
    }
  }

  /** Changes with any change to the file. 0 for a missing file. */
  getSignature(index: number): number {
    return this.#stats[index * statFieldCount + statField.signature] as number;
  }

  getSize(index: number): number {
    return this.#stats[index * statFieldCount + statField.size] as number;
  }

  getCtimeMs(index: number): number {
    return this.#stats[index * statFieldCount + statField.ctimeMs] as number;
  }

  /** Identifies the inode. 0 for a file with one link. */
  getHardLinkId(index: number): number {
    return this.#stats[index * statFieldCount + statField.hardLinkId] as number;
  }
}

function createBatch(operation: FileBatch['operation'], paths: string[], sources?: string[]): FileBatch {
  return { operation, paths: paths.join('\0'), sources: sources?.join('\0') };
}

/** Below these sizes, an operation takes less time than starting a thread. */
const inlineLimits = { statCount: 3000, hashCount: 1000, mkdirCount: 300, copyCount: 100, copyBytes: 4 << 20 };
const statBatchSize = 2000;
const copyBatchSize = 200;

export async function statFiles(paths: string[]): Promise<FileResults> {
  const results = new FileResults(paths.length);
  const execute = paths.length > inlineLimits.statCount ? executeOnThread<FileBatchResult> : executeFileBatch;
  const offsets = Array.from({ length: Math.ceil(paths.length / statBatchSize) }, (_, index) => index * statBatchSize);
  await settleAll(
    offsets.map(async (offset) =>
      results.addBatch(offset, await execute(createBatch('stat', paths.slice(offset, offset + statBatchSize)))),
    ),
  );
  return results;
}

export async function fingerprintFiles(paths: string[]): Promise<string[]> {
  if (paths.length <= inlineLimits.hashCount) return paths.map(computeFingerprint);
  const size = Math.ceil(paths.length / threadCount);
  const batches = Array.from({ length: threadCount }, (_, index) => paths.slice(index * size, (index + 1) * size));
  return (await Promise.all(batches.map((batch) => executeOnThread<string[]>(batch)))).flat();
}

/** A parent must precede its children in `paths`. */
export async function createDirectories(paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const results = new FileResults(paths.length);
  const execute = paths.length > inlineLimits.mkdirCount ? executeOnThread<FileBatchResult> : executeFileBatch;
  results.addBatch(0, await execute(createBatch('mkdir', paths)));
  const [error] = results.errors.values();
  if (error) throw error;
}

/**
 * Copies with mode and times, by reflink where the file system has it. `byteCount` is the total size of `sources`.
 * A file that is skipped because `signal` was aborted has signature 0 and no error.
 */
export async function copyFiles(
  sources: string[],
  destinations: string[],
  byteCount: number,
  signal?: AbortSignal,
): Promise<FileResults> {
  const results = new FileResults(sources.length);
  const isSmall = sources.length <= inlineLimits.copyCount && byteCount <= inlineLimits.copyBytes;
  const execute = isSmall ? executeFileBatch : executeOnThread<FileBatchResult>;
  let nextOffset = 0;
  // Few batches are queued at a time, so that the restore of another sandbox does not wait for a whole copy.
  const copyBatches = async (): Promise<void> => {
    while (nextOffset < sources.length && !signal?.aborted) {
      const [start, end] = [nextOffset, nextOffset + copyBatchSize];
      nextOffset = end;
      const batch = createBatch('copy', destinations.slice(start, end), sources.slice(start, end));
      results.addBatch(start, await execute(batch));
    }
  };
  await settleAll(Array.from({ length: 2 * threadCount }, copyBatches));
  return results;
}
