import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { listProcesses } from '../../src/process/process-table.js';
import { createRepository } from './repo.js';

/** Every way in which a plan can run. */
export const modes = [
  { mode: 'the fast engine', flags: [] },
  { mode: 'the plain engine', flags: ['--engine', 'plain'] },
  { mode: '--in-place', flags: ['--in-place'] },
];

export const fees = `exports.fee = function fee(total) {
  if (total > 100) return 0;
  return 5;
};
`;

/** A node:test file for `fees`. `before` runs as it loads, and `inside` at the start of its one test. */
export const createFeesTest = ({ before = '', inside = '' } = {}) => `const { test } = require('node:test');
const assert = require('node:assert');
const fs = require('node:fs');
const { fee } = require('./fees.js');
${before}
test('fee', async () => {
  ${inside}
  assert.equal(fee(200), 0);
  assert.equal(fee(5), 5);
});
`;

export const caught = { id: 'caught', file: 'fees.js', find: 'return 5', replace: 'return 6' };
export const survivor = { id: 'survivor', file: 'fees.js', find: 'total > 100', replace: 'total > 101' };

export function createFeesRepo(files = {}, testParts = {}) {
  return createRepository({
    'package.json': { scripts: { test: 'node --test fees.test.js' } },
    'fees.js': fees,
    'fees.test.js': createFeesTest(testParts),
    ...files,
  });
}

let plans = 0;

/** Starts `mutant run` on a plan that is kept outside the repository. */
export function startPlan(repo, mutants, flags = [], options = {}) {
  const file = path.join(repo.outside, `plan-${plans++}.json`);
  fs.writeFileSync(file, JSON.stringify({ mutants }));
  const env = { OUTSIDE: repo.outside, ...options.env };
  // The search for examples would add a second or two to every run with a survivor.
  const defaults = flags.includes('--examples') ? [] : ['--no-examples'];
  return repo.mutant(['run', file, '--json', ...defaults, ...flags], { ...options, env });
}

export function parseRun(run) {
  const results = run.stdout ? JSON.parse(run.stdout) : undefined;
  const byId = Object.fromEntries((results?.mutants ?? []).map((mutant) => [mutant.id, mutant]));
  const statuses = Object.fromEntries((results?.mutants ?? []).map(({ id, status }) => [id, status]));
  return { exitCode: run.exitCode, stderr: run.stderr, results, byId, statuses };
}

export const runPlan = async (...args) => parseRun(await startPlan(...args));

/** The content and mode of every file in the repository, ignored ones too, and git's index. */
export function snapshotFiles(repo) {
  const names = fs.readdirSync(repo.root, { recursive: true }).filter((name) => !/^\.git(\/(?!index$)|$)/.test(name));
  return Object.fromEntries(
    names.sort().map((name) => {
      const stat = fs.lstatSync(repo.path(name));
      const hash = stat.isFile()
        ? createHash('sha1')
            .update(fs.readFileSync(repo.path(name)))
            .digest('hex')
        : '';
      return [name, `${stat.mode.toString(8)} ${hash}`];
    }),
  );
}

export async function waitUntil(condition, description = 'a condition') {
  for (const deadline = Date.now() + 60_000; !condition();) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${description}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

export const isRunning = (pid) => listProcesses().some((info) => info.pid === Number(pid));

/** A mutant that notes its process id in `$OUTSIDE/waiting` and then waits until `$OUTSIDE/go` exists. */
export const waiting = {
  id: 'waiting',
  file: 'fees.js',
  find: 'exports.fee =',
  replace: `const { OUTSIDE } = process.env, disk = require('fs');
disk.writeFileSync(OUTSIDE + '/pid', String(process.pid));
disk.renameSync(OUTSIDE + '/pid', OUTSIDE + '/waiting');
while (!disk.existsSync(OUTSIDE + '/go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
exports.fee =`,
};

/** Resolves with the id of the test process that `waiting` blocks. */
export async function waitUntilBlocked(repo) {
  const file = path.join(repo.outside, 'waiting');
  await waitUntil(() => fs.existsSync(file), 'the mutant to start');
  return fs.readFileSync(file, 'utf8');
}

export const unblockTest = (repo) => fs.writeFileSync(path.join(repo.outside, 'go'), '');

/** Code for a test file: how many times the suite has started, this time included. */
export const runCountExpression = `(fs.appendFileSync(process.env.OUTSIDE + '/runs', '.'), fs.statSync(process.env.OUTSIDE + '/runs').size)`;
