import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text as readAll } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { getErrorMessage } from '../core/errors.js';
import type { Results } from '../core/results.js';
import { listFailedSuites } from '../reporters/baseline.js';

const maxLogBytes = 256 * 1024;
const baselineTailLength = 8000;

/** Reads at most the last `maxLogBytes` of `file`. */
export async function readLogTail(file: string): Promise<{ text: string; isTruncated: boolean }> {
  const start = Math.max(0, (await stat(file)).size - maxLogBytes);
  return { text: await readAll(createReadStream(file, { start })), isTruncated: start > 0 };
}

/** Returns a read error as text, so that it cannot prevent the report. */
export async function readBaselineTail(file: string): Promise<string> {
  try {
    return stripVTControlCharacters((await readLogTail(file)).text).slice(-baselineTailLength);
  } catch (error) {
    return `Cannot read the log: ${getErrorMessage(error)}`;
  }
}

/** Returns the tails by log path. Pass only results of this process: a results file could name any file as its log. */
export async function readBaselineTails(results: Results): Promise<Map<string, string>> {
  const logs = listFailedSuites(results).flatMap(({ baseline }) => baseline.log ?? []);
  return new Map(await Promise.all(logs.map(async (log) => [log, await readBaselineTail(log)] as const)));
}
