// Exits with 0 if this Node can be forked: timers, the thread pool and garbage collection must work in the child.
import fs from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { SystemCalls } from './hooks/system-calls.js';

async function testFork(): Promise<void> {
  const system = new SystemCalls();
  await fs.stat(__filename);
  const pid = system.forkProcess();
  if (pid !== 0) process.exit(pid > 0 && system.waitForExit(pid) === 0 ? 0 : 1);
  await sleep(1);
  await fs.stat(__filename);
  const objects = Array.from({ length: 100_000 }, (_, index) => ({ index }));
  system.exitImmediately(objects.at(-1)?.index === 99_999 ? 0 : 1);
}

void testFork();
