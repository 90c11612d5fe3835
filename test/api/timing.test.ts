import { expect, test } from 'vitest';
import { createTimeLeftEstimator } from '../../src/api/timing.js';

test('the start-up time does not count towards the time left, and the first verdicts give no estimate', () => {
  const estimateSecondsLeft = createTimeLeftEstimator();
  // The first verdict comes after a minute, and then one every two seconds.
  const estimates = Array.from({ length: 100 }, (_, index) => estimateSecondsLeft(index + 1, 100, 60 + 2 * index));
  expect(estimates).toEqual(estimates.map((_, index) => (index < 9 ? undefined : 2 * (99 - index))));
});
