import { expect, test } from 'vitest';
import { exitCodeOf } from '../../src/core/exit-code.js';
import { createResultsWithStatuses } from '../reporters/samples.js';

test.each([
  [['invalid', 'invalid'], 4],
  [['invalid', 'skipped'], 4],
  [['invalid', 'caught'], 0],
  [['invalid', 'timeout'], 0],
  [['invalid', 'survived'], 1],
  [['skipped'], 0],
  [[], 0],
])('the statuses %j exit with %i', (statuses, expected) => {
  expect(exitCodeOf(createResultsWithStatuses(statuses))).toBe(expected);
  expect(exitCodeOf(createResultsWithStatuses(statuses, { reportOnly: true }))).toBe(0);
});

test('shard 1/1 is a whole run', () => {
  const shard = { index: 1, count: 1, plan: 'f', positions: [0], total: 1 };
  expect(exitCodeOf(createResultsWithStatuses(['invalid'], { shard }))).toBe(4);
});
