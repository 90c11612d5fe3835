import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRepository, createScratchDirectory } from '../support/repo.js';
import { describeTree, findText, openSandbox, openWorkspace, simulateKill } from './support.js';

const createTexts = (texts) => new Map(Object.entries(texts));

const fileOperations = {
  remove: (file) => fs.rmSync(file, { recursive: true }),
  // The size and the mtime stay, so that only the ctime shows the change.
  rewrite: (file, seed) => {
    const { size, atime, mtime } = fs.statSync(file);
    fs.writeFileSync(file, String(seed).repeat(size), { flag: 'r+' });
    fs.utimesSync(file, atime, mtime);
  },
  changeMode: (file) => fs.statSync(file).isFile() && fs.chmodSync(file, 0o700),
  addChild: (file, seed) => fs.writeFileSync(`${file}/new${seed}`, 'x'),
  rename: (file) => fs.renameSync(file, `${file}-renamed`),
  replaceByDirectory: (file) => {
    fs.rmSync(file, { recursive: true });
    fs.mkdirSync(file);
  },
  replaceByFile: (file) => {
    fs.rmSync(file, { recursive: true });
    fs.writeFileSync(file, 'f');
  },
  replaceBySymlink: (file, _seed, target) => {
    fs.rmSync(file, { recursive: true });
    fs.symlinkSync(target, file);
  },
};

function applyOperations(root, operations, symlinkTarget) {
  for (const [operation, name, seed] of operations) {
    const file = path.join(root, name);
    try {
      // Once a test has linked to the user's files by absolute path, no sandbox can protect those.
      if (!fs.realpathSync(path.dirname(file)).startsWith(path.dirname(root))) continue;
      const followsSymlink = ['rewrite', 'changeMode', 'addChild'].includes(operation);
      if (followsSymlink && !fs.realpathSync(file).startsWith(path.dirname(root))) continue;
      fileOperations[operation](file, seed, symlinkTarget);
    } catch {
      // Not every operation applies to every kind of file.
    }
  }
}

const runCount = Number(process.env.SANDBOX_RUNS ?? 15);

