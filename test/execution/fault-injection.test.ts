import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writePlan } from '../../src/plan/file.js';
import { createRepository, createScratchDirectory } from '../support/repo.js';
import {
  caught,
  createFeesRepo,
  createFeesTest,
  fees,
  parseRun,
  runPlan,
  snapshotFiles,
  startPlan,
  survivor,
  waitUntil,
} from '../support/run.js';

// docs/safety.md gives the figures for the long form: FAULT_RUNS=500.
const faultRuns = Number(process.env.FAULT_RUNS ?? 6);
const flakyMutants = Number(process.env.FLAKY_MUTANTS ?? 40);
const long = { timeout: 3_600_000 };

const listTestProcesses = (repo) =>
  execFileSync('ps', ['axeww', '-o', 'pid=,command='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(`OUTSIDE=${repo.outside}`));

test('runs ended at random moments lose no byte, and leave no mutant, process or copy', long, async () => {
  // Long enough that a write can be cut short.
  const repo = createFeesRepo({ 'fees.js': `${fees}${'// padding\n'.repeat(5000)}`, 'notes.txt': 'committed' });
  repo.write({ 'notes.txt': 'not committed' });
  const before = snapshotFiles(repo);
  const plan = [caught, survivor, { ...caught, id: 'shorter', replace: 'return' }];
  const right = { caught: 'caught', survivor: 'survived', shorter: 'caught' };
  const getFlags = (inPlace) => [
    '--allow-dirty',
    '--test',
    'node --test fees.test.js',
    ...(inPlace ? ['--in-place'] : []),
  ];
  const duration = {};
  async function measureWholeRuns() {
    for (const inPlace of [false, true]) {
      const started = Date.now();
      expect((await runPlan(repo, plan, getFlags(inPlace))).statuses).toEqual(right);
      duration[inPlace] = Date.now() - started;
    }
  }

  const counts = { runs: 0, interrupted: 0, mutantsRecovered: 0 };
  const moments = await fc.sample(fc.noBias(fc.nat(999)), { seed: 11, numRuns: faultRuns });
  for (const [index, moment] of moments.entries()) {
    // Again now and then, so that the moments cover the whole run when the machine's load changes.
    if (index % 50 === 0) await measureWholeRuns();
    const [inPlace, signal] = [index % 2 === 1, ['SIGKILL', 'SIGINT', 'SIGTERM'][index % 3]];
    const running = startPlan(repo, plan, getFlags(inPlace));
    await sleep((duration[inPlace] * moment) / 1000);
    running.kill(signal);
    const ended = await running;
    await waitUntil(() => listTestProcesses(repo).length === 0, `the processes of run ${index} to end`);

    if (signal === 'SIGKILL' && inPlace) {
      if (!isDeepStrictEqual(snapshotFiles(repo), before)) counts.mutantsRecovered++;
      expect((await repo.mutant(['recover'])).exitCode).toBe(0);
    }
    expect(snapshotFiles(repo)).toEqual(before);
    expect(fs.globSync(`${repo.env.MUTANT_HOME}/sandboxes/run-*`).length).toBeLessThanOrEqual(1);
    for (const [id, status] of Object.entries(ended.signal ? {} : parseRun(ended).statuses)) {
      expect([right[id], 'not-run']).toContain(status);
    }
    counts.runs++;
    if (ended.exitCode !== 1) counts.interrupted++;
  }
  expect((await runPlan(repo, plan, getFlags(false))).statuses).toEqual(right);
  expect(fs.globSync(`${repo.env.MUTANT_HOME}/sandboxes/{*.lock,run-*}`)).toEqual([]);
  console.log(counts);
});

test.each(['auto', 'plain'])(
  'a suite that fails one run in ten catches no true survivor, with --engine %s',
  long,
  async (engine) => {
    const values = Array.from({ length: flakyMutants }, (_, index) => `  (() => ${1000 + index})(),`);
    const repo = createRepository({
      'table.js': `exports.table = () => [\n${values.join('\n')}\n];\n`,
      // Seeded by how often the test has run.
      'table.test.js': `const fs = require('fs'), { createHash } = require('crypto');
      require('node:test')('reads the table', () => {
        require('./table.js').table();
        const descriptor = fs.openSync(process.env.OUTSIDE + '/runs', 'a');
        fs.writeSync(descriptor, '.');
        const roll = createHash('sha1').update('seed ' + fs.fstatSync(descriptor).size).digest()[0];
        fs.closeSync(descriptor);
        if (roll < 25.6) throw new Error('by chance');
      });`,
    });
    const plan = values.map((_, index) => ({ file: 'table.js', find: String(1000 + index), replace: '0' }));
    const { results } = await runPlan(repo, plan, ['--engine', engine, '--test', 'node --test table.test.js']);
    const statuses = results.mutants.map(({ status }) => status);
    expect(new Set([...statuses, 'flaky'])).toEqual(new Set(['survived', 'flaky']));
    expect(results.flakyTests).toContainEqual(expect.stringContaining('reads the table'));
    console.log(engine, { mutants: statuses.length, flaky: statuses.filter((status) => status === 'flaky').length });
  },
);

function canMount() {
  return process.platform === 'linux' && process.getuid() === 0 && spawnSync('unshare', ['-m', 'true']).status === 0;
}

/** A real file system with room for `kilobytes`. */
function mountSmallDisk(kilobytes) {
  const directory = createScratchDirectory();
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${kilobytes}k`, 'tmpfs', directory]);
  onTestFinished(() => void execFileSync('umount', ['-l', directory]));
  return directory;
}

const createFillScript = (directory) =>
  `try { fs.writeFileSync(${JSON.stringify(directory)} + '/filler', Buffer.alloc(4e6), { flag: 'a' }); } catch {}`;

describe.skipIf(!canMount()).each([[[]], [['--in-place']]])(
  'on a full disk (needs the right to mount), with %j',
  (flags) => {
    const longer = { ...survivor, replace: `total > 101 /* ${'x'.repeat(20_000)} */` };

    test('no room for the backup or the copy is a refusal', async () => {
      const repo = createFeesRepo({ 'big.bin': Buffer.alloc(300_000) });
      const before = snapshotFiles(repo);
      const run = await runPlan(repo, [caught], flags, { env: { MUTANT_HOME: mountSmallDisk(100) } });
      expect([run.exitCode, run.stderr]).toEqual([2, expect.stringContaining('Nothing was changed')]);
      expect(snapshotFiles(repo)).toEqual(before);
      expect((await runPlan(repo, [caught], flags)).exitCode).toBe(0);
    });

    test("the tool's disk fills during the run: no verdict is false", async () => {
      const home = mountSmallDisk(1000);
      const repo = createFeesRepo({}, { before: createFillScript(home) });
      const before = snapshotFiles(repo);
      const run = await runPlan(repo, [longer], [...flags, '--jobs', '1'], { env: { MUTANT_HOME: home } });
      expect(['survived', 'error', 'not-run'], run.stderr).toContain(run.statuses.survivor);
      expect(run.results.tree.identical).toBe(true);
      expect(snapshotFiles(repo)).toEqual(before);
    });

    test("the project's disk fills, so that a mutant is only half written", async () => {
      const disk = mountSmallDisk(1000);
      const origin = createFeesRepo({ 'fees.test.js': createFeesTest({ before: createFillScript(disk) }) });
      const root = path.join(disk, 'project');
      fs.cpSync(origin.root, root, { recursive: true });
      const run = await runPlan(origin, [longer, caught], flags, { cwd: root });
      expect(run.statuses).toEqual({ survivor: flags.length > 0 ? 'error' : 'survived', caught: 'caught' });
      expect(run.results.tree.identical).toBe(true);
      expect(fs.readFileSync(path.join(root, 'fees.js'), 'utf8')).toBe(fees);
    });
  },
);

test.skipIf(!canMount())('a plan that does not fit on the disk leaves the old plan whole', async () => {
  const file = path.join(mountSmallDisk(16), 'plan.json');
  await writePlan(file, { version: 1, mutants: [survivor] });
  const oldText = fs.readFileSync(file, 'utf8');
  const largePlan = { version: 1, mutants: [{ ...survivor, replace: 'x'.repeat(20_000) }] };
  await expect(writePlan(file, largePlan)).rejects.toThrow('ENOSPC');
  expect([fs.readFileSync(file, 'utf8'), fs.readdirSync(path.dirname(file))]).toEqual([oldText, ['plan.json']]);
});
