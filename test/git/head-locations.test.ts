import { expect, test } from 'vitest';
import { getFormerLine } from '../../src/git/head-locations.js';

// The merge added lines 1 to 20, and replaced two of the head's lines with line 31.
const ranges = [
  { start: 0, end: 20, lines: [] },
  { start: 30, end: 31, lines: ['a', 'b'] },
];

test.each([
  [5, 1],
  [21, 1],
  [30, 10],
  [31, 11],
  [32, 13],
])("line %i of the merge is line %i of the pull request's head", (line, expected) => {
  expect(getFormerLine(line, ranges)).toBe(expected);
});
