import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { findText } from '../sandbox/support.js';
import {
  caught,
  createFeesRepo,
  fees,
  isRunning,
  modes,
  parseRun,
  runPlan,
  snapshotFiles,
  startPlan,
  survivor,
  waiting,
  waitUntil,
  waitUntilBlocked,
} from '../support/run.js';

const readPids = (repo) => fs.readFileSync(path.join(repo.outside, 'pids'), 'utf8').trim().split('\n');
const createPidRecorder = (pid) => `require('fs').appendFileSync(process.env.OUTSIDE + '/pids', ${pid} + '\\n');`;

describe.each(modes)('processes, with $mode', ({ flags }) => {
  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
  ])('%s cleans up and shows partial results', async (signal, exitCode) => {
    const repo = createFeesRepo();
    const before = snapshotFiles(repo);
    const running = startPlan(repo, [caught, waiting], [...flags, '--jobs', '1', '--timeout', '60']);
    const pid = await waitUntilBlocked(repo);
    process.kill(running.pid, signal);
    const run = parseRun(await running);
    expect(run.exitCode).toBe(exitCode);
    expect(run.statuses).toEqual({ caught: 'caught', waiting: 'not-run' });
    expect(run.results).toMatchObject({ interrupted: signal, tree: { identical: true } });
    expect(isRunning(pid)).toBe(false);
    expect(snapshotFiles(repo)).toEqual(before);
  });

  test('an endless loop times out, endless allocation is stopped, and stdin is at its end', async () => {
    const repo = createFeesRepo({}, { before: createPidRecorder('process.pid') });
    const mutant = (id, code) => ({ id, file: 'fees.js', find: 'exports.fee =', replace: `${code} exports.fee =` });
    const loops = await runPlan(repo, [mutant('loops', 'for (;;);')], [...flags, '--timeout', '3']);
    expect([loops.statuses, loops.exitCode]).toEqual([{ loops: 'timeout' }, 0]);

    const grows = mutant('grows', 'for (const all = []; ; ) all.push(Buffer.alloc(1e6, 1));');
    const reads = mutant('reads', "require('fs').readFileSync(0);");
    const run = await runPlan(repo, [grows, reads], [...flags, '--memory-limit', '400', '--test', 'node fees.test.js']);
    expect(run.statuses).toEqual({ grows: 'timeout', reads: 'survived' });
    expect(run.byId.grows.detail).toContain('memory limit');
    expect(readPids(repo).filter(isRunning)).toEqual([]);
    expect(repo.read('fees.js')).toBe(fees);
  });

  test('sleepers that a passing test leaves behind neither delay the verdict nor live on', async () => {
    const sleeper = (detached) =>
      `{ const child = require('child_process').spawn('sleep', ['600'], { stdio: 'inherit', detached: ${detached} }); child.unref(); ${createPidRecorder('child.pid')} }`;
    const repo = createFeesRepo({}, { inside: sleeper(false) + sleeper(true) });
    const run = await runPlan(repo, [survivor], [...flags, '--test', 'node fees.test.js']);
    expect(run.statuses).toEqual({ survivor: 'survived' });
    expect(readPids(repo).filter(isRunning)).toEqual([]);
  });
});

async function startAndKillRun(flags) {
  const repo = createFeesRepo();
  const running = startPlan(repo, [waiting], [...flags, '--timeout', '60']);
  const pid = await waitUntilBlocked(repo);
  process.kill(running.pid, 'SIGKILL');
  await running;
  await waitUntil(() => !isRunning(pid), 'the tests to die with the tool');
  return repo;
}

describe('SIGKILL', () => {
  test('leaves a mutant in the sandbox only until the next run', async () => {
    const repo = await startAndKillRun([]);
    const findMutant = () => findText(`${repo.env.MUTANT_HOME}/sandboxes`, 'Atomics.wait');
    expect(findMutant()).not.toEqual([]);
    expect((await runPlan(repo, [caught])).exitCode).toBe(0);
    expect(findMutant()).toEqual([]);
  });

  test.each([['recover'], ['plan']])('in place is undone by `mutant %s`', async (command) => {
    const repo = await startAndKillRun(['--in-place']);
    expect(repo.read('fees.js')).not.toBe(fees);
    const next = await repo.mutant([command]);
    expect([next.exitCode, next.stderr]).toEqual([0, expect.stringContaining('Restored fees.js')]);
    expect(next.stdout).not.toContain('fees.js');
    expect(repo.read('fees.js')).toBe(fees);
    expect((await repo.mutant(['recover'])).stderr).toContain('Nothing to recover');
  });

  test('in place, with the file edited since, stops every command and keeps both versions', async () => {
    const repo = await startAndKillRun(['--in-place']);
    fs.appendFileSync(repo.path('fees.js'), '// my edit\n');
    const edited = repo.read('fees.js');
    for (const command of ['plan', 'recover']) {
      const stopped = await repo.mutant([command]);
      expect(stopped.exitCode).toBe(2);
      expect(fs.readFileSync(/original: (.*)/.exec(stopped.stderr)[1], 'utf8')).toBe(fees);
    }
    expect((await repo.mutant(['recover', '--keep-edits'])).exitCode).toBe(0);
    expect(repo.read('fees.js')).toBe(edited);
    expect((await repo.mutant(['plan'])).exitCode).toBe(0);
  });
});
