import { expect, test } from 'vitest';
import { exitCodeOf } from '../../src/core/exit-code.js';
import { renderAnnotations } from '../../src/reporters/formats/github.js';
import { renderJunit } from '../../src/reporters/formats/junit.js';
import { renderMarkdown } from '../../src/reporters/formats/markdown.js';
import { createSarifLog } from '../../src/reporters/formats/sarif.js';
import { renderText } from '../../src/reporters/formats/text.js';
import { mergeResults } from '../../src/reporters/merge-results.js';
import { createResultsWithStatuses } from './samples.js';

test('each report says that a run with only invalid mutants is inconclusive', () => {
  const run = createResultsWithStatuses(['invalid']);
  const sarif = createSarifLog(run);
  const reports = [renderText(run, { color: false }), renderMarkdown(run), renderJunit(run), renderAnnotations(run)];
  for (const report of [...reports, JSON.stringify(sarif)])
    expect(report).toContain('Inconclusive: no mutant was caught');
  expect(renderJunit(run)).toContain('errors="1"');
  expect(sarif.runs[0].invocations[0].executionSuccessful).toBe(false);
});

test.each([
  ['caught', 0],
  ['invalid', 4],
])('a shard with only invalid mutants passes; merged with a %s mutant it exits with %i', (otherStatus, expected) => {
  const shards = ['invalid', otherStatus].map((status, index) => ({
    label: `shard-${index}`,
    results: createResultsWithStatuses([status], {
      shard: { index: index + 1, count: 2, plan: 'f', positions: [index], total: 2 },
    }),
  }));
  expect(exitCodeOf(shards[0].results)).toBe(0);
  expect(renderJunit(shards[0].results)).toContain('errors="0"');
  expect(exitCodeOf(mergeResults(shards))).toBe(expected);
});
