import type { TestTarget } from '../core/run.js';
import type { TestSelection } from '../verdict/test-selection.js';
import { getExpectedSeconds, type PreparedSuite } from './prepared-suite.js';

const assumedSurvivalRate = 0.25;
/** The failure, its repeats, and a share of a control. */
const runsPerCatch = 3.5;
const forkSeconds = 0.03;

/** Estimates, from the baseline's durations, how long one worker takes for the mutants that have `selections`. */
export function estimateWorkSeconds(suite: PreparedSuite, selections: TestSelection[]): number {
  const openedUnits = new Map<string, number>();
  const estimateRun = (target: TestTarget): number => {
    const seconds = getExpectedSeconds(suite, target);
    if (target.kind !== 'checkpoint') return seconds;
    openedUnits.set(target.unit, seconds);
    // Most of a unit's time goes on loading, which a fork does not repeat.
    return forkSeconds + seconds * (target.activation === 'edit' ? 0.5 : 0.1);
  };
  const sumValues = (numbers: Iterable<number>): number =>
    Iterator.from(numbers).reduce((total, value) => total + value, 0);
  const sample = selections.slice(0, 200);
  const sampleSeconds = sample.map(({ targets, finalTargets }) => {
    const durations = [...targets, ...finalTargets].map(estimateRun);
    const checkSeconds = sumValues(suite.checks.map(({ seconds }) => seconds));
    return (
      checkSeconds +
      (1 - assumedSurvivalRate) * runsPerCatch * (durations[0] ?? 0) +
      assumedSurvivalRate * sumValues(durations)
    );
  });
  return (sumValues(sampleSeconds) * selections.length) / Math.max(1, sample.length) + sumValues(openedUnits.values());
}
