import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { describeTree, findText } from '../sandbox/support.js';
import { createRepository, createScratchDirectory, projectRoot } from '../support/repo.js';
import { caught, createFeesRepo, createFeesTest, fees, runPlan, survivor } from '../support/run.js';
import { getToolchainPath } from '../support/toolchains.js';

const ignoreFile = { '.gitignore': 'node_modules\n.venv\n.pnp.*\n__pycache__\ndata\n' };
const expectedStatuses = { caught: 'caught', survivor: 'survived' };
const hasProgram = (name) => spawnSync(name, ['--version']).status === 0;

test("a mutant that deletes installed packages and linked data reaches neither the user's nor the next mutant's", async () => {
  const inside = `require('dep'); fs.readFileSync('data/file');
    if (fee(5) === 6) for (const name of ['node_modules/dep/index.js', 'data/file']) fs.rmSync(name);`;
  const repo = createFeesRepo(ignoreFile, { inside });
  repo.write({ 'node_modules/dep/index.js': '', '../data/file': 'precious' });
  fs.symlinkSync('../data', repo.path('data'));
  expect((await runPlan(repo, [caught, survivor], ['--jobs', '1'])).statuses).toEqual(expectedStatuses);
  expect([repo.read('node_modules/dep/index.js'), repo.read('data/file')]).toEqual(['', 'precious']);
});

test('installed packages have real paths inside the project root, as Turbopack and Vite require', async () => {
  const repo = createFeesRepo(ignoreFile, {
    inside: `assert(require.resolve('dep').startsWith(process.cwd() + '/'));`,
  });
  repo.write({ 'node_modules/dep/index.js': '' });
  expect((await runPlan(repo, [caught, survivor])).statuses).toEqual(expectedStatuses);
});

test('a mutant in a pnpm file: dependency reaches its installed copy', async () => {
  const repo = createRepository({
    ...ignoreFile,
    'package.json': { scripts: { test: 'node --test fees.test.js' }, dependencies: { fees: 'file:packages/fees' } },
    'packages/fees/package.json': { name: 'fees', version: '1.0.0', main: 'fees.js' },
    'packages/fees/fees.js': fees,
    'fees.test.js': createFeesTest().replace('./fees.js', 'fees'),
  });
  const flags = [
    '--offline',
    '--silent',
    '--store-dir',
    `${repo.outside}/store`,
    '--package-import-method',
    'hardlink',
  ];
  execFileSync(`${getToolchainPath('main')}/.bin/pnpm`, ['install', ...flags], { cwd: repo.root, env: repo.env });
  repo.commit();
  const mutants = [caught, survivor].map((mutant) => ({ ...mutant, file: 'packages/fees/fees.js' }));
  expect((await runPlan(repo, mutants, ['--test', 'node fees.test.js'])).statuses).toEqual(expectedStatuses);
  expect(repo.read('node_modules/fees/fees.js')).toBe(fees);
});

test("the relative paths of a Plug'n'Play manifest resolve", async () => {
  const inside = `fs.appendFileSync(require('./.pnp.data.json')[0].packageLocation.replace(/zip.*/, 'zip'), 'x');`;
  const repo = createFeesRepo(ignoreFile, { inside });
  repo.write({
    '.pnp.data.json': [{ packageLocation: '../cache/dep.zip/node_modules/dep/' }],
    '../cache/dep.zip': 'zip',
  });
  expect((await runPlan(repo, [caught, survivor])).statuses).toEqual(expectedStatuses);
  expect(repo.read('../cache/dep.zip')).toBe('zip');
});

