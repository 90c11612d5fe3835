import type { MutantResult } from './results.js';

export interface Progress {
  done: number;
  total: number;
  survivors: number;
  /** Absent until there are enough verdicts for an estimate. */
  secondsLeft?: number;
}

export type RunEvent =
  | { type: 'phase'; text: string }
  /** A later verdict for the same id replaces an earlier one, because a control run can invalidate a catch. */
  | { type: 'verdict'; mutant: MutantResult; progress: Progress };
