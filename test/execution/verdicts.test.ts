import fs from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import {
  caught,
  createFeesRepo,
  createFeesTest,
  fees,
  modes,
  runCountExpression,
  runPlan,
  survivor,
} from '../support/run.js';
import { useToolchain } from '../support/toolchains.js';

const runShell = (line, repo, cwd = repo.root) =>
  execa(line, { shell: true, cwd, env: repo.env, extendEnv: false, reject: false });

describe.each(modes)('verdicts, with $mode', ({ flags }) => {
  test('a failing baseline stops the run and shows its output; so does a filter that matches no test', async () => {
    const failing = await runPlan(
      createFeesRepo({}, { inside: "throw new Error('failing from the start');" }),
      [caught],
      flags,
    );
    expect([failing.exitCode, failing.statuses]).toEqual([3, { caught: 'not-run' }]);
    expect(fs.readFileSync(failing.results.suites[0].baseline.log, 'utf8')).toContain('failing from the start');

    const command = 'node --test --test-name-pattern=nothing fees.test.js';
    const empty = await runPlan(createFeesRepo(), [survivor], [...flags, '--test', command]);
    expect([empty.exitCode, empty.statuses]).toEqual([3, { survivor: 'not-run' }]);
    expect(empty.results.suites[0].baseline.detail).toContain('no test ran');
  });

  test.each([
    ['failing', "throw new Error('failing now');"],
    ['slow', 'await new Promise((resolve) => setTimeout(resolve, 600_000));'],
  ])('a suite that turns %s from its third run has no catch or timeout that counts', async (_, failure) => {
    const repo = createFeesRepo({}, { inside: `if (${runCountExpression} >= 3) { ${failure} }` });
    const run = await runPlan(repo, [caught], [...flags, '--timeout', '2', '--test', 'node --test fees.test.js']);
    expect([run.exitCode, run.statuses]).toEqual([4, { caught: 'error' }]);
    expect(run.results.problems.join()).toContain('control run');
  });

  test.each(flags.includes('--in-place') ? [2] : [1, 2, 3, 4])(
    'a suite that fails only on run %i never catches',
    async (number) => {
      const repo = createFeesRepo({}, { inside: `assert.notEqual(${runCountExpression}, ${number}); fee(101);` });
      const run = await runPlan(repo, [survivor], [...flags, '--test', 'node --test fees.test.js']);
      expect(['survived', 'flaky', 'not-run']).toContain(run.statuses.survivor);
      expect(run.exitCode).not.toBe(0);
    },
  );

  test('stale, unparsable, skipped, load-breaking and suite-ending mutants', async () => {
    const at = { file: 'fees.js', find: 'exports.fee =' };
    const run = await runPlan(
      createFeesRepo(
        { 'limit.js': 'exports.LIMIT = 20;\n', 'unused.js': 'exports.n = 1;\n' },
        { inside: "assert.equal(require('./limit.js').LIMIT, 20);" },
      ),
      [
        { id: 'stale', file: 'fees.js', find: 'not there', replace: '' },
        { id: 'unparsable', file: 'fees.js', find: 'return 5', replace: 'return (5' },
        { id: 'onlyFlowReadsIt', file: 'fees.js', find: 'return 5', replace: 'return (5: number)' },
        { id: 'badPattern', file: 'fees.js', find: 'return 5', replace: 'return /(/' },
        { ...caught, id: 'skipped', decision: 'skip' },
        { id: 'breaksLoad', ...at, replace: "require('./missing.js'); exports.fee =" },
        { id: 'constant', file: 'limit.js', find: '20', replace: '10' },
        { id: 'unloaded', file: 'unused.js', find: '1', replace: '2' },
        { id: 'endsSuite', ...at, replace: 'process.reallyExit(0); exports.fee =' },
      ],
      [...flags, '--test', 'node fees.test.js'],
    );
    expect(run.statuses).toEqual({
      stale: 'stale',
      unparsable: 'invalid',
      onlyFlowReadsIt: 'invalid',
      badPattern: 'invalid',
      skipped: 'skipped',
      breaksLoad: 'caught',
      constant: 'caught',
      unloaded: 'survived',
      endsSuite: 'error',
    });
    expect(run.byId.unloaded.reason).toBe('not-reached');
    expect(run.results.unloadedFiles).toEqual(['unused.js']);
  });

  test('the reproduction exits 1 until a tightened test catches the mutant, from the directory that the run began in', async () => {
    const repo = createRepository({
      'services/my api/fees.js': fees,
      'services/my api/fees.test.js': createFeesTest(),
    });
    const cwd = repo.path('services/my api');
    const command = `test "$(basename "$PWD")" = 'my api' &&\n  node fees.test.js # it's \\n $HOME`;
    const run = await runPlan(repo, [{ ...survivor, file: 'services/my api/fees.js' }], [...flags, '--test', command], {
      cwd,
    });
    const { reproduce } = run.byId.survivor;
    expect(reproduce).not.toContain('\n');
    expect((await runShell(reproduce, repo, cwd)).exitCode).toBe(1);
    repo.write({ 'services/my api/fees.test.js': createFeesTest({ inside: 'assert.equal(fee(101), 0);' }) });
    expect((await runShell(reproduce, repo, cwd)).exitCode).toBe(0);
  });

  test('a workspace link leads to the mutant', async () => {
    const repo = createRepository({
      '.gitignore': 'node_modules\n',
      'packages/tax/index.js': fees,
      'packages/app/fees.test.js': createFeesTest({
        inside: "for (const name of ['absolute', '@scope/tax', 'nested']) assert.equal(require(name).fee, fee);",
      }).replace('./fees.js', 'tax'),
    });
    // As npm and Yarn link it, as some tools do by absolute path, and as pnpm does beside the importer.
    fs.mkdirSync(repo.path('node_modules/@scope'), { recursive: true });
    fs.mkdirSync(repo.path('packages/app/node_modules'));
    fs.symlinkSync('../packages/tax', repo.path('node_modules/tax'));
    fs.symlinkSync('../../packages/tax', repo.path('node_modules/@scope/tax'));
    fs.symlinkSync(repo.path('packages/tax'), repo.path('node_modules/absolute'));
    fs.symlinkSync('../../tax', repo.path('packages/app/node_modules/nested'));
    const run = await runPlan(
      repo,
      [{ ...caught, file: 'packages/tax/index.js' }],
      [...flags, '--test', 'node --test packages/app/fees.test.js'],
    );
    expect(run.statuses).toEqual({ caught: 'caught' });
  });

  test('tests that load the original by its path never give a false survivor', async () => {
    const repo = createFeesRepo();
    repo.commit({
      'fees.test.js': createFeesTest({ before: "require('./fees.js');" }).replace('./fees.js', repo.path('fees.js')),
    });
    const run = await runPlan(repo, [caught], flags);
    if (flags.includes('--in-place')) return expect(run.statuses).toEqual({ caught: 'caught' });
    expect([run.exitCode, run.statuses]).toEqual([4, { caught: 'error' }]);
    expect(run.results.problems.join()).toContain('--in-place');
  });

  test('a Python suite, whose cache is keyed on size and whole seconds', async () => {
    const repo = createRepository({
      '.gitignore': '__pycache__\n',
      'fees.py': 'def fee(total):\n    if total > 100:\n        return 0\n    return 5\n',
      'test_fees.py':
        'import unittest\nfrom fees import fee\n\nclass T(unittest.TestCase):\n    def test_fee(self):\n        self.assertEqual([fee(200), fee(5)], [0, 5])\n',
    });
    const command = 'python3 -m unittest';
    const env = { PYTHONDONTWRITEBYTECODE: '' };
    const mutants = [caught, survivor, { id: 'unparsable', find: 'return 0', replace: 'return (' }].map((one) => ({
      ...one,
      file: 'fees.py',
    }));
    const run = await runPlan(repo, mutants, [...flags, '--jobs', '1', '--test', command], { env });
    expect(run.statuses).toEqual({ caught: 'caught', survivor: 'survived', unparsable: 'invalid' });
    expect(run.byId.caught.caughtBy[0]).toContain('test_fee');
    expect((await runShell(command, repo)).exitCode).toBe(0);
  });

  test('a mutant that fails only the type check is invalid', async () => {
    const repo = createFeesRepo({
      '.gitignore': 'node_modules\n',
      'fees.js': `/** @returns {number} */\n${fees}`,
      'tsconfig.json': {
        compilerOptions: { checkJs: true, types: [], lib: ['es5'], skipLibCheck: true },
        files: ['fees.js'],
      },
      'package.json': { scripts: { test: 'tsc --noEmit && node --test fees.test.js' } },
    });
    useToolchain(repo);
    const run = await runPlan(repo, [{ id: 'typed', file: 'fees.js', find: 'return 5', replace: "return '5'" }], flags);
    expect(run.statuses).toEqual({ typed: 'invalid' });
    expect(run.byId.typed.detail).toContain('TS2322');
  });
});

