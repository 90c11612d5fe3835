import { once } from 'node:events';
import fs from 'node:fs';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { caught, createFeesRepo, createFeesTest, fees, runPlan, survivor } from '../support/run.js';

const createTest = (body) =>
  `const fs = require('fs'), assert = require('assert');\nrequire('node:test')('test', async () => { ${body} });\n`;

describe('test files that share state through the disk', () => {
  const store =
    "const fs = require('fs');\nexports.save = (isVerbose) => {\n  fs.mkdirSync('out', { recursive: true });\n  fs.writeFileSync('out/state', 'a');\n  if (isVerbose) fs.writeFileSync('debug.log', '');\n};\n";
  const save = createTest("require('./store.js').save(false);");
  const removeCall = (find) => ({ id: 'mutant', file: 'store.js', find, replace: '' });

  test.each([
    [
      'a reader sees the missing write',
      [save, createTest("fs.readFileSync('out/state');")],
      removeCall("fs.writeFileSync('out/state', 'a');"),
      'caught',
    ],
    [
      'a reader sees a new write',
      [save, createTest("assert.ok(!fs.existsSync('debug.log'));")],
      removeCall('if (isVerbose) '),
      'caught',
    ],
    [
      'an earlier writer masks the mutant',
      [createTest("fs.mkdirSync('out');"), save],
      removeCall("fs.mkdirSync('out', { recursive: true });"),
      'survived',
    ],
  ])('%s', async (_, [first, second], mutant, expected) => {
    const repo = createRepository({ 'store.js': store, '1.test.js': first, '2.test.js': second });
    const run = await runPlan(repo, [mutant], ['--test', 'node --test --test-concurrency=1']);
    expect([run.results.suites[0].engine, run.statuses]).toEqual(['node:test', { mutant: expected }]);
  });
});

test('a test that reads the source through a package is selected', async () => {
  const repo = createFeesRepo({
    '.gitignore': 'node_modules\n',
    'text.test.js': createTest("assert.match(require('typescript').read('fees.js'), /> 100/);"),
  });
  repo.write({
    'node_modules/typescript/index.js': "exports.read = (file) => require('fs').readFileSync(file, 'utf8');",
  });
  expect((await runPlan(repo, [survivor], ['--test', 'node --test'])).statuses).toEqual({ survivor: 'caught' });
});

test.each([
  ['in TMPDIR', "require('os').tmpdir() + '/state'", []],
  ['outside the sandbox', "process.env.OUTSIDE + '/state'", [expect.stringContaining('one at a time')]],
])("workers do not read each other's fixed file %s", async (_, fileExpression, notes) => {
  const body = `const file = ${fileExpression};
    fs.writeFileSync(file, String(require('./fees.js').fee(5) > 0));
    await new Promise((resolve) => setTimeout(resolve, 300));
    assert.equal(fs.readFileSync(file, 'utf8'), 'true');`;
  const plan = [-1, 1, -2, 2].map((value) => ({ ...caught, id: String(value), replace: `return ${value}` }));
  const run = await runPlan(createFeesRepo({ 'fees.test.js': createTest(body) }), plan, ['--jobs', '2']);
  expect(run.statuses).toEqual({ '-1': 'caught', 1: 'survived', '-2': 'caught', 2: 'survived' });
  expect(run.results.notes).toEqual(notes);
});

test('a command that cannot be traced has one worker, unless --jobs is set', async () => {
  const repo = createFeesRepo({
    'check.sh': `echo $MUTANT_WORK\\\nER >> $OUTSIDE/workers; sleep 0.3; grep -q 'return 5' fees.js\n`,
  });
  const plan = [survivor, { ...survivor, id: 'second', replace: 'total > 102' }, caught];
  const listWorkers = async (flags) => {
    fs.writeFileSync(`${repo.outside}/workers`, '');
    await runPlan(repo, plan, ['--test', 'sh check.sh', '--no-cache', ...flags]);
    return new Set(fs.readFileSync(`${repo.outside}/workers`, 'utf8').trim().split('\n'));
  };
  expect(await listWorkers([])).toEqual(new Set(['0']));
  expect(await listWorkers(['--jobs', '2'])).toEqual(new Set(['0', '1']));
});

test.each([
  ['Node', 'node --test fees.test.js'],
  [
    'another language',
    `python3 -c "import os, urllib.request; assert urllib.request.urlopen(os.environ['URL']).read() == b'5'"`,
  ],
])("tests in %s that reach the user's running server give an error, not a survivor", async (_, command) => {
  const repo = createRepository({
    'fees.js': fees,
    'fees.test.js': createFeesTest({ inside: "assert.equal(await (await fetch(process.env.URL)).text(), '5');" }),
    'server.js': `const server = require('http').createServer((_, response) => response.end(String(require('./fees.js').fee(5))));
      server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));`,
  });
  const server = execa(process.execPath, ['server.js'], { cwd: repo.root, reject: false });
  onTestFinished(() => void server.kill());
  const port = String(await once(server.stdout, 'data')).trim();
  const run = await runPlan(repo, [survivor], ['--test', command], { env: { URL: `http://127.0.0.1:${port}/` } });
  expect([run.exitCode, run.byId.survivor]).toMatchObject([
    4,
    { status: 'error', detail: expect.stringContaining(`port ${port}`) },
  ]);
});
