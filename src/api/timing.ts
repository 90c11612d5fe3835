import parseDuration from 'parse-duration';
import { UserError } from '../core/errors.js';

const minVerdictCount = 6;

/** Returns `budget` in milliseconds. A number without a unit is in seconds. */
export function parseBudget(budget: string | undefined): number {
  if (budget === undefined) return Infinity;
  const milliseconds = parseDuration(/^[\d.]+$/.test(budget) ? `${budget}s` : budget);
  if (milliseconds !== null && milliseconds > 0) return milliseconds;
  throw new UserError(`--budget ${budget}: expected a duration, such as 90s or 10m.`, 'usage');
}

/**
 * Estimates the remaining seconds from the rate of the later half of the verdicts, once `done` is a tenth of `total`.
 * The earlier half is ignored because it includes the start-up time of the runners.
 */
export function createTimeLeftEstimator(): (done: number, total: number, seconds: number) => number | undefined {
  const secondsByCount = new Map<number, number>();
  return (done, total, seconds) => {
    secondsByCount.getOrInsert(done, seconds);
    if (done < Math.max(minVerdictCount, total / 10)) return undefined;
    const half = Math.ceil(done / 2);
    return ((seconds - (secondsByCount.get(half) ?? 0)) / (done - half)) * (total - done);
  };
}
