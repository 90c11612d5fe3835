import fs from 'node:fs';
import { expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { runPlan } from '../support/run.js';

const build = 'mkdir -p dist && cp index.js dist/';
const createTest = (assertion) => `require('node:test')('works', () => require('node:assert').ok(${assertion}));\n`;

/** `cart` depends on `tax`, and both are imported through their build output, which does not exist yet. */
function createMonorepo() {
  const repo = createRepository({
    '.gitignore': 'node_modules\ndist\n',
    'package.json': { private: true, workspaces: ['packages/*'] },
    'packages/tax/package.json': { name: 'tax', main: 'dist/index.js', scripts: { build, test: 'node --test' } },
    'packages/tax/index.js': 'exports.rate = () => 20;\nexports.floor = () => 1;\nexports.unused = () => 2;\n',
    'packages/tax/index.test.js': createTest("require('./index.js').rate() === 20"),
    'packages/cart/package.json': { name: 'cart', dependencies: { tax: '*' }, scripts: { test: 'node --test' } },
    'packages/cart/index.js': "exports.total = () => 10 + require('tax').floor();\n",
    'packages/cart/index.test.js': createTest("require('./index.js').total() === 11"),
    'packages/tools/package.json': { name: 'tools' },
    'packages/tools/index.js': 'exports.width = () => 80;\n',
  });
  fs.mkdirSync(repo.path('node_modules'));
  fs.symlinkSync('../packages/tax', repo.path('node_modules/tax'));
  return repo;
}

const createMutant = (id, name, find) => ({
  id,
  file: `packages/${name}/index.js`,
  find,
  replace: `=> 0 *${find.slice(2)}`,
});

test("a mutant meets its own package's tests, then its dependents' through the build", async () => {
  const repo = createMonorepo();
  const mutants = [
    createMutant('own', 'tax', '=> 20'),
    createMutant('dependent', 'tax', '=> 1'),
    createMutant('untested', 'tax', '=> 2;'),
    createMutant('uncovered', 'tools', '=> 80'),
  ];
  const { statuses, byId } = await runPlan(repo, mutants);
  expect(statuses).toEqual({ own: 'caught', dependent: 'caught', untested: 'survived', uncovered: 'not-run' });
  expect(byId.untested.suites).toEqual([
    expect.stringContaining('packages/tax'),
    expect.stringContaining('packages/cart'),
  ]);
  expect(byId.uncovered.detail).toContain('No test suite covers packages/tools/index.js');
  expect(fs.existsSync(repo.path('packages/tax/dist'))).toBe(false);
});

test('output that no mutant affects is built once, and the suite keeps its fast engine', async () => {
  const { statuses, results } = await runPlan(createMonorepo(), [createMutant('total', 'cart', '=> 10')]);
  expect(statuses).toEqual({ total: 'caught' });
  expect(results.suites).toMatchObject([{ command: 'npm test', directory: 'packages/cart', engine: 'node:test' }]);
});
