import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { caught, createFeesRepo, createFeesTest, fees, runCountExpression, runPlan, survivor } from '../support/run.js';

describe('a command without a structured reporter', () => {
  // Stands for a runner that compiles before it tests, and whose messages no pattern knows.
  const createRunner = (afterTests = '') => `grep -q 'return "' fees.js && { echo 'incompatible types'; exit 1; }
node -e "process.exit(require('./fees.js').fee(5) - 5)" || { echo '  1 test failed'; exit 1; }
echo '  1 test passed'
${afterTests}`;

  test('a failure before any test has run is invalid, and a run with nothing else is inconclusive', async () => {
    const repo = createFeesRepo({ 'runner.sh': createRunner() });
    const typeError = { ...caught, id: 'typeError', replace: 'return "5"' };
    const run = await runPlan(repo, [caught, typeError], ['--test', 'sh runner.sh']);
    expect(run.statuses).toEqual({ caught: 'caught', typeError: 'invalid' });
    expect((await runPlan(repo, [typeError], ['--test', 'sh runner.sh'])).exitCode).toBe(4);
  });

  test('a missed coverage threshold is no catch', async () => {
    const threshold =
      "! grep -q 101 fees.js || { echo 'ERROR: Coverage for lines (80%) does not meet global threshold (100%)'; exit 1; }";
    const run = await runPlan(
      createFeesRepo({ 'runner.sh': createRunner(threshold) }),
      [survivor],
      ['--test', 'sh runner.sh'],
    );
    expect(run.statuses).toEqual({ survivor: 'survived' });
  });

  test.each(['auto', 'plain'])(
    "an error that quotes a compiler's message is a catch, with --engine %s",
    async (engine) => {
      const repo = createFeesRepo({
        'check.js': "if (require('./fees.js').fee(5) !== 5) throw new Error('a.ts(1,1): error TS2322: no');",
      });
      const run = await runPlan(repo, [caught], ['--test', 'node check.js', '--engine', engine]);
      expect(run.statuses).toEqual({ caught: 'caught' });
    },
  );
});

describe('a linter in `pretest`', () => {
  const createRepo = (files) => {
    const scripts = { pretest: 'eslint .', test: 'node --test fees.test.js' };
    const repo = createFeesRepo({ '.gitignore': 'node_modules\n', 'package.json': { scripts }, ...files });
    repo.write({ 'node_modules/.bin/eslint': '#!/bin/sh\n! grep -q 101 fees.js\n' });
    fs.chmodSync(repo.path('node_modules/.bin/eslint'), 0o755);
    return repo;
  };

  test('makes a mutant that it rejects invalid', async () => {
    const run = await runPlan(createRepo(), [caught, survivor]);
    expect([run.results.suites[0].engine, run.statuses]).toEqual([
      'node:test',
      { caught: 'caught', survivor: 'invalid' },
    ]);
  });

  test('hides no survivor if the package manager does not run it', async () => {
    const run = await runPlan(createRepo({ '.npmrc': 'ignore-scripts=true\n' }), [survivor]);
    expect(run.statuses).toEqual({ survivor: 'survived' });
  });
});

test('a catch needs three failures and a control, and a suite that rejects the hooks is not taken as flaky', async () => {
  const repo = createFeesRepo({
    'check.js': `const fs = require('fs'); ${runCountExpression}; require('assert').equal(require('./fees.js').fee(5), 5);`,
  });
  const command = `node --permission --allow-fs-read=. --allow-fs-read=${repo.outside}/runs --allow-fs-write=${repo.outside}/runs check.js`;
  const run = await runPlan(repo, [caught], ['--test', command]);
  expect([run.statuses, run.results.flakyTests]).toEqual([{ caught: 'caught' }, []]);
  expect(fs.statSync(`${repo.outside}/runs`).size).toBe(5);
});

test('a test that fails at random is not caught through forks that share their random state', async () => {
  // The mutant only draws one more number, which shifts the sequence that the test sees.
  const repo = createRepository({
    'draw.js': `exports.draw = () => {\n${Array.from({ length: 12 }, (_, index) => `  if (${index} > 99) Math.random();\n`).join('')}};\n`,
    'draw.test.js': `Math.random();
      require('node:test')('draws', () => { require('./draw.js').draw(); if (Math.random() < 0.1 && !process.__mutant__.getAgent().settings.baseline) throw new Error('by chance'); });`,
  });
  const plan = Array.from({ length: 12 }, (_, index) => ({
    file: 'draw.js',
    find: `(${index} > 99)`,
    replace: '(true)',
  }));
  const { results } = await runPlan(repo, plan, ['--test', 'node --test draw.test.js', '--confirm', '5']);
  expect(results.mutants.filter(({ status }) => status === 'caught')).toEqual([]);
  expect(results.mutants.map(({ verifiedBy }) => verifiedBy)).toContain('checkpoint');
});

test("a failing baseline's output reaches the terminal and the private log, but not the results", async () => {
  const run = await runPlan(createFeesRepo({}, { inside: 'throw new Error(process.env.TOKEN);' }), [caught], [], {
    env: { TOKEN: 'hunter2' },
  });
  expect([run.exitCode, run.stderr]).toEqual([3, expect.stringContaining('hunter2')]);
  expect(JSON.stringify(run.results)).not.toContain('hunter2');
  expect(fs.readFileSync(run.results.suites[0].baseline.log, 'utf8')).toContain('hunter2');
});

test('a mutant that edits two files runs with both edits', async () => {
  const repo = createFeesRepo({
    'rates.js': 'exports.rate = 5;\n',
    'fees.js': fees.replace('return 5', "return require('./rates.js').rate"),
  });
  const rename = { file: 'fees.js', find: ').rate', replace: ').amount' };
  const run = await runPlan(repo, [
    { id: 'one', ...rename },
    { id: 'both', ...rename, edits: [{ file: 'rates.js', find: 'exports.rate', replace: 'exports.amount' }] },
  ]);
  expect(run.statuses).toEqual({ one: 'caught', both: 'survived' });
});

test('mutants in files that no test loads cost no process', async () => {
  const unloadedFiles = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`unused${index}.js`, fees]));
  const repo = createFeesRepo({ ...unloadedFiles, 'fees.test.js': createFeesTest({ before: runCountExpression }) });
  const run = await runPlan(
    repo,
    Object.keys(unloadedFiles).map((file) => ({ ...caught, id: file, file })),
  );
  expect(new Set(run.results.mutants.map(({ status, verifiedBy }) => `${status} ${verifiedBy}`))).toEqual(
    new Set(['survived coverage']),
  );
  expect(fs.statSync(`${repo.outside}/runs`).size).toBe(1);
});

test('no run sees what another added to a built-in prototype', async () => {
  const repo = createFeesRepo(
    {
      'polyfill.js':
        "let count = 0;\nif (!('next' in Date.prototype)) Date.prototype.next = () => ++count;\nexports.limit = 1;\n",
    },
    { before: "require('./polyfill.js');", inside: 'assert.equal(new Date().next(), 1);' },
  );
  const run = await runPlan(repo, [
    { id: 'step', file: 'polyfill.js', find: '++count', replace: 'count++' },
    { id: 'limit', file: 'polyfill.js', find: '= 1', replace: '= 2' },
  ]);
  expect(run.statuses).toEqual({ step: 'caught', limit: 'survived' });
});
