import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import {
  caught,
  createFeesRepo,
  createFeesTest,
  fees,
  modes,
  parseRun,
  runPlan,
  snapshotFiles,
  startPlan,
  survivor,
  unblockTest,
  waiting,
  waitUntilBlocked,
} from '../support/run.js';

describe.each(modes)("the user's files, with $mode", ({ flags }) => {
  const inPlace = flags.includes('--in-place');

  test('a dirty tree is refused; with --allow-dirty it is proved identical, and git never rewrites it', async () => {
    const repo = createFeesRepo();
    repo.write({ 'fees.js': `${fees}// unsaved work\n`, 'notes.txt': 'untracked' });
    const before = snapshotFiles(repo);
    const refused = await runPlan(repo, [caught], flags);
    expect(refused.exitCode).toBe(2);
    expect(refused.stderr).toMatch(/fees\.js[\s\S]*notes\.txt[\s\S]*--allow-dirty/);

    const bin = path.join(repo.outside, 'bin');
    fs.mkdirSync(bin);
    const spy = `#!/bin/sh\necho "$@" >> "${repo.outside}/git.log"\nPATH="${process.env.PATH}" exec git "$@"\n`;
    fs.writeFileSync(path.join(bin, 'git'), spy, { mode: 0o755 });
    const run = await runPlan(repo, [caught, survivor], [...flags, '--allow-dirty'], {
      env: { PATH: `${bin}:${process.env.PATH}` },
    });
    expect(run.statuses).toEqual({ caught: 'caught', survivor: 'survived' });
    expect(run.byId.caught.caughtBy[0]).toMatch(/fee$/);
    expect(run.results.tree).toEqual({ identical: true, files: 4, changed: [] });
    expect(run.exitCode).toBe(1);
    expect(snapshotFiles(repo)).toEqual(before);
    const commands = fs.readFileSync(path.join(repo.outside, 'git.log'), 'utf8');
    expect(commands).toContain('status');
    expect(commands).not.toMatch(/\b(checkout|restore|stash|reset)\b/);
  });

  test('a private backup exists outside the repository, and outlives a suite that empties TMPDIR', async () => {
    const emptyTmp = `for (const name of fs.readdirSync(process.env.TMPDIR)) fs.rmSync(process.env.TMPDIR + '/' + name, { recursive: true, force: true });`;
    const repo = createFeesRepo({}, { before: emptyTmp });
    const TMPDIR = fs.mkdtempSync(path.join(repo.outside, 't'));
    const running = startPlan(repo, [waiting, caught], [...flags, '--timeout', '60'], { env: { TMPDIR } });
    await waitUntilBlocked(repo);
    const [id] = fs.readdirSync(path.join(repo.env.MUTANT_HOME, 'runs'));
    expect(fs.readFileSync(path.join(repo.env.MUTANT_HOME, 'runs', id, 'backup/fees.js'), 'utf8')).toBe(fees);
    for (const name of ['runs', 'sandboxes'])
      expect(fs.statSync(path.join(repo.env.MUTANT_HOME, name)).mode & 0o777).toBe(0o700);
    unblockTest(repo);
    expect(parseRun(await running).statuses).toEqual({ waiting: 'survived', caught: 'caught' });
    expect(repo.read('fees.js')).toBe(fees);
    expect(fs.globSync(`${repo.env.MUTANT_HOME}/sandboxes/{*.lock,run-*}`)).toEqual([]);
  });

  test('a build into an ignored directory gives the right verdicts and keeps no mutant', async () => {
    const repo = createRepository({
      '.gitignore': 'out\n',
      'fees.js': fees,
      'fees.test.js': createFeesTest().replace('./fees.js', './out/fees.js'),
      // As make does, it builds only what is out of date.
      'build.js': `const fs = require('fs'), age = (file) => fs.statSync(file).mtimeMs;
        if (age('fees.js') > age('out/fees.js')) fs.copyFileSync('fees.js', 'out/fees.js');`,
    });
    repo.write({ 'out/fees.js': fees });
    const run = await runPlan(
      repo,
      [caught, survivor],
      [...flags, '--jobs', '1', '--test', 'node build.js && node fees.test.js'],
    );
    expect(run.statuses).toEqual({ caught: 'caught', survivor: 'survived' });
    expect(repo.read('out/fees.js')).toBe(fees);
  });

  test("a mutant that makes a test's clean-up delete the project loses nothing", async () => {
    const repo = createFeesRepo(
      { '.gitignore': '.env\n', 'data/keep.txt': 'precious', 'paths.js': "exports.scratch = () => 'scratch';\n" },
      {
        inside: `fs.readFileSync('data/keep.txt'); fs.readFileSync('data/.env'); fs.rmSync(require('./paths.js').scratch(), { recursive: true, force: true });`,
      },
    );
    repo.write({ 'data/.env': 'SECRET=1' });
    const before = snapshotFiles(repo);
    const deletes = { id: 'deletes', file: 'paths.js', find: "'scratch'", replace: "'data'" };
    const run = await runPlan(repo, [deletes, survivor], [...flags, '--jobs', '1']);
    expect(run.statuses).toEqual({ deletes: 'survived', survivor: 'survived' });
    expect(snapshotFiles(repo)).toEqual(before);
  });

  test('a golden file that a test rewrites stays as it was, and so does the next mutant', async () => {
    const inside = `if (fee(50) === 5) assert.equal(fs.readFileSync('golden.txt', 'utf8').length > 0, true);
      if (fee(101) === 5) assert.equal(fs.readFileSync('golden.txt', 'utf8'), '5');
      fs.writeFileSync('golden.txt', String(fee(50)));`;
    const repo = createFeesRepo({ 'golden.txt': '5' }, { inside });
    const rewrites = { id: 'rewrites', file: 'fees.js', find: 'total > 100', replace: 'total > 10' };
    const run = await runPlan(repo, [rewrites, survivor], [...flags, '--jobs', '1']);
    expect(run.statuses).toEqual({ rewrites: 'survived', survivor: 'survived' });
    expect(run.results.tree.identical).toBe(true);
    expect(repo.read('golden.txt')).toBe('5');
  });

  test('an edit to a target file during the run is kept and named, and the run fails', async () => {
    const repo = createFeesRepo();
    const running = startPlan(repo, [waiting, caught], [...flags, '--jobs', '1', '--timeout', '60']);
    await waitUntilBlocked(repo);
    fs.appendFileSync(repo.path('fees.js'), '// my edit\n');
    unblockTest(repo);
    const run = parseRun(await running);
    expect(run.exitCode).toBe(5);
    expect(run.results.tree.changed).toEqual(['fees.js']);
    expect(repo.read('fees.js')).toBe(`${fees}// my edit\n`);
  });

  test('a changed mode, or a change inside an already dirty file, fails the proof', async () => {
    const repo = createFeesRepo({ 'dirty.txt': 'a', 'script.sh': '' });
    repo.write({ 'dirty.txt': 'b' });
    const running = startPlan(repo, [waiting], [...flags, '--allow-dirty', '--timeout', '60']);
    await waitUntilBlocked(repo);
    repo.write({ 'dirty.txt': 'c' });
    fs.chmodSync(repo.path('script.sh'), 0o600);
    unblockTest(repo);
    const run = parseRun(await running);
    expect([run.exitCode, run.results.tree.changed]).toEqual([5, ['dirty.txt', 'script.sh']]);
    expect(repo.read('dirty.txt')).toBe('c');
  });

  test('tests find ignored files, scripts, links and git; a read-only target keeps its mode', async () => {
    const inside = `const run = (command) => require('child_process').execSync(command, { encoding: 'utf8' });
      assert.equal(fs.readFileSync('.env', 'utf8') + require('./generated.js'), 'A=1made');
      assert.equal(run('./tool.sh') + fs.readFileSync('linked/one.txt'), 'ran\\n1');
      assert.match(run('git ls-files'), /fees\\.js/);`;
    const repo = createFeesRepo(
      { '.gitignore': '.env\ngenerated.js\n', 'tool.sh': '#!/bin/sh\necho ran\n', 'real/one.txt': '1' },
      { inside },
    );
    fs.chmodSync(repo.path('tool.sh'), 0o755);
    fs.symlinkSync('real', repo.path('linked'));
    repo.commit({ '.env': 'A=1', 'generated.js': "module.exports = 'made';" });
    fs.chmodSync(repo.path('fees.js'), 0o444);
    const before = snapshotFiles(repo);
    const run = await runPlan(repo, [caught, survivor], flags);
    expect(run.statuses).toEqual({ caught: 'caught', survivor: 'survived' });
    expect(snapshotFiles(repo)).toEqual(before);
  });

  test('two runs at once', async () => {
    const repo = createFeesRepo();
    const namesake = createFeesRepo();
    const first = startPlan(repo, [waiting, caught], [...flags, '--timeout', '60']);
    await waitUntilBlocked(repo);
    const shareHome = { env: { MUTANT_HOME: repo.env.MUTANT_HOME } };
    const [second, secondInPlace, other] = await Promise.all([
      runPlan(repo, [survivor], flags),
      runPlan(repo, [survivor], ['--in-place']),
      runPlan(namesake, [survivor], flags, shareHome),
    ]);
    unblockTest(repo);
    expect(parseRun(await first).statuses).toEqual({ waiting: 'survived', caught: 'caught' });
    expect(other.statuses).toEqual({ survivor: 'survived' });
    expect([secondInPlace.exitCode, secondInPlace.stderr]).toEqual([2, expect.stringContaining('Another mutant run')]);
    expect(second.exitCode).toBe(inPlace ? 2 : 1);
  });
});

