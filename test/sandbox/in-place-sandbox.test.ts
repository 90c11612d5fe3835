import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { hasJournal } from '../../src/sandbox/journal-file.js';
import { recoverWorkingTree } from '../../src/sandbox/recover.js';
import { createRepository } from '../support/repo.js';
import { snapshotFiles } from '../support/run.js';
import { countFlushes, getStateDirectory, openWorkspace, spawnDaemon } from './support.js';

const original = 'one\ntwo\nthree\nfour\nfive\n';
const mutant = original.replace('one', 'ONE');

async function createMutatedScenario(text = mutant) {
  const repo = createRepository({
    'a.js': original,
    'lib/b.js': 'b',
    'lib/c.js': 'c',
    '.gitignore': 'node_modules\n.env\n',
  });
  repo.write({ 'node_modules/dep/index.js': '', 'node_modules/.lock': '', '.env': 'SECRET=1' });
  fs.symlinkSync('a.js', repo.path('link'));
  const before = snapshotFiles(repo);
  const workspace = await openWorkspace(repo, ['a.js'], true);
  const sandbox = await workspace.getSandbox(0);
  sandbox.writeFiles(new Map([['a.js', text]]));
  const journal = repo.path('.git/mutant-in-place.json');
  const state = getStateDirectory(repo, workspace);
  /** As if the run had been killed. */
  const abandonJournal = () =>
    fs.writeFileSync(journal, JSON.stringify({ state, owner: { pid: process.pid, started: 'earlier' } }));
  const runRecovery = (keepEdits = false) => recoverWorkingTree(workspace.repository, keepEdits);
  return { repo, before, workspace, sandbox, journal, state, abandonJournal, runRecovery };
}

test('deleted files and links come back, with the mode that a test changed', async () => {
  const { repo, before, workspace, sandbox, journal, state } = await createMutatedScenario();
  expect(fs.readdirSync(`${state}/backup`).sort()).toEqual(['.env', '.gitignore', 'a.js', 'lib']);
  for (const name of ['a.js', 'lib', 'link']) fs.rmSync(repo.path(name), { recursive: true });
  expect(await sandbox.restore()).toEqual([]);
  sandbox.writeFiles(new Map([['a.js', mutant]]));
  repo.write({ 'a.js': original });
  fs.chmodSync(repo.path('a.js'), 0o400);
  await sandbox.restore();
  expect(snapshotFiles(repo)).toEqual(before);
  expect((await workspace.close()).notes).toEqual([
    'Deleted during the run, and copied back: lib/b.js, lib/c.js, link.',
  ]);
  expect([journal, `${state}/backup`].filter(fs.existsSync)).toEqual([]);
});

test('a rewritten file is reported each time, and never overwritten', async () => {
  const { repo, workspace, sandbox, state } = await createMutatedScenario();
  expect(await sandbox.restore()).toEqual([]);
  repo.write({ 'lib/b.js': 'new' });
  expect([await sandbox.restore(), await sandbox.restore(), repo.read('lib/b.js')]).toEqual([
    ['lib/b.js'],
    ['lib/b.js'],
    'new',
  ]);
  expect((await workspace.close()).notes.join()).toContain(`${state}/backup`);
  expect(fs.readFileSync(`${state}/backup/lib/b.js`, 'utf8')).toBe('b');
});

test.each([
  ['beside the mutant', `${mutant}mine\n`, `${original}mine\n`],
  ['from a buffer without it', `${original}mine\n`, `${original}mine\n`],
  ['two lines below it', mutant.replace('three', 'mine'), original.replace('three', 'mine')],
  ['over the mutant', mutant.replace('ONE', 'mine'), undefined],
  ['on its lines', mutant.replace('two', 'mine'), undefined],
  ['in another encoding', Buffer.from(`${mutant}\xe9`, 'latin1'), undefined],
])('an edit saved %s is kept', async (_, saved, cleaned) => {
  const { repo, workspace, sandbox, journal, state } = await createMutatedScenario();
  repo.write({ 'a.js': saved });
  await expect(sandbox.restore()).rejects.toThrow(
    cleaned ? 'the mutant was removed from it' : 'may still hold the mutant',
  );
  expect(() => sandbox.writeFiles(new Map([['a.js', mutant]]))).toThrow('was edited during the run');
  expect((await workspace.close()).tree.changed).toEqual(['a.js']);
  expect(fs.readFileSync(repo.path('a.js'))).toEqual(Buffer.from(cleaned ?? saved));
  expect(fs.existsSync(journal)).toBe(!cleaned);
  if (cleaned && cleaned !== saved) expect(fs.readFileSync(`${state}/backup/a.js.edited`, 'utf8')).toBe(saved);
});