test.skipIf(!hasProgram('python3'))(
  'an editable install sees the mutant, and its environment stays unchanged',
  async () => {
    const repo = createRepository({ ...ignoreFile, 'src/fees.py': 'def fee():\n    return 5\n' });
    execFileSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: repo.root });
    const [sitePackages] = fs.globSync('.venv/lib/python*/site-packages', { cwd: repo.root });
    const script = "import sys, fees\nopen(sys.prefix + '/installed', 'w')\nassert fees.fee() == 5\n";
    repo.write({ [`${sitePackages}/fees.pth`]: repo.path('src') });
    fs.writeFileSync(repo.path('.venv/bin/check'), `#!${repo.path('.venv/bin/python')}\n${script}`, { mode: 0o755 });
    const userFiles = describeTree(repo.path('.venv'));
    const run = await runPlan(repo, [{ ...caught, file: 'src/fees.py' }], ['--test', '.venv/bin/check']);
    expect(run.statuses).toEqual({ caught: 'caught' });
    expect(describeTree(repo.path('.venv'))).toEqual(userFiles);
  },
);

test("tests write neither into the user's TMPDIR nor into an external cargo target directory", async () => {
  const inside = `for (const directory of [require('os').tmpdir(), process.env.CARGO_TARGET_DIR]) {
    fs.mkdirSync(directory, { recursive: true });
    fs.writeFileSync(directory + '/output', ['TEST', 'OUTPUT'].join('_'));
  }`;
  const repo = createFeesRepo({}, { inside });
  const env = { TMPDIR: createScratchDirectory(), CARGO_TARGET_DIR: createScratchDirectory() };
  expect((await runPlan(repo, [caught, survivor], [], { env })).statuses).toEqual(expectedStatuses);
  expect([repo.outside, ...Object.values(env)].flatMap((directory) => findText(directory, 'TEST_OUTPUT'))).toEqual([]);
});

test("Vite accepts the user's dependency cache", async () => {
  const repo = createFeesRepo({
    ...ignoreFile,
    'optimize.mjs': `import { optimizeDeps, resolveConfig } from 'vite';
      import fs from 'node:fs';
      const readMetadata = () => fs.readFileSync('node_modules/.vite/deps/_metadata.json', 'utf8');
      const cached = process.argv[2] && readMetadata();
      await optimizeDeps(await resolveConfig({ optimizeDeps: { include: ['dep'] }, plugins: cached ? [{ name: 'diff-mutant' }] : [] }, 'serve'));
      if (cached && cached !== readMetadata()) throw new Error('Vite rejected the cache');`,
  });
  repo.write({ 'node_modules/dep/package.json': { name: 'dep' }, 'node_modules/dep/index.js': 'exports.a = 1;' });
  fs.symlinkSync(path.join(projectRoot, 'node_modules/vite'), repo.path('node_modules/vite'));
  execFileSync(process.execPath, ['optimize.mjs'], { cwd: repo.root, env: repo.env, stdio: 'pipe' });
  const run = await runPlan(repo, [caught], ['--test', 'node optimize.mjs check && node fees.test.js']);
  expect(run.statuses).toEqual({ caught: 'caught' });
});

test('a second run uses the same sandbox with a reinstalled package, and `mutant clean` removes it', async () => {
  const inside = `fs.appendFileSync(process.env.OUTSIDE + '/roots', process.cwd() + '\\n');
    if (require('dep')) assert.equal(fee(101), 0);`;
  const repo = createFeesRepo(ignoreFile, { inside });
  for (const [source, status] of [
    ['module.exports = 0', 'survived'],
    ['module.exports = 1', 'caught'],
  ]) {
    repo.write({ 'node_modules/dep/index.js': source });
    expect((await runPlan(repo, [survivor])).statuses).toEqual({ survivor: status });
  }
  expect(new Set(repo.read('../roots').trim().split('\n')).size).toBe(1);
  expect((await repo.mutant(['clean'])).stdout).toMatch(
    /^Removed 1 sandbox, the cache and the logs of 2 runs, freeing [\d.]+ k?B\.$/,
  );
  expect(Object.keys(describeTree(repo.env.MUTANT_HOME))).toEqual(['cache', 'runs', 'sandboxes']);
  expect(await repo.mutant(['clean'])).toMatchObject({ exitCode: 0, stdout: 'Nothing to remove.' });
});
