import { expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { runPlan } from '../support/run.js';

test('in place, a memoised value, a spawned command and the source text all see the mutant', async () => {
  const repo = createRepository({
    'lib.js': "let memo;\nexports.slug = () => (memo ??= 'a-b');\nexports.word = () => 'ready';\n// policy: strict\n",
    'cli.js': "console.log(require('./lib.js').word());\n",
    'check.js': `const assert = require('assert'), early = require('./lib.js').slug();
      assert.equal(require('./lib.js').slug(), early);
      assert.match(require('fs').readFileSync('lib.js', 'utf8'), /strict/);
      assert.match(require('child_process').execFileSync(process.execPath, ['cli.js']).toString(), /ready/);`,
  });
  const mutants = ['a-b', 'ready', 'strict'].map((find) => ({ id: find, file: 'lib.js', find, replace: 'x' }));
  const run = await runPlan(repo, mutants, ['--in-place', '--test', 'node check.js']);
  expect(run.statuses).toEqual({ 'a-b': 'survived', ready: 'caught', strict: 'caught' });
  expect(run.results.tree.identical).toBe(true);
});
