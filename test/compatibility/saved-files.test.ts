// The files in 0.3.0/ were written by that release; only their log paths were replaced. Never edit them.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../src/api/project.js';
import { formatPlan, normalizePlan, parsePlan } from '../../src/plan/file.js';
import { createRepository } from '../support/repo.js';

const getFixturePath = (name) => path.join(import.meta.dirname, '0.3.0', name);
const readFixture = (name) => fs.readFileSync(getFixturePath(name), 'utf8');

/** The branch on which the fixtures were written. */
const createRepo = () =>
  createRepository(
    { 'fee.js': 'exports.fee = (total, rate = 1) => {\n  return total * rate;\n};\n' },
    JSON.parse(readFixture('results.json')).sources,
  );

test.each(['plan.json', 'known-gaps.json'])('%s is written back byte for byte', (name) => {
  expect(formatPlan(parsePlan(readFixture(name), name))).toBe(readFixture(name));
});

test('the same branch gives the same ids and edits, and the known gap still applies', async () => {
  const repo = createRepo();
  const proposeMutants = async () => JSON.parse((await repo.mutant(['plan', '--json'])).stdout).mutants;
  const readEdits = (name) =>
    JSON.parse(readFixture(name)).mutants.map(({ id, find, replace }) =>
      expect.objectContaining({ id, find, replace }),
    );
  expect(await proposeMutants()).toEqual(expect.arrayContaining(readEdits('plan.json')));
  repo.commit({ '.mutant-gaps.json': readFixture('known-gaps.json') });
  const gaps = (await proposeMutants()).filter(({ decision }) => decision === 'known-gap');
  expect(gaps).toEqual(readEdits('known-gaps.json'));
});

test('a hand-written entry keeps its generated id', () => {
  const [{ id, file, find, replace, edits }] = JSON.parse(readFixture('red-baseline-results.json')).mutants;
  expect(normalizePlan({ mutants: [{ file, find, replace, edits }] }).mutants[0].id).toBe(id);
});

test('the config parses without loss', async () => {
  const repo = createRepository({ '.mutantrc.json': readFixture('config.json'), 'packages/cart/index.js': '' });
  expect((await openProject(repo.root, {})).config).toMatchObject(JSON.parse(readFixture('config.json')));
});

test.each([
  ['results.json', 1, '+ exports.fee = (total, rate = 1) => {'],
  ['red-baseline-results.json', 3, '│ the fixture suite failed'],
])('%s parses without loss and exits with %i', async (name, expectedExitCode, expectedText) => {
  const repo = createRepository({});
  const json = await repo.mutant(['report', getFixturePath(name), '--json']);
  expect(JSON.parse(json.stdout)).toEqual(JSON.parse(readFixture(name)));
  const text = await repo.mutant(['report', getFixturePath(name)]);
  expect(text.exitCode).toBe(expectedExitCode);
  expect(text.stdout.replace(/ +/g, ' ')).toContain(expectedText);
});