test('after random changes on either side, an updated or restored sandbox equals a fresh copy', {
  timeout: runCount * 10_000,
}, async () => {
  const sharedNames = [
    'lib',
    'lib/deep',
    'lib/deep/c.js',
    'lib/b.js',
    'absolute',
    'absolute/b.js',
    'external/e.js',
    '.env',
  ];
  const packageNames = ['node_modules', 'node_modules/dep', 'node_modules/dep/index.js', 'node_modules/linked.js'];
  const createOperations = (names) =>
    fc.array(fc.tuple(fc.constantFrom(...Object.keys(fileOperations)), fc.constantFrom(...names), fc.nat(9)), {
      maxLength: 4,
    });
  const round = fc.record({
    byUser: createOperations([...sharedNames, ...packageNames]),
    byTests: createOperations([...sharedNames, ...packageNames, 'a.js', '.git/HEAD', '.git', '.', '..']),
    ending: fc.constantFrom('restore', 'close', 'kill'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(round, { minLength: 3, maxLength: 3 }), async (rounds) => {
      const repo = createRepository({ 'a.js': 'a', '.gitignore': '*\n!a.js\n!.gitignore\n' });
      repo.write({ 'lib/b.js': 'b', 'lib/deep/c.js': 'c', 'node_modules/dep/index.js': 'd', '.env': 'SECRET' });
      repo.write({ '../shared/e.js': 'e', '../private/b.js': 'p' });
      fs.symlinkSync(repo.path('lib'), repo.path('absolute'));
      fs.symlinkSync('../shared', repo.path('external'));
      fs.linkSync(repo.path('a.js'), repo.path('node_modules/linked.js'));
      repo.env.MUTANT_HOME = createScratchDirectory();
      for (const { byUser, byTests, ending } of rounds) {
        applyOperations(repo.root, byUser, 'a.js');
        // Younger files are always copied again, which would hide a missed change.
        await sleep(25);
        const userFiles = describeTree(repo.outside);
        const fresh = await openSandbox({ ...repo, env: { MUTANT_HOME: createScratchDirectory() } });
        const expected = describeTree(`${fresh.sandbox.baseDirectory}/fs`);
        const { workspace, sandbox } = await openSandbox(repo);
        const describeCopy = () => describeTree(`${sandbox.baseDirectory}/fs`);
        expect(describeCopy()).toEqual(expected);
        sandbox.writeFiles(createTexts({ 'a.js': 'MUTANT' }));
        applyOperations(sandbox.root, byTests, `${repo.outside}/private`);
        if (ending === 'restore') {
          await sandbox.restore();
          expect(describeCopy()).toEqual(expected);
        }
        if (ending === 'kill') simulateKill(repo, workspace);
        else {
          await workspace.close();
          expect(findText(repo.env.MUTANT_HOME, 'MUTANT')).toEqual([]);
        }
        expect(describeTree(repo.outside)).toEqual(userFiles);
      }
    }),
    { seed: 5, numRuns: runCount },
  );
});

test('the next run and a restore copy only what changed, also among enough files to use threads', async () => {
  const repo = createRepository({ 'a.js': 'a', '.gitignore': 'node_modules\n' });
  const names = Array.from({ length: 3200 }, (_, index) => `node_modules/p${index % 320}/${index}.js`);
  repo.write(Object.fromEntries(names.map((name) => [name, 'same'])));
  await sleep(25);
  const first = await openSandbox(repo);
  const getChangeTimes = () => names.map((name) => fs.statSync(first.getPath(name)).ctimeMs);
  const initialTimes = getChangeTimes();
  await first.workspace.close();
  repo.write({ [names[7]]: 'user' });
  const { sandbox, readText, writeText } = await openSandbox(repo);
  writeText(names[3100], 'test');
  await sandbox.restore();
  expect([sandbox.root, readText(names[7]), readText(names[3100])]).toEqual([first.sandbox.root, 'user', 'same']);
  expect(getChangeTimes().flatMap((time, index) => (time === initialTimes[index] ? [] : index))).toEqual([7, 3100]);
});

test('closing stops a copy that is under way, and the next run completes it', async () => {
  const repo = createRepository({ 'a.js': 'a', 'b.js': 'b' });
  const workspace = await openWorkspace(repo, ['a.js']);
  const rejection = expect(workspace.getSandbox(1)).rejects.toThrow('stopped');
  await workspace.close();
  await rejection;
  const next = await openWorkspace(repo, ['a.js']);
  expect(describeTree((await next.getSandbox(1)).root)).toEqual(describeTree((await next.getSandbox(0)).root));
});

test.each([
  [false, 0],
  [false, 60],
  [true, 0],
  [true, 60],
])('no two versions of a file share a size and a second (in place: %s, %i s old)', async (inPlace, age) => {
  const repo = createRepository({ 'a.py': 'x = 0' });
  const savedTime = Date.now() / 1000 - age;
  fs.utimesSync(repo.path('a.py'), savedTime, savedTime);
  const { sandbox, getPath } = await openSandbox(repo, ['a.py'], inPlace);
  const getSecond = () => Math.floor(fs.statSync(getPath('a.py')).mtimeMs / 1000);
  const [originalSeconds, mutantSeconds] = [[getSecond()], []];
  for (const text of ['x = 1', 'x = 2', 'x = 3']) {
    sandbox.writeFiles(createTexts({ 'a.py': text }));
    mutantSeconds.push(getSecond());
    if (text === 'x = 2') sandbox.restoreWrittenFiles();
    else await sandbox.restore();
    originalSeconds.push(getSecond());
  }
  expect(new Set(mutantSeconds).size).toBe(3);
  expect(originalSeconds.filter((second) => mutantSeconds.includes(second))).toEqual([]);
});

test('an aborted signal lets the workspace open and close, but gives no incomplete sandbox', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  const workspace = await openWorkspace(repo, ['a.js'], false, { signal: AbortSignal.abort() });
  await expect(workspace.getSandbox(0)).rejects.toThrow('stopped');
  expect(await workspace.close()).toMatchObject({ tree: { identical: true }, notes: [] });
  expect((await openSandbox(repo)).readText('a.js')).toBe('a');
});

