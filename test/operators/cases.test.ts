import fs from 'node:fs';
import path from 'node:path';
import { generateExampleMutants } from 'diff-mutant/operator';
import { describe, expect, test } from 'vitest';
import { builtInOperators } from '../../operators/index.js';
import { findSyntaxError } from '../../src/api/language-services.js';

// Edge cases that are too many for the catalogue. Each has a title, the code before and after, optional settings, and
// every mutant of every operator: one line with its operator, rank and claim, and one with its code. The setting
// `operator` runs one operator alone, as `--operator` does, to show a mutant that another supersedes.
const casesDirectory = path.join(import.meta.dirname, 'cases');
const casePattern = /^(?<title>.+)\n(?:before (?<before>.+)\n)?after {2}(?<after>.+)(?:\nwith {3}(?<settings>.+))?$/;

describe.each(fs.readdirSync(casesDirectory))('%s', (file) => {
  const blocks = fs.readFileSync(path.join(casesDirectory, file), 'utf8').trim().split('\n\n');
  for (const block of blocks) {
    const [head, ...expected] = block.split('\nmutant ');
    const { title, before, after, settings = '{}' } = casePattern.exec(head).groups;
    test(title, () => {
      const { operator: only, ...rest } = JSON.parse(settings);
      const operators = builtInOperators.filter(({ id }) => !only || id === only);
      const mutants = generateExampleMutants(operators, { before, after, ...rest });
      const actual = mutants.map(
        ({ operator, rank, claim, text }) =>
          `${operator} ${rank}: ${claim}\n       ${text.replace(/\s+/g, ' ').trim()}`,
      );
      expect(actual).toEqual(expected);
      for (const { file, text } of mutants) expect(findSyntaxError(file, text)).toBeUndefined();
    });
  }
});

test.each([
  [100, true],
  [150, false],
])('a change in %i statements is reverted as a whole: %s', (count, expected) => {
  const calls = (value) => Array.from({ length: count }, (_, index) => `f${index}(${value});`).join('\n');
  const mutants = generateExampleMutants(builtInOperators, { before: calls(1), after: calls(2) });
  expect(mutants.some(({ claim }) => claim.includes('All changes in this file'))).toBe(expected);
});

test.each([
  ['a()\n', 'a()\nb()\n', '`b()` removed'],
  ['a()\nb()\n', 'a()\n', 'Deleted code restored: `b()`'],
  ['a()\nb()\nc()\n', 'a()\n# one\n# two\nc()\n', 'Deleted code restored: `b()`'],
  ['a()\n', 'b(\n  1)\n', '`b( 1)` reverted to `a()`'],
])('the claim for a hunk from %j to %j', (before, after, claim) => {
  const mutants = generateExampleMutants(builtInOperators, { file: 'a.rb', before, after });
  expect(mutants.map((mutant) => mutant.claim)).toEqual([claim]);
});

test('an element that grows to the size of its parent is not matched with that parent', () => {
  const createApp = (count) => {
    const routes = Array.from({ length: count }, (_, index) => `<Route path="/${index}" element={<Page${index} />} />`);
    return `app = <Router><Routes>${routes.join('')}</Routes></Router>;`;
  };
  const mutants = generateExampleMutants(builtInOperators, { before: createApp(20), after: createApp(21) });
  expect(mutants.filter(({ claim }) => claim.includes('Router'))).toEqual([]);
});

test.each([
  [6, true],
  [7, false],
])('%i calls in reverse order are moves, not a sort: %s', (count, expected) => {
  const calls = Array.from({ length: count }, (_, index) => `step${index}();`);
  const [before, after] = [calls, calls.toReversed()].map((body) => `function f() { ${body.join(' ')} }`);
  expect(generateExampleMutants(builtInOperators, { before, after }).length > 0).toBe(expected);
});