test('a live run is neither recovered nor joined, even from another home', async () => {
  const { repo, runRecovery } = await createMutatedScenario();
  expect(runRecovery).toThrow('Another mutant run');
  await expect(
    openWorkspace({ ...repo, env: { MUTANT_HOME: `${repo.outside}/other` } }, ['a.js'], true),
  ).rejects.toThrow('Another mutant run');
  expect([repo.read('a.js'), hasJournal(repo.path('.git'))]).toEqual([mutant, true]);
  expect(fs.readdirSync(repo.path('.git')).filter((name) => name.startsWith('mutant'))).toHaveLength(1);
});

test('a run in copies keeps --in-place out of its own repository only', async () => {
  const [repo, other] = [createRepository({ 'a.js': 'a' }), createRepository({ 'a.js': 'a' })];
  await openWorkspace(repo, ['a.js']);
  await expect(openWorkspace(repo, ['a.js'], true)).rejects.toThrow('Another mutant run');
  await (await openWorkspace(repo, ['a.js'])).close();
  await (await openWorkspace({ ...other, env: repo.env }, ['a.js'], true)).close();
});

test('recovery restores once, and keeps the backup only if something is gone', async () => {
  const whole = await createMutatedScenario();
  whole.abandonJournal();
  const daemon = spawnDaemon(whole.workspace.runId);
  expect([whole.runRecovery(), whole.runRecovery()]).toEqual([
    expect.stringMatching(/^Restored a\.js.*again\.$/),
    undefined,
  ]);
  expect([snapshotFiles(whole.repo), fs.existsSync(`${whole.state}/keep`)]).toEqual([whole.before, false]);
  expect([await daemon, fs.existsSync(`${whole.state}/mutated.json`)]).toEqual(['SIGKILL', false]);

  const lacking = await createMutatedScenario();
  lacking.abandonJournal();
  lacking.repo.write({ 'lib/b.js': null });
  expect(lacking.runRecovery()).toMatch(/are gone\. The backup stays/);
  expect(fs.existsSync(`${lacking.state}/keep`)).toBe(true);
});

test.each([
  [
    'an edited file',
    ({ repo }) => repo.write({ 'a.js': 'mine' }),
    'Both versions are kept',
    'mine',
    /run\. Kept your version of a\.js\. The backup stays/,
  ],
  ['a lost backup', ({ state }) => fs.rmSync(state, { recursive: true }), 'is gone', mutant, /run\.$/],
])('recovery stops at %s until told to keep it', async (_, applyChange, message, kept, expectedMessage) => {
  const run = await createMutatedScenario();
  run.abandonJournal();
  applyChange(run);
  expect(() => run.runRecovery()).toThrow(message);
  expect(run.runRecovery(true)).toMatch(new RegExp(`^Cleared the lock .* ${expectedMessage.source}`));
  expect([run.repo.read('a.js'), fs.existsSync(run.journal)]).toEqual([kept, false]);
});

test('a source that changed since the mutants were placed is refused, and leaves no lock', async () => {
  const repo = createRepository({ 'a.js': 'new' });
  await expect(openWorkspace(repo, [], true, { sources: new Map([['a.js', 'old']]) })).rejects.toThrow(
    /^a\.js changed while/,
  );
  expect(fs.existsSync(repo.path('.git/mutant-in-place.json'))).toBe(false);
});

test('a damaged lock is never taken for no lock, and a removed one does not stop the clean-up', async () => {
  const { journal, runRecovery, sandbox, workspace } = await createMutatedScenario();
  fs.writeFileSync(journal, '{');
  expect(runRecovery).toThrow();
  fs.rmSync(journal);
  await sandbox.restore();
  expect((await workspace.close()).tree.identical).toBe(true);
});