test('a sandbox keeps times and modes, and restores a mutated file from the backup as the newest', async () => {
  const repo = createRepository({ 'a.js': 'a', 'b.js': 'b' });
  fs.chmodSync(repo.path('a.js'), 0o777);
  for (const name of ['a.js', 'b.js']) fs.utimesSync(repo.path(name), 1000, 1000);
  const { workspace, sandbox, getPath, readText, hasFile } = await openSandbox(repo);
  const getStats = (name) => fs.statSync(getPath(name));
  expect([await workspace.getSandbox(0), getStats('a.js').mtimeMs]).toEqual([sandbox, 1e6]);
  sandbox.writeFiles(createTexts({ 'a.js': 'first', 'new/file.js': 'new' }));
  sandbox.writeFiles(createTexts({ 'a.js': 'second' }));
  expect([readText('a.js'), readText('new/file.js'), getStats('a.js').mode & 0o777]).toEqual(['second', 'new', 0o777]);
  const mutationTime = getStats('a.js').mtimeMs;
  repo.write({ 'a.js': 'edited meanwhile' });
  sandbox.restoreWrittenFiles();
  expect([readText('a.js'), hasFile('new/file.js')]).toEqual(['a', false]);
  fs.rmSync(getPath('b.js'));
  await sandbox.restore();
  expect([readText('a.js'), hasFile('new'), getStats('b.js').mtimeMs]).toEqual(['a', false, 1e6]);
  expect(getStats('a.js').mtimeMs).toBeGreaterThanOrEqual(mutationTime);
});

test("writeFiles does not follow a link that a test made to the user's files", async () => {
  const repo = createRepository({ 'a.js': 'a', 'lib/b.js': 'b' });
  const { sandbox, getPath, readText } = await openSandbox(repo, ['a.js', 'lib/b.js']);
  for (const name of ['a.js', 'lib']) fs.rmSync(getPath(name), { recursive: true });
  fs.linkSync(repo.path('a.js'), getPath('a.js'));
  fs.symlinkSync(repo.path('lib'), getPath('lib'));
  sandbox.writeFiles(createTexts({ 'a.js': 'm', 'lib/b.js': 'm' }));
  expect([readText('a.js'), readText('lib/b.js'), repo.read('a.js'), repo.read('lib/b.js')]).toEqual([
    'm',
    'm',
    'a',
    'b',
  ]);
});

test('a file that the user deletes during the run is reported, and does not stop a restore', async () => {
  const repo = createRepository({ 'a.js': 'a', 'b.js': 'b' });
  const { workspace, sandbox, getPath } = await openSandbox(repo);
  for (const file of [getPath('b.js'), repo.path('b.js')]) fs.rmSync(file);
  await sandbox.restore();
  expect((await workspace.close()).tree.changed).toEqual(['b.js']);
});

test('a sandbox that cannot be completed is removed', async () => {
  const repo = createRepository({ 'a.js': 'a', 'b.js': 'b' });
  const workspace = await openWorkspace(repo, ['a.js']);
  fs.rmSync(repo.path('b.js'));
  fs.mkdirSync(repo.path('b.js'));
  await expect(workspace.getSandbox(1)).rejects.toThrow('EISDIR');
  expect(fs.globSync(`${repo.env.MUTANT_HOME}/sandboxes/*-1{,.*}`)).toEqual([]);
});

test("git in a sandbox has the user's history but no hook, and a restore undoes a commit", async () => {
  const repo = createRepository({ 'a.js': 'a', '.git/hooks/pre-commit': '' });
  fs.renameSync(repo.path('.git/info'), `${repo.outside}/info`);
  fs.symlinkSync(`${repo.outside}/info`, repo.path('.git/info'));
  repo.git('config', 'core.worktree', repo.root);
  const { sandbox, getPath, hasFile } = await openSandbox(repo);
  expect([hasFile('.git/hooks'), fs.lstatSync(getPath('.git/info')).isDirectory()]).toEqual([false, true]);
  sandbox.writeFiles(createTexts({ 'a.js': 'm' }));
  repo.git('-C', sandbox.root, 'commit', '-qam', 'mutant');
  await sandbox.restore();
  expect(repo.git('-C', sandbox.root, 'rev-parse', '--show-toplevel', 'HEAD')).toBe(
    `${sandbox.root}\n${repo.git('rev-parse', 'HEAD')}`,
  );
  expect(repo.git('-C', sandbox.root, 'status', '--porcelain') + repo.git('show', 'HEAD:a.js')).toBe('a');
});

test('findFileContaining reads .env files, but no large or other ignored file', async () => {
  const repo = createRepository({ 'a.js': 'a', 'gone.js': '', '.gitignore': '.env*\nlog\n' });
  repo.write({ 'gone.js': null, log: 'needle', large: 'needle'.padEnd(1 << 20) });
  fs.symlinkSync('log', repo.path('link'));
  expect((await openWorkspace(repo, ['a.js'])).findFileContaining('needle')).toBeUndefined();
  repo.write({ '.env.test': 'ROOT=needle' });
  expect((await openWorkspace(repo, ['a.js'])).findFileContaining('needle')).toBe('.env.test');
});
