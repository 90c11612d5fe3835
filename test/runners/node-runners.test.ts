import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { caught, createFeesRepo, createFeesTest, fees, runPlan, survivor } from '../support/run.js';
import { createRunnerRepo, getToolchainPath } from '../support/toolchains.js';
import { checkHazards, coreHazards } from './check-hazards.js';

describe('node:test', () => {
  const timers = {
    start: "mock.timers.enable({ apis: ['setTimeout'] })",
    tick: 'mock.timers.tick',
    stop: 'mock.timers.reset()',
  };
  const esmDialect = {
    esm: true,
    extension: 'mts',
    header: "import it, { before as beforeAll, describe } from 'node:test';",
  };

  test('gives each hazard its verdict', () =>
    checkHazards(
      { header: "const { before: beforeAll, describe, it, mock } = require('node:test');", timers },
      { engine: 'node:test', script: 'node --test test/*.test.js' },
    ));

  test('with type stripping, gives the core hazards their verdicts', () =>
    checkHazards(esmDialect, { engine: 'node:test', script: 'node --test', only: coreHazards }));

  // tsx compiles an edit in another process, which a fork cannot use.
  test('through tsx, gives the core hazards their verdicts', () =>
    checkHazards(esmDialect, {
      engine: 'node:test',
      script: 'tsx --test test/*.test.mts',
      toolchain: 'main',
      only: coreHazards,
      overrides: { loadTime: 'caught' },
    }));

  test("tests see the runner's variables and no warning; TODO, expected failures and printed TAP are no failure", async () => {
    const before = `process.on('warning', () => fs.writeFileSync(process.env.OUTSIDE + '/warned', ''));
      test('later', { todo: true }, () => assert.equal(fee(101), 0));
      test('expected', { expectFailure: true }, () => assert.fail());
      if (fee(101) !== 0) console.log('not ok 1 - printed');
      if (process.env.NODE_TEST_CONTEXT) test('in context', () => assert.equal(fee(1000), 0));`;
    const repo = createFeesRepo({}, { before });
    const run = await runPlan(repo, [survivor, { id: 'context', file: 'fees.js', find: '> 100', replace: '=== 200' }]);
    expect(run.statuses).toEqual({ survivor: 'survived', context: 'caught' });
    expect(fs.existsSync(`${repo.outside}/warned`)).toBe(false);
  });

  test('a runner that a test starts on a failing fixture does not fail the suite', async () => {
    const inside = `assert.equal(require('child_process').spawnSync(process.execPath, ['fixture.cjs'], { env: { ...process.env, NODE_TEST_CONTEXT: undefined } }).status, 1);`;
    const repo = createFeesRepo({ 'fixture.cjs': "require('node:test')('fails', () => { throw 1; });" }, { inside });
    expect((await runPlan(repo, [caught, survivor])).statuses).toEqual({ caught: 'caught', survivor: 'survived' });
  });

  test('a tag filter that matches no test fails the baseline', async () => {
    const run = await runPlan(
      createFeesRepo(),
      [survivor],
      ['--test', 'node --test --experimental-test-tag-filter=unknown'],
    );
    expect([run.exitCode, run.results.suites[0].baseline.detail]).toEqual([3, expect.stringContaining('no test ran')]);
  });
});

const mochaDialect = { header: 'const beforeAll = before;' };

// Mocha itself lets an unhandled rejection pass.
test('mocha 11 gives each hazard its verdict', () =>
  checkHazards(mochaDialect, {
    engine: 'mocha',
    script: 'mocha',
    toolchain: 'main',
    overrides: { rejects: 'survived' },
  }));

test.each(['mocha10', 'mocha12'])('%s gives the core hazards their verdicts', (name) =>
  checkHazards(mochaDialect, { engine: 'mocha', script: 'mocha', toolchain: name, only: coreHazards }),
);

test('tape gives each hazard its verdict', () =>
  checkHazards(
    {
      header: `const tape = require('tape');
        const it = (name, body) => tape(name, (t) => t.test('inner', async (inner) => { await body(); inner.pass(); }));
        const describe = (name, body) => body(), beforeAll = (body) => it('set-up', body);`,
    },
    { engine: 'tape', script: "tape 'test/*.js'", toolchain: 'main' },
  ));

