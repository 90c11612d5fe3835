import { describe, expect, test } from 'vitest';
import { runPlan } from '../../support/run.js';
import { createRunnerRepo } from '../../support/toolchains.js';
import { checkHazards, coreHazards } from '../check-hazards.js';

const dialect = {
  header: '',
  timers: { start: 'jest.useFakeTimers()', tick: 'jest.advanceTimersByTime', stop: 'jest.useRealTimers()' },
  snapshot: '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing',
  mock: "jest.mock('../rate.js', () => ({ rate: () => 1 }));",
  concurrent: 'it.concurrent',
};
const options = { engine: 'jest', script: 'jest', toolchain: 'jest30' };

test('jest 30 gives each hazard its verdict', () => checkHazards(dialect, options));

test('jest 29 gives the core hazards their verdicts', () =>
  checkHazards(
    { ...dialect, snapshot: '// Jest Snapshot v1, https://goo.gl/fbAQLP' },
    { ...options, toolchain: 'jest29', only: coreHazards },
  ));

describe('TypeScript', () => {
  const files = {
    'tsconfig.json': { compilerOptions: { strict: true, types: [], lib: ['es5'], skipLibCheck: true } },
    'sum.ts': 'export function sum(a: number, b: number): number {\n  return a + b;\n}\n',
    'sum.test.ts':
      "import { sum } from './sum';\ndeclare const test: any, expect: any;\ntest('sums', () => expect(sum(1, 2)).toBe(3));\n",
  };
  const minus = { id: 'minus', file: 'sum.ts', find: 'a + b', replace: 'a - b' };
  const typeError = { ...minus, id: 'typeError', replace: "'' + a" };

  test('under ts-jest, a type error is invalid, and one in the original fails the baseline', async () => {
    const repo = createRunnerRepo({ ...files, 'jest.config.json': { preset: 'ts-jest' } }, 'jest', 'jest30');
    const run = await runPlan(repo, [minus, typeError], ['--confirm', '0']);
    expect([run.results.suites[0].engine, run.statuses]).toEqual(['jest', { minus: 'caught', typeError: 'invalid' }]);
    repo.commit({ 'sum.ts': `${files['sum.ts']}export const currency: number = 'EUR';\n` });
    expect((await runPlan(repo, [minus])).exitCode).toBe(3);
  });

  test('swc does not check types, so its mutants run at checkpoints', async () => {
    const config = { transform: { '\\.ts$': '@swc/jest' } };
    const run = await runPlan(createRunnerRepo({ ...files, 'jest.config.json': config }, 'jest', 'jest30'), [
      minus,
      typeError,
    ]);
    expect(run.statuses).toEqual({ minus: 'caught', typeError: 'caught' });
    expect(run.byId.minus.verifiedBy).toBe('checkpoint');
  });
});

test("the script's NODE_OPTIONS, arguments, set-up files, retries and coverage thresholds apply", async () => {
  const repo = createRunnerRepo(
    {
      'jest.config.json': { setupFiles: ['./setup.js'], coverageThreshold: { global: { lines: 100 } } },
      'sum.js': 'exports.sum = (a, b) => a + b;\nexports.early = () => 1;\nexports.attempts = () => 0;\n',
      'setup.js': "globalThis.early = require('./sum.js').early();",
      'sum.test.js': `const { sum } = require('./sum.js');
        test('sums', () => expect(sum(1, 2)).toBe(3));
        test('sees', () => expect([early, process.argv.slice(2), process.execArgv, process.title]).toEqual([1, ['--coverage', '-i'], [], 'mine']));`,
      'retry.test.js': `jest.retryTimes(1); let count = 0;
        test('retries', () => expect(count++).toBeGreaterThanOrEqual(require('./sum.js').attempts()));`,
    },
    'NODE_OPTIONS=--title=mine jest --coverage -i',
    'jest29',
  );
  const run = await runPlan(repo, [
    { id: 'minus', file: 'sum.js', find: 'a + b', replace: 'a - b' },
    { id: 'early', file: 'sum.js', find: '=> 1', replace: '=> 2' },
    { id: 'oneRetry', file: 'sum.js', find: '=> 0', replace: '=> 1' },
    { id: 'twoRetries', file: 'sum.js', find: '=> 0', replace: '=> 2' },
  ]);
  expect(run.statuses).toEqual({ minus: 'caught', early: 'caught', oneRetry: 'survived', twoRetries: 'caught' });
  expect([run.byId.minus.verifiedBy, run.byId.early.verifiedBy]).toEqual(['checkpoint', 'checkpoint']);
});

test('a configured testRunner still runs, and can fail a file', async () => {
  const repo = createRunnerRepo(
    {
      'jest.config.json': { testRunner: './strict.js' },
      'strict.js': `module.exports = async (globalConfig, config, environment, ...rest) => {
        let errorCount = 0;
        environment.global.console.error = () => errorCount++;
        const result = await require('jest-circus/runner')(globalConfig, config, environment, ...rest);
        if (errorCount > 0) throw new Error('console.error was called');
        return result;
      };`,
      'port.js': 'exports.parse = (text) => { if (Number.isNaN(+text)) console.error(text); return +text; };\n',
      'port.test.js': "test('parses', () => expect(require('./port.js').parse('80')).toBe(80));",
    },
    'jest',
    'jest29',
  );
  const run = await runPlan(repo, [{ id: 'logs', file: 'port.js', find: 'Number.isNaN(+text)', replace: 'true' }]);
  expect(run.statuses).toEqual({ logs: 'caught' });
});

test('a mutant that leaves a server open hangs jest, though every test passes', async () => {
  const repo = createRunnerRepo(
    {
      'serve.js':
        "exports.ping = () => {\n  const server = require('net').createServer().listen(0, '127.0.0.1', () => { server.close(); });\n  return new Promise((resolve) => server.on('listening', resolve));\n};\n",
      'serve.test.js': "test('pings', () => require('./serve.js').ping());",
    },
    'jest',
    'jest29',
  );
  const run = await runPlan(
    repo,
    [{ id: 'leaks', file: 'serve.js', find: 'server.close();', replace: '' }],
    ['--timeout', '6'],
  );
  expect(run.statuses).toEqual({ leaks: 'timeout' });
});
