import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';

async function runEntries(repo, mutants, args = [], options = {}) {
  const plan = path.join(repo.outside, 'plan.json');
  fs.writeFileSync(plan, JSON.stringify({ mutants }));
  const { exitCode, stdout, stderr } = await repo.mutant(['run', plan, '--json', ...args], options);
  expect(stdout, stderr).not.toBe('');
  const results = JSON.parse(stdout);
  return { exitCode, results, statuses: results.mutants.map(({ status }) => status) };
}

const createEntry = (file, find, fields = {}) => ({ file, find, replace: 'broken', ...fields });

test('a budget runs the highest ranks first, lists the rest, and exits with 4', async () => {
  const words = Array.from({ length: 200 }, (_, index) => `w${index}.`);
  const repo = createRepository({ 'words.txt': `${words.join('\n')}\n` });
  const mutants = words.map((word, index) => createEntry('words.txt', word, { rank: index }));
  const args = ['--test', 'sleep 0.02; ! grep -q broken words.txt', '--jobs', '1', '--budget', '3s'];
  const { exitCode, statuses, results } = await runEntries(repo, mutants, args);
  expect(statuses.join(' ')).toMatch(/^(not-run )+(caught ?)*$/);
  expect(results.mutants[0].detail).toMatch(/budget/);
  expect(exitCode).toBe(4);
});

test('report-only passes with survivors, but not with a failed baseline or a changed tree', async () => {
  const repo = createRepository({ 'a.txt': 'one\n', '.mutantrc.json': { reportOnly: true } });
  const runWithCommand = (command) => runEntries(repo, [createEntry('a.txt', 'one')], ['--test', command]);
  const survivorRun = await runWithCommand('grep -q -e one -e broken a.txt');
  expect(survivorRun).toMatchObject({ exitCode: 0, statuses: ['survived'] });
  expect((await runWithCommand('false')).exitCode).toBe(3);
  const modifyingScript = path.join(repo.outside, 'modify.sh');
  fs.writeFileSync(modifyingScript, `echo more >> '${repo.path('a.txt')}'`);
  expect((await runWithCommand(`sh '${modifyingScript}'`)).exitCode).toBe(5);
});

test("one diff across workspaces runs each package's own suite, with its own baseline", async () => {
  const createWorkspace = (name, test) => ({
    [`packages/${name}/package.json`]: { name, scripts: { test: 'node test.js' } },
    [`packages/${name}/index.js`]: "module.exports = 'one';\n",
    [`packages/${name}/test.js`]: test,
  });
  const repo = createRepository({
    '.gitignore': 'node_modules\n',
    'package.json': { workspaces: ['packages/*'] },
    ...createWorkspace('tax', "require('node:assert').equal(require('tax'), 'one');\n"),
    ...createWorkspace('cart', "require('./index.js');\n"),
    ...createWorkspace('failing', 'process.exit(1);\n'),
  });
  fs.mkdirSync(repo.path('node_modules'));
  fs.symlinkSync('../packages/tax', repo.path('node_modules/tax'));
  expect((await repo.mutant(['init'])).exitCode).toBe(0);
  repo.commit();
  const createPackageEntry = (name) => createEntry(`packages/${name}/index.js`, 'one');

  const { exitCode, statuses, results } = await runEntries(repo, [
    createPackageEntry('tax'),
    createPackageEntry('cart'),
  ]);
  expect([exitCode, ...statuses]).toEqual([1, 'caught', 'survived']);
  expect(results.suites).toMatchObject([
    { directory: 'packages/tax', baseline: { status: 'green' } },
    { directory: 'packages/cart', baseline: { status: 'green' } },
  ]);
  const fromInside = await runEntries(repo, [createPackageEntry('failing')], [], { cwd: repo.path('packages/tax') });
  expect(fromInside).toMatchObject({ exitCode: 3, results: { suites: [{ directory: 'packages/failing' }] } });
});

test("the tests are told to skip Turbo's and Nx's caches, whatever the job sets", async () => {
  const repo = createRepository({ 'a.txt': 'one\n' });
  const isCacheEnabled = '[ "$TURBO_FORCE $NX_SKIP_NX_CACHE" != "true true" ]';
  const env = { TURBO_FORCE: 'false', NX_SKIP_NX_CACHE: 'false' };
  const { statuses } = await runEntries(
    repo,
    [createEntry('a.txt', 'one')],
    ['--test', `${isCacheEnabled} || grep one a.txt`],
    { env },
  );
  expect(statuses).toEqual(['caught']);
});