test.each(['npx mocha', 'pnpm test', 'yarn mocha', 'npm run -s unit -- --timeout 5000'])(
  'mocha is found behind `%s`',
  async (command) => {
    const files = {
      'fees.js': fees,
      'test/fees.js': createFeesTest().replace("{ test } = require('node:test')", 'test = it').replace('./', '../'),
    };
    const repo = createRunnerRepo(files, 'mocha', 'mocha12', { scripts: { test: 'npm run unit', unit: 'mocha' } });
    const run = await runPlan(repo, [caught], ['--test', command], {
      env: { PATH: `${process.env.PATH}:${getToolchainPath('main')}/.bin` },
    });
    expect([run.results.suites[0].engine, run.byId.caught.verifiedBy]).toEqual(['mocha', 'checkpoint']);
  },
);

test('any other Node program gets coverage and checkpoints', async () => {
  const repo = createFeesRepo({
    'fees.js': `${fees}exports.unused = () => 1;\n`,
    'check.js': "require('assert').deepEqual([200, 5].map(require('./fees.js').fee), [0, 5]);",
  });
  const unreached = { id: 'unreached', file: 'fees.js', find: '=> 1', replace: '=> 2' };
  const run = await runPlan(repo, [caught, survivor, unreached], ['--test', 'node check.js']);
  expect(run.results.suites[0].engine).toBe('node');
  expect(run.results.mutants.map(({ status, reason, verifiedBy }) => [status, reason, verifiedBy])).toEqual([
    ['caught', undefined, 'checkpoint'],
    ['survived', 'no-effect', 'coverage'],
    ['survived', 'not-reached', 'coverage'],
  ]);
});

test.each([
  ['sh -c "node fees.test.js"', {}, 'not a runner'],
  ['node -e 0 && node fees.test.js', {}, 'another step'],
  ['node --test fees.test.js', { inside: "assert.ok(fs.statSync('fees.js').size < 100);" }, 'instrumented'],
])('`%s` falls back to the plain engine, and says why', async (command, parts, reason) => {
  const run = await runPlan(createFeesRepo({}, parts), [caught], ['--test', command]);
  expect(run.results.suites[0]).toMatchObject({ engine: 'plain', fallback: expect.stringContaining(reason) });
  expect(run.stderr).toMatch(new RegExp(`Testing 1 mutant in about \\d+ s, with the plain engine \\(.*${reason}`));
  expect(run.byId.caught).toMatchObject({ status: 'caught', verifiedBy: 'command' });
});

test.each([
  [['--no-checkpoints'], {}, '--no-checkpoints'],
  [[], { NODE_OPTIONS: '--no-experimental-ffi' }, 'self-test'],
])('with %j and %j, units run in new processes', async (flags, env, reason) => {
  const run = await runPlan(createFeesRepo(), [caught], flags, { env });
  expect(run.results.suites[0]).toMatchObject({ engine: 'node:test', fallback: expect.stringContaining(reason) });
  expect(run.byId.caught).toMatchObject({ status: 'caught', verifiedBy: 'test-units' });
});

test.each([
  ['node --test test/*.js', "const { test } = require('node:test');"],
  ['mocha', 'const test = it;'],
  ["tape 'test/*.js'", "const test = (name, body) => require('tape')(name, async (t) => t.pass(await body()));"],
])('--related narrows `%s`', async (script, header) => {
  const testFile = createFeesTest().replace(/.*/, header).replace('./', '../');
  const repo = createRunnerRepo(
    { 'fees.js': fees, 'test/a.js': testFile, 'test/failing.js': 'throw 1;' },
    script,
    'main',
  );
  const run = await runPlan(repo, [caught, survivor], ['--related']);
  expect(run.results.suites[0].related).toEqual(['test/a.js']);
  expect(run.statuses).toEqual({ caught: 'caught', survivor: 'survived' });
});
