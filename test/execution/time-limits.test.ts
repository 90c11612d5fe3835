import fs from 'node:fs';
import { expect, test } from 'vitest';
import { caught, createFeesRepo, runPlan } from '../support/run.js';

const leakHandle = { before: 'setInterval(() => {}, 1000);' };

test('--budget ends a baseline that hangs', async () => {
  const run = await runPlan(createFeesRepo({}, leakHandle), [caught], ['--budget', '4s']);
  expect([run.exitCode, run.statuses]).toEqual([4, { caught: 'not-run' }]);
  expect(run.results.problems).toEqual([expect.stringContaining('budget ran out')]);
});

test('a baseline that stays idle fails, with the likely cause', async () => {
  const run = await runPlan(createFeesRepo({}, leakHandle), [caught], ['--timeout', '1']);
  expect([run.exitCode, run.results.suites[0].baseline.detail]).toEqual([3, expect.stringContaining('open handle')]);
});

test('a mutant that only makes a test wait or compute for longer survives', async () => {
  const createMutant = (id, code) => ({ id, file: 'fees.js', find: 'return 0', replace: `{ ${code} return 0; }` });
  const run = await runPlan(createFeesRepo(), [
    createMutant('waits', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 6000);'),
    createMutant('computes', 'for (const end = Date.now() + 6000; Date.now() < end; );'),
  ]);
  expect(run.statuses).toEqual({ waits: 'survived', computes: 'survived' });
});

test("Go's test cache is off, and the user's flags stay", async () => {
  const repo = createFeesRepo({ 'go.mod': 'module example\n' });
  fs.writeFileSync(`${repo.outside}/go`, '#!/bin/sh\necho -tags=unit\n', { mode: 0o755 });
  const command = 'test "$GOFLAGS" = "-tags=unit -count=1" && node fees.test.js';
  const run = await runPlan(repo, [caught], ['--test', command], {
    env: { PATH: `${repo.outside}:${process.env.PATH}` },
  });
  expect(run.statuses).toEqual({ caught: 'caught' });
});

test('a counter that moves away from its bound is a timeout at its checkpoint, and a long loop that ends is not', async () => {
  const repo = createFeesRepo(
    {
      'loops.js': `exports.sum = (items) => { let sum = 0; for (let i = 0; i < items.length; i++) sum += items[i]; return sum; };
exports.count = (limit) => { let n = 0; while (n < limit * 1) { n += 1; } return n > 0; };
exports.poll = (isDone) => { for (let attempt = 0; attempt < 3; attempt += 1) { if (isDone()) return true; } };
`,
    },
    {
      inside: `const { sum, count, poll } = require('./loops.js');
        let callCount = 0;
        assert.equal(sum([1]), 1); assert.ok(count(3)); poll(() => ++callCount > 500_000);`,
    },
  );
  const run = await runPlan(repo, [
    { id: 'backwards', file: 'loops.js', find: 'i++', replace: 'i--' },
    { id: 'noStep', file: 'loops.js', find: '{ n += 1; }', replace: '{}' },
    { id: 'long', file: 'loops.js', find: 'limit * 1', replace: 'limit * 1e6' },
    { id: 'exitsLate', file: 'loops.js', find: 'attempt += 1', replace: 'attempt -= 1' },
  ]);
  expect(run.statuses).toEqual({ backwards: 'timeout', noStep: 'timeout', long: 'survived', exitsLate: 'survived' });
  expect([run.byId.backwards.verifiedBy, run.byId.noStep.verifiedBy]).toEqual(['checkpoint', 'checkpoint']);
});
