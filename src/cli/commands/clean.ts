import { CacheStore } from '../../cache/cache-store.js';
import type { Project } from '../../core/config.js';
import { ExitCode } from '../../core/exit-code.js';
import { pluralize } from '../../reporters/format.js';
import { sanitizeLine } from '../../reporters/sanitize.js';
import { cleanProject } from '../../sandbox/clean.js';
import { openStorage } from '../../sandbox/storage.js';

function formatByteCount(byteCount: number): string {
  const exponent = Math.min(3, Math.floor(Math.log2(Math.max(1, byteCount)) / 10));
  return `${(byteCount / 1024 ** exponent).toFixed(exponent === 0 ? 0 : 1)} ${['B', 'kB', 'MB', 'GB'][exponent]}`;
}

export async function runCleanCommand({ root }: Project): Promise<number> {
  const { sandboxCount, runCount, byteCount, keptBackups, activeProcessIds } = await cleanProject(root);
  const cacheByteCount = new CacheStore(openStorage(root).cache, root).removeProjectGroups();
  const sandboxes = pluralize(sandboxCount, 'sandbox', 'sandboxes');
  const lines = [
    sandboxCount + runCount + cacheByteCount === 0
      ? 'Nothing to remove.'
      : `Removed ${sandboxes}, the cache and the logs of ${pluralize(runCount, 'run')}, freeing ${formatByteCount(byteCount + cacheByteCount)}.`,
    ...activeProcessIds.map((pid) => `Kept the files of a run in progress (process ${pid}).`),
    ...keptBackups.map((backup) => `Kept a backup that may hold the only copy of a file: ${sanitizeLine(backup)}`),
  ];
  process.stdout.write(`${lines.join('\n')}\n`);
  return ExitCode.ok;
}
