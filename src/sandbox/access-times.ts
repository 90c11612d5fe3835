import fs from 'node:fs';
import { accessTimeToleranceMs } from '../core/run.js';

const daySeconds = 24 * 3600;

/**
 * Makes every read of `file`, by any program, update its access time. Returns false if the file system does not.
 * Under `relatime` that happens only while the modification time is the later one, so it is set to tomorrow.
 */
export function enableAccessTimes(file: string): boolean {
  const startTimeMs = Date.now();
  fs.utimesSync(file, startTimeMs / 1000 + daySeconds / 2, startTimeMs / 1000 + daySeconds);
  fs.readFileSync(file);
  const { atimeMs } = fs.statSync(file);
  // Otherwise a read within the same clock tick would leave no mark.
  fs.utimesSync(file, startTimeMs / 1000 - daySeconds, startTimeMs / 1000 + daySeconds);
  return atimeMs >= startTimeMs - accessTimeToleranceMs && atimeMs <= Date.now() + accessTimeToleranceMs;
}