describe.each(modes.slice(0, 2))('two jobs, with $mode', ({ flags }) => {
  const mutants = [1, 2, 3, 4].map((n) => ({
    id: `m${n}`,
    file: 'fees.js',
    find: 'return 5',
    replace: `return 5 + ${n}`,
  }));
  const createHoldingTest = (take) =>
    `const { test } = require('node:test'), fs = require('node:fs');
     test('holds', async () => {
       require('./fees.js').fee(1);
       const release = await (${take});
       await new Promise((resolve) => setTimeout(resolve, 700));
       release();
     });`;

  test.each([
    [
      'one port',
      `new Promise((resolve, reject) => { const server = require('net').createServer().on('error', reject).listen(+process.env.PORT, '127.0.0.1', () => resolve(() => server.close())); })`,
    ],
    ['one lock', `(fs.mkdirSync(process.env.OUTSIDE + '/lock'), () => fs.rmdirSync(process.env.OUTSIDE + '/lock'))`],
  ])('tests that assert nothing but hold %s catch nothing', async (_, take) => {
    const repo = createFeesRepo({ 'fees.test.js': createHoldingTest(take) });
    const server = (await import('node:net')).createServer().listen(0, '127.0.0.1');
    await new Promise((resolve) => server.on('listening', resolve));
    const PORT = String(server.address().port);
    await new Promise((resolve) => server.close(resolve));
    const run = await runPlan(repo, mutants, [...flags, '--jobs', '2', '--test', 'node --test fees.test.js'], {
      env: { PORT },
    });
    expect(Object.values(run.statuses)).toEqual(mutants.map(() => 'survived'));
    // Whether the workers collide at all is up to timing. test/verdict forces it.
    expect(run.results.flakyTests).toEqual([]);
  });
});

