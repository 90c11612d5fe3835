import { expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { caught, createFeesRepo, createFeesTest, fees, runPlan, survivor } from '../support/run.js';

test('try runs one mutant in a dirty tree, and exits by its verdict', async () => {
  const repo = createFeesRepo();
  repo.write({ 'notes.txt': 'untracked' });
  const tryMutant = ({ file, find, replace }) =>
    repo.mutant(['try', file, '--find', find, '--replace', replace, '--brief']);
  expect((await tryMutant(caught)).exitCode).toBe(0);
  const { exitCode, stdout } = await tryMutant(survivor);
  expect([exitCode, stdout]).toEqual([
    1,
    expect.stringMatching(/^fees\.js:2 \[\w+\] survived: total > 100 → total > 101/),
  ]);
});

test('ignore records a known gap, which no longer fails the run', async () => {
  const base = { 'package.json': { scripts: { test: 'node --test' } }, 'fees.js': fees.replace(/.*100.*\n/, '') };
  const repo = createRepository(base, { 'fees.js': fees, 'fees.test.js': createFeesTest() });
  const first = JSON.parse((await repo.mutant(['--accept-all', '--brief', '--json', '--no-examples'])).stdout);
  expect(first).toMatchObject({
    exitCode: 1,
    mutants: [{ status: 'survived', replace: expect.stringContaining('>=') }],
  });
  expect((await repo.mutant(['ignore', first.mutants[0].id, '--reason', 'totals are never round'])).exitCode).toBe(0);
  const second = await repo.mutant(['--accept-all']);
  expect([second.exitCode, second.stdout]).toEqual([0, expect.stringContaining('totals are never round')]);
});

test('--fail-under compares the share of detected mutants', async () => {
  const repo = createFeesRepo();
  const getExitCode = async (percent) =>
    (await runPlan(repo, [caught, survivor], ['--fail-under', percent, '--no-examples'])).exitCode;
  expect([await getExitCode('50'), await getExitCode('51')]).toEqual([0, 1]);
});

test('a refusal under --json has a stable code', async () => {
  const repo = createFeesRepo();
  repo.write({ 'fees.js': `${fees}\n` });
  const { exitCode, results } = await runPlan(repo, [caught]);
  expect([exitCode, results]).toEqual([
    2,
    { error: { code: 'dirty-tree', message: expect.stringContaining('--allow-dirty') } },
  ]);
});
