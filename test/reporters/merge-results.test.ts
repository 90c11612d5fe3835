import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { exitCodeOf } from '../../src/core/exit-code.js';
import { statuses } from '../../src/core/results.js';
import { selectShard } from '../../src/plan/shard.js';
import { mergeResults } from '../../src/reporters/merge-results.js';
import { createMutantResult, createResults, createSuiteResult, source } from './samples.js';

const createPlanWithStatuses = (verdicts) => ({
  version: 1,
  mutants: verdicts.map((status, index) =>
    createMutantResult({
      id: `m${index}`,
      file: `f${index % 3}.js`,
      status,
      decision: status === 'skipped' ? 'skip' : 'accept',
    }),
  ),
});
const sixMutantPlan = createPlanWithStatuses(Array(6).fill('caught'));

function createShard(plan, shardName, { text = source, setup, ...fields } = {}) {
  const selected = selectShard(plan, shardName, new Map(plan.mutants.map(({ file }) => [file, text])), setup);
  return {
    label: `${shardName}.json`,
    results: createResults(selected.plan.mutants, { shard: selected.shard, ...fields }),
  };
}

test('shards are even, and merge in any order to one run', async () => {
  const verdicts = fc.array(fc.constantFrom(...statuses), { maxLength: 40, size: 'max' });
  const orders = fc.integer({ min: 1, max: 7 }).chain((count) => {
    const shardNames = Array.from({ length: count }, (_, index) => `${index + 1}/${count}`);
    return fc.shuffledSubarray(shardNames, { minLength: count });
  });
  await fc.assert(
    fc.property(verdicts, orders, (planStatuses, shardNames) => {
      const plan = createPlanWithStatuses(planStatuses);
      const shards = shardNames.map((shardName) => createShard(plan, shardName));
      const loads = shards.map((shard) => shard.results.mutants.filter(({ decision }) => decision === 'accept').length);
      expect(Math.max(...loads) - Math.min(...loads)).toBeLessThanOrEqual(1);
      expect(mergeResults(shards)).toEqual(createResults(plan.mutants));
    }),
    { seed: 3 },
  );
});

test.each(['0/4', '5/4', '1/0', '2', '1/2/3', '1/99999999999999999999'])('--shard %s is refused', (shardName) => {
  expect(() => selectShard(sixMutantPlan, shardName, new Map())).toThrow(/K from 1 to N/);
});

test('a CRLF checkout gives shards of the same run', () => {
  const crlf = createShard(sixMutantPlan, '2/2', { text: source.replaceAll('\n', '\r\n') });
  expect(mergeResults([createShard(sixMutantPlan, '1/2'), crlf]).mutants).toHaveLength(6);
});

test.each([
  ['alone', [], /Missing shard 2\/2/],
  ['repeated', [createShard(sixMutantPlan, '1/2'), createShard(sixMutantPlan, '2/2')], /1\/2 is repeated/],
  ['with another count', [createShard(sixMutantPlan, '2/3')], /of 2 shards and the other of 3/],
  ['with another plan', [createShard(createPlanWithStatuses(Array(7).fill('caught')), '2/2')], /not shards of one run/],
  ['with other code', [createShard(sixMutantPlan, '2/2', { text: 'other' })], /not shards of one run/],
  ['with another command', [createShard(sixMutantPlan, '2/2', { setup: { test: 'true' } })], /not shards of one run/],
  [
    'with another base',
    [createShard(sixMutantPlan, '2/2', { base: { ref: 'main', commit: 'abc' } })],
    /different bases/,
  ],
  ['with a whole run', [{ label: 'all.json', results: createResults([]) }], /all.json is a whole run/],
  ['with a corrupt one', [createShard(sixMutantPlan, '2/2', { mutants: [] })], /corrupt/],
])('a shard %s is refused', (_case, others, message) => {
  expect(() => mergeResults([createShard(sixMutantPlan, '1/2'), ...others])).toThrow(message);
});

test.each([
  [{ tree: { identical: false, files: 1, changed: ['a.js'] } }, 5],
  [{ suites: [createSuiteResult({ baseline: { status: 'red', seconds: 1 } })] }, 3],
  [{ problems: ['A control run failed.'] }, 4],
  [{ problems: ['A control run failed.'], reportOnly: true }, 4],
  [{ interrupted: 'SIGTERM' }, 143],
  [{ suites: [createSuiteResult({ baseline: { status: 'not-run', seconds: 0 } })] }, 0],
])('the failure of one shard applies to the merged run: %j', (fields, code) => {
  const merged = mergeResults([createShard(sixMutantPlan, '1/2'), createShard(sixMutantPlan, '2/2', fields)]);
  expect(exitCodeOf(merged)).toBe(code);
  expect(merged.suites).toHaveLength(1);
});
