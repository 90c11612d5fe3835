import os from 'node:os';
import type { Config } from '../core/config.js';
import type { ResourceLimits } from '../process/resource-monitor.js';

export const getTotalMegabytes = (): number =>
  Math.min(os.totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;

/** A failed test often leaves a server open, and the runner then never exits. */
export const stallSecondsAfterFailure = 10;

/** There is no duration to scale from, so these limits only end a run that has stopped making progress. */
export function getBaselineLimits({ timeout }: Config): ResourceLimits {
  return {
    idleSeconds: Math.max(timeout ?? 90, 10),
    stallSeconds: Math.max(timeout ?? 0, 600),
    totalSeconds: Math.max(timeout ?? 0, 3 * 3600),
  };
}

export function getMemoryLimit({ memoryLimit }: Config, baselineMegabytes: number, workerCount: number): number {
  const share = (getTotalMegabytes() * 0.75) / workerCount;
  return memoryLimit ?? Math.max(baselineMegabytes * 2, Math.min(share, 2048 + baselineMegabytes * 4));
}

/**
 * The limits restart whenever a test finishes, so a mutant that slows every test still gets to the end.
 * Waiting is allowed for longer than computing, since a default delay or back-off can be long.
 */
export function getTimeLimits({ timeout }: Config, baselineSeconds: number, hasShortTimeout = false): ResourceLimits {
  if (timeout !== undefined) return { totalSeconds: timeout };
  const seconds = 3 * baselineSeconds;
  const totalSeconds = 10 * seconds + 600;
  return hasShortTimeout
    ? { totalSeconds, stallSeconds: seconds + 3 }
    : { totalSeconds, stallSeconds: seconds + 60, busySeconds: seconds + 20 };
}