test.each([
  ['renameSync', 'ENOSPC', 'Free some space'],
  ['linkSync', 'ENOSPC', 'Free some space'],
  ['linkSync', 'EACCES', 'Check its permissions'],
])('if %s gives %s while the lock is taken, the run is refused', async (call, code, advice) => {
  const repo = createRepository({ 'a.js': 'a' });
  const spy = vi.spyOn(fs, call).mockImplementation(() => {
    throw Object.assign(new Error(code), { code });
  });
  const opening = openWorkspace(repo, ['a.js'], true).finally(() => spy.mockRestore());
  await expect(opening).rejects.toThrow(`${code}\nNothing was changed. ${advice}`);
});

test.each([false, true])('the backup is flushed to the disk only in place (in place: %s)', async (inPlace) => {
  const repo = createRepository({ 'a.js': 'a' });
  const getBackup = (workspace) => `${getStateDirectory(repo, workspace)}/backup/a.js`;
  expect(await countFlushes(getBackup, () => openWorkspace(repo, ['a.js'], inPlace))).toBe(Number(inPlace));
});

test('a second write needs no restore, and the journal covers both', async () => {
  const repo = createRepository({ 'a.js': 'a', 'b.js': 'b' });
  const workspace = await openWorkspace(repo, ['a.js', 'b.js'], true);
  const sandbox = await workspace.getSandbox(0);
  sandbox.writeFiles(new Map(Object.entries({ 'a.js': 'a1', 'b.js': 'b1' })));
  sandbox.writeFiles(new Map([['a.js', 'a2']]));
  expect([repo.read('a.js'), repo.read('b.js')]).toEqual(['a2', 'b1']);
  const pendingWrites = fs.readFileSync(`${getStateDirectory(repo, workspace)}/mutated.json`, 'utf8');
  expect(pendingWrites).toBe('[["a.js","a2"],["b.js","b1"]]');
  sandbox.restoreWrittenFiles();
  expect([repo.read('a.js'), repo.read('b.js')]).toEqual(['a', 'b']);
  expect([sandbox.baseDirectory, sandbox.getEnvironment({ CARGO_TARGET_DIR: '/target' })]).toEqual([repo.root, {}]);
});

test.each([
  [5, ''],
  [6, ' and 1 more'],
])("%i deleted files come back, the project's own below node_modules too", async (count, more) => {
  const names = Array.from({ length: count }, (_, index) => `fixture/node_modules/${index}`);
  const repo = createRepository({ 'a.js': 'a', ...Object.fromEntries(names.map((name) => [name, name])) });
  const workspace = await openWorkspace(repo, ['a.js'], true);
  fs.rmSync(repo.path('fixture'), { recursive: true });
  await (await workspace.getSandbox(0)).restore();
  const { tree, notes } = await workspace.close();
  expect([tree.identical, notes]).toEqual([
    true,
    [expect.stringContaining(`: ${names.slice(0, 5).join(', ')}${more}.`)],
  ]);
});

test('a run without a mutant needs no room, and only files that were touched are hashed again', async () => {
  const repo = createRepository({ 'a.js': 'a', 'b.js': 'b', 'gone.js': '' });
  repo.write({ 'gone.js': null });
  const workspace = await openWorkspace(repo, ['a.js'], true);
  const sandbox = await workspace.getSandbox(0);
  sandbox.writeFiles(new Map());
  expect([fs.existsSync(`${getStateDirectory(repo, workspace)}/mutated.json`), await sandbox.restore()]).toEqual([
    false,
    [],
  ]);
  const opened = vi.spyOn(fs, 'openSync');
  await sandbox.restore();
  expect(opened.mock.calls.length).toBe(0);
  vi.restoreAllMocks();
  repo.write({ 'gone.js': '' });
  expect(await sandbox.restore()).toEqual(['gone.js']);
});

test('what is gone and has no backup is reported', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  repo.git('init', '-q', 'nested');
  const sandbox = await (await openWorkspace(repo, ['a.js'], true)).getSandbox(0);
  fs.rmSync(repo.path('nested'), { recursive: true });
  expect(await sandbox.restore()).toEqual(['nested']);
});

test.each([
  ['adds', `zero\n${original}`],
  ['removes', original.replace('one\n', '')],
])('a mutant that %s a line is out after an edit, whether the editor had seen it or not', async (_, text) => {
  for (const buffer of [text, original]) {
    const { repo, sandbox } = await createMutatedScenario(text);
    repo.write({ 'a.js': `${buffer}mine\n` });
    await expect(sandbox.restore()).rejects.toThrow('the mutant was removed from it');
    expect(repo.read('a.js')).toBe(`${original}mine\n`);
  }
});