test("git in a copy cannot reach the user's index, from a linked worktree or a hook", async () => {
  const repo = createFeesRepo({}, { inside: `require('child_process').execSync('git add -A');` });
  const linked = path.join(repo.outside, 'linked');
  repo.git('worktree', 'add', '-q', linked);
  const gitDirectory = repo.path('.git/worktrees/linked');
  const index = fs.readFileSync(`${gitDirectory}/index`);
  const env = { GIT_DIR: gitDirectory, GIT_INDEX_FILE: `${gitDirectory}/index` };
  const run = await runPlan(repo, [survivor], [], { cwd: linked, env });
  expect(run.statuses).toEqual({ survivor: 'survived' });
  expect(fs.readFileSync(`${gitDirectory}/index`)).toEqual(index);
});

test('in place, a tracked file that the tests leave changed is not overwritten, and its backup is named', async () => {
  const repo = createFeesRepo({ 'golden.txt': 'mine' }, { inside: `fs.writeFileSync('golden.txt', 'theirs');` });
  const run = await runPlan(repo, [survivor], ['--in-place']);
  expect([run.exitCode, run.results.tree.changed]).toEqual([5, ['golden.txt']]);
  const backup = /\/\S+\/backup/.exec(run.results.notes.join())[0];
  expect(fs.readFileSync(`${backup}/golden.txt`, 'utf8')).toBe('mine');
});

test("the plan and the tool's own output are no uncommitted changes, even when the shell makes the file", async () => {
  const repo = createFeesRepo({}, {});
  repo.write({ 'plan.json': { mutants: [caught] }, 'report.md': 'from the last run' });
  const stdout = fs.openSync(repo.path('results.json'), 'w');
  const run = await repo.mutant(['run', 'plan.json', '--json', '--report', 'markdown=report.md'], {
    stdout,
    all: false,
  });
  fs.closeSync(stdout);
  expect(run.exitCode).toBe(0);
  expect(JSON.parse(repo.read('results.json')).tree.identical).toBe(true);
});