test('a failure that does not repeat is flaky, is named, and raises the confirmations of earlier catches', async () => {
  // Run 1 is the baseline. The first mutant fails by chance on runs 2 to 4, and the second on run 5.
  const repo = createFeesRepo({}, { inside: `assert.ok(![2, 3, 4, 5].includes(${runCountExpression}));` });
  const second = { ...survivor, id: 'second', replace: 'total > 102' };
  const run = await runPlan(
    repo,
    [survivor, second],
    ['--engine', 'plain', '--jobs', '1', '--test', 'node fees.test.js'],
  );
  expect([run.exitCode, run.statuses]).toEqual([4, { survivor: 'flaky', second: 'flaky' }]);
  expect(run.results.flakyTests).toEqual(['fee']);
  expect(run.byId.second.reproduce).toContain('--only second');
});

test('a failing suite that never exits still fails, and progress shows meanwhile', async () => {
  const command = `printf 'not ok 1 - leaves a server open\\n# pass 0\\n# fail 1\\n'; sleep 600`;
  const run = await runPlan(createFeesRepo(), [caught], ['--test', command]);
  expect([run.exitCode, run.stderr]).toEqual([3, expect.stringMatching(/without any mutant \([\d.]+ s in\)/)]);
});

test('`confirm` sets how often a catch is run again', async () => {
  const repo = createFeesRepo(
    { '.mutantrc.json': { confirm: 3, engine: 'plain', test: 'node fees.test.js' } },
    { before: runCountExpression },
  );
  expect((await runPlan(repo, [caught])).statuses).toEqual({ caught: 'caught' });
  // The baseline, the catch, three confirmations and the control.
  expect(fs.statSync(`${repo.outside}/runs`).size).toBe(6);
});

