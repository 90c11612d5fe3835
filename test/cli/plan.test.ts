import fs from 'node:fs';
import { expect, test } from 'vitest';
import { toCrlf } from '../plan/support.js';
import { createRepository } from '../support/repo.js';

const before = 'export function fee(total) {\n  return rate(total);\n}\n';
const after = 'export function fee(total) {\n  if (total < 0) throw new Error();\n  return rate(total, true);\n}\n';

test('a plan is listed, written, edited by hand and planned again after a rebase onto CRLF', async () => {
  const repo = createRepository({ 'fees.js': before }, { 'fees.js': after });
  const listing = await repo.mutant(['plan']);
  expect(listing.stdout).toMatch(/fees\.js\n +2 +The guard .*\n +total < 0 → .*\n +invert-guard [0-9a-f]{8}\n/);

  await repo.mutant(['plan', '--out', 'plan.json']);
  const { mutants } = JSON.parse(repo.read('plan.json'));
  mutants[0].decision = 'skip';
  mutants[1].replace = 'total === 7';
  repo.write({ 'plan.json': { mutants: [...mutants, { file: 'gone.py', find: 'a', replace: 'b' }] } });
  repo.write({ 'fees.js': toCrlf(`// moved\n${after}`) });

  const secondRun = await repo.mutant(['plan', '--out', 'plan.json', '--json']);
  expect(JSON.parse(secondRun.stdout)).toMatchObject({ ...JSON.parse(repo.read('plan.json')), base: { ref: 'main' } });
  expect(JSON.parse(secondRun.stdout).mutants).toMatchObject([
    ...mutants.map(({ id, decision, replace, line }) => ({ id, decision, replace, line: line + 1 })),
    { file: 'gone.py' },
  ]);
  expect(secondRun.stderr).toMatch(/gone\.py[\s\S]*stale: Its file no longer exists/);
});

test('--out does not overwrite a file that is not a plan', async () => {
  const repo = createRepository({ 'fees.js': before }, { 'fees.js': after });
  const { exitCode, stderr } = await repo.mutant(['plan', '--out', 'fees.js']);
  expect([exitCode, fs.readFileSync(repo.path('fees.js'), 'utf8')]).toEqual([2, after]);
  expect(stderr).toContain('not a valid plan');
});
