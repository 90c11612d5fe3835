import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { caught, createFeesRepo, runPlan, survivor } from '../support/run.js';

const inputs = ['test', 'fixture', 'package', 'variable', 'config', 'source', 'directory', 'added'];
const mutants = inputs.map((name) => ({
  id: name,
  file: 'limits.js',
  find: `${name}: (n) => n > 10`,
  replace: `${name}: (n) => n >= 10`,
}));
const createTest = (name, expression) => `const fs = require('node:fs');
require('node:test')('${name}', () => require('node:assert').equal(require('../limits.js').${name}(${expression}), false));
`;

/** Each input gives one test its argument. The test catches its mutant only if that is 10. */
const writers = {
  test: (value) => ({ 'test/a.test.js': createTest('test', value) }),
  fixture: (value) => ({ 'test/value.md': String(value) }),
  package: (value) => ({ 'node_modules/limit/index.js': `module.exports = ${value};` }),
  variable: () => ({}),
  config: (value) => ({ 'package.json': { scripts: { test: 'node --test test/*.test.js' }, limit: value } }),
  source: (value) => ({ 'helper.js': `module.exports = ${value};` }),
  directory: (value) => ({ 'test/cases/extra.md': value === 10 ? '' : null }),
  added: (value) => ({ 'test/added.test.js': value === 10 ? createTest('added', 10) : null }),
};

function createProject() {
  const expressions = {
    fixture: "Number(fs.readFileSync('test/value.md', 'utf8'))",
    package: "require('limit')",
    variable: "Number(process.env[['LIM', 'IT'].join('')])",
    directory: "9 + fs.readdirSync('test/cases').length - 1",
  };
  return createRepository({
    '.gitignore': 'node_modules\n',
    'limits.js': `module.exports = {\n${inputs.map((name) => `  ${name}: (n) => n > 10,\n`).join('')}};\n`,
    'test/cases/first.md': '',
    'test/b.test.js': Object.entries(expressions)
      .map(([name, expression]) => `{${createTest(name, expression)}}`)
      .join(''),
    'test/c.test.js': `{${createTest('config', "require('../package.json').limit")}}{${createTest('source', "require('../helper.js')")}}`,
    ...Object.assign({}, ...inputs.map((name) => writers[name](10))),
  });
}

const changeCount = Number(process.env.CACHE_CHANGES ?? inputs.length);

test(`no verdict is stale after any of ${changeCount} seeded changes`, {
  timeout: 120_000 + changeCount * 10_000,
}, async () => {
  const repo = createProject();
  const values = Object.fromEntries(inputs.map((name) => [name, 10]));
  let state = 20_270_107;
  for (let step = -1; step < changeCount; step++) {
    state = (state * 48_271) % 2_147_483_647;
    const name = inputs[step < inputs.length ? step : state % inputs.length];
    if (name) {
      values[name] = values[name] === 10 ? 9 : 10;
      repo.write(writers[name](values[name]));
    }
    const options = { env: { LIMIT: String(values.variable) } };
    const { statuses, stderr } = await runPlan(repo, mutants, ['--allow-dirty'], options);
    const expected = Object.fromEntries(inputs.map((input) => [input, values[input] === 10 ? 'caught' : 'survived']));
    expect(statuses, `step ${step}, ${name}: ${stderr}`).toEqual(expected);
    if (step === changeCount - 1)
      expect((await runPlan(repo, mutants, ['--allow-dirty', '--no-cache'], options)).statuses).toEqual(expected);
  }
});

test('an unchanged project reuses every run, also from another path, and a corrupt cache is discarded', async () => {
  const repo = createFeesRepo();
  const listReused = ({ results }) => results.mutants.map(({ reused }) => reused);
  const first = await runPlan(repo, [caught, survivor], ['--examples']);
  expect(listReused(first)).toEqual([undefined, undefined]);

  const root = path.join(repo.outside, 'clone');
  repo.git('clone', '-q', '.', root);
  const second = await runPlan(repo, [{ ...caught, id: 'renamed' }, survivor], ['--examples'], { cwd: root });
  expect(listReused(second)).toEqual([true, true]);
  expect(second.byId.survivor.example).toEqual(first.byId.survivor.example);
  expect(second.stderr).not.toContain('Searching');

  const cacheDirectory = path.join(repo.env.MUTANT_HOME, 'cache');
  expect(fs.statSync(cacheDirectory).mode & 0o077).toBe(0);
  for (const file of fs.globSync('*/*', { cwd: cacheDirectory })) fs.truncateSync(path.join(cacheDirectory, file), 20);
  const third = await runPlan(repo, [caught, survivor]);
  expect([third.statuses, listReused(third)]).toEqual([first.statuses, [undefined, undefined]]);
});

test('a test that is added to one file leaves the runs of the other files valid', async () => {
  const repo = createProject();
  const options = { env: { LIMIT: '10' } };
  await runPlan(repo, mutants, [], options);
  repo.write({ 'test/a.test.js': `${repo.read('test/a.test.js')}require('node:test')('more', () => {});\n` });
  const { results } = await runPlan(repo, mutants, ['--allow-dirty'], options);
  expect(results.mutants.filter(({ reused }) => reused).map(({ id }) => id)).toEqual(['config', 'source', 'added']);
});

test('a run that is not traced is reused only under --cache', async () => {
  const repo = createFeesRepo({ 'check.sh': '. "$OUTSIDE/assertion"\n' });
  const runCheck = async (assertion, flags = []) => {
    fs.writeFileSync(path.join(repo.outside, 'assertion'), assertion);
    return (await runPlan(repo, [caught], ['--test', 'sh check.sh', '--check', 'true', ...flags])).byId.caught;
  };
  expect((await runCheck("grep -q 'return 5' fees.js")).status).toBe('caught');
  expect((await runCheck('grep -q exports fees.js')).status).toBe('survived');
  await runCheck('grep -q exports fees.js', ['--cache']);
  expect(await runCheck('grep -q exports fees.js', ['--cache'])).toMatchObject({ status: 'survived', reused: true });
});

test('a check runs again although the traced tests are reused', async () => {
  const repo = createFeesRepo();
  const flags = ['--check', 'test ! -e "$OUTSIDE/broken"'];
  expect((await runPlan(repo, [caught], flags)).exitCode).toBe(0);
  fs.writeFileSync(path.join(repo.outside, 'broken'), '');
  expect((await runPlan(repo, [caught], flags)).exitCode).toBe(3);
});