test('`check` tells a build step that fails without a word from a test', async () => {
  const repo = createFeesRepo({ 'build.sh': '! grep -q "return 6" fees.js\n' });
  const run = await runPlan(
    repo,
    [caught, survivor],
    ['--check', 'sh build.sh', '--test', 'sh build.sh && node fees.test.js'],
  );
  expect(run.statuses).toEqual({ caught: 'invalid', survivor: 'survived' });
});

test('originals that Python or a shell reaches by path are detected; paths in the environment follow the copy', async () => {
  const repo = createRepository({
    'lib/fees.py': 'FEE = 5\n',
    'lib/fees.sh': 'FEE=5\n',
    'check.py': 'import fees\nassert fees.FEE == 5\n',
  });
  repo.commit({ 'check.sh': `. ${repo.path('lib/fees.sh')}\ntest $FEE = 5\n` });
  const createMutants = (file) => [{ id: 'fee', file, find: '5', replace: '6' }];
  fs.symlinkSync(repo.path('lib'), `${repo.outside}/installed`);

  const runPython = (PYTHONPATH) =>
    runPlan(repo, createMutants('lib/fees.py'), ['--test', 'python3 check.py'], { env: { PYTHONPATH } });
  expect((await runPython(repo.path('lib'))).statuses).toEqual({ fee: 'caught' });
  expect((await runPython(`${repo.outside}/installed`)).statuses).toEqual({ fee: 'caught' });
  fs.writeFileSync(`${repo.outside}/sitecustomize.py`, `import sys\nsys.path.append('${repo.path('lib')}')\n`);
  expect((await runPython(repo.outside)).byId.fee).toMatchObject({
    status: 'error',
    detail: expect.stringContaining('--in-place'),
  });
  const shell = await runPlan(repo, createMutants('lib/fees.sh'), ['--test', 'sh check.sh']);
  expect(shell.byId.fee).toMatchObject({ status: 'error', detail: expect.stringContaining('--in-place') });
});

test("the tests get the user's environment, a worker number, and nothing that hides a failure", async () => {
  const inside = `assert.deepEqual(['CI', 'NODE_ENV', 'NO_COLOR', 'FORCE_COLOR', 'MUTANT_WORKER'].map((name) => process.env[name]), ['yes', undefined, undefined, undefined, '0']);`;
  const env = { CI: 'yes', NODE_TEST_CONTEXT: 'child-v8', NO_COLOR: undefined };
  const run = await runPlan(createFeesRepo({}, { inside }), [caught], ['--engine', 'plain'], { env });
  expect(run.statuses).toEqual({ caught: 'caught' });
});

test('a passing command with endless output passes; a missing command is no verdict', async () => {
  const repo = createFeesRepo();
  const loud = await runPlan(repo, [survivor], ['--test', 'head -c 120000000 /dev/zero; echo; node fees.test.js']);
  expect(loud.statuses).toEqual({ survivor: 'survived' });
  const missing = await runPlan(repo, [survivor], ['--test', 'no-such-program']);
  expect([missing.exitCode, missing.statuses]).toEqual([3, { survivor: 'not-run' }]);
});
