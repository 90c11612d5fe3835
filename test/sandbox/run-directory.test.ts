import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { UserError } from '../../src/core/errors.js';
import { getStorageDirectories } from '../../src/sandbox/storage.js';
import { createRepository, createScratchDirectory } from '../support/repo.js';
import { getStateDirectory, openWorkspace, simulateKill, spawnDaemon } from './support.js';

test("a killed run's daemons and scratch directory are removed, and a live run's are kept", async () => {
  const repo = createRepository({ 'a.js': 'a' });
  const [killed, live] = [await openWorkspace(repo, ['a.js']), await openWorkspace(repo, ['a.js'])];
  simulateKill(repo, killed);
  const daemon = spawnDaemon(killed.runId);
  await (await openWorkspace(repo, [])).close();
  expect(await daemon).toBe('SIGKILL');
  expect([killed, live].map(({ scratchDirectory }) => fs.existsSync(scratchDirectory))).toEqual([false, true]);
});

test('a home whose directory is a link is refused, since another user could have made it', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  fs.mkdirSync(repo.env.MUTANT_HOME);
  fs.symlinkSync(createScratchDirectory(), `${repo.env.MUTANT_HOME}/sandboxes`);
  await expect(openWorkspace(repo, [])).rejects.toThrow(/^Cannot use .*not a directory that you own/);
});

test('only the newest runs keep their logs, and a home inside the repository is refused', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  const runs = path.join(repo.env.MUTANT_HOME, 'runs');
  const old = Array.from({ length: 25 }, (_, index) => `${1e12 + index}-00000000`);
  for (const name of [...old, 'not-ours']) fs.mkdirSync(path.join(runs, name), { recursive: true });
  fs.writeFileSync(path.join(runs, old[0], 'keep'), '');
  const workspace = await openWorkspace(repo, ['a.js']);
  await workspace.close();
  expect(fs.readdirSync(runs).sort()).toEqual([old[0], ...old.slice(5), workspace.runId, 'not-ours']);
  await expect(openWorkspace({ ...repo, env: { MUTANT_HOME: repo.path('home') } }, [])).rejects.toThrow(
    'inside the repository',
  );
});

test('a link does not hide that the home is inside the repository, and a refusal makes nothing there', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  fs.symlinkSync(repo.root, `${repo.outside}/alias`);
  const opening = openWorkspace({ ...repo, env: { MUTANT_HOME: `${repo.outside}/alias/home` } }, []);
  await expect(opening).rejects.toThrow(/^\S+ is inside the repository/);
  await expect(opening).rejects.toBeInstanceOf(UserError);
  expect(fs.existsSync(repo.path('home'))).toBe(false);
});

test('the home is private, even if it was not before', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  const home = repo.env.MUTANT_HOME;
  const modes = () =>
    [home, `${home}/runs`, `${home}/sandboxes`].map((directory) => fs.statSync(directory).mode & 0o777);
  await openWorkspace(repo, []);
  fs.chmodSync(`${home}/runs`, 0o755);
  await openWorkspace(repo, []);
  expect(modes()).toEqual([0o700, 0o700, 0o700]);
});

test.skipIf(process.getuid() !== 0)("another user's directory is no home (needs root)", async () => {
  const repo = createRepository({ 'a.js': 'a' });
  fs.mkdirSync(`${repo.env.MUTANT_HOME}/sandboxes`, { recursive: true });
  fs.chownSync(`${repo.env.MUTANT_HOME}/sandboxes`, 65534, 65534);
  await expect(openWorkspace(repo, [])).rejects.toThrow('not a directory that you own');
});

test('backups go to the XDG state directory, and sandboxes outside TMPDIR', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('MUTANT_HOME', '').stubEnv('XDG_STATE_HOME', '').stubEnv('XDG_CACHE_HOME', '');
  expect(getStorageDirectories()).toEqual({
    cache: `${os.homedir()}/.cache/diff-mutant`,
    runs: `${os.homedir()}/.local/state/diff-mutant`,
    sandboxes: `/var/tmp/diff-mutant-${process.getuid()}`,
  });
  vi.stubEnv('XDG_STATE_HOME', '/state');
  expect(getStorageDirectories().runs).toBe('/state/diff-mutant');
});

test('a run with nothing to mutate creates no sandbox, and any run keeps only its logs', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  const empty = await openWorkspace(repo, []);
  expect(await empty.close()).toEqual({ tree: { identical: true, files: 1, changed: [] }, notes: [] });
  expect(fs.readdirSync(`${repo.env.MUTANT_HOME}/sandboxes`)).toEqual([]);

  const workspace = await openWorkspace(repo, ['a.js']);
  const state = getStateDirectory(repo, workspace);
  const log = workspace.saveLog(`a/b ${'long'.repeat(100)}`, 'output');
  expect([path.dirname(log), fs.readFileSync(log, 'utf8')]).toEqual([`${state}/logs`, 'output']);
  await workspace.close();
  expect([fs.readdirSync(state), fs.existsSync(workspace.scratchDirectory)]).toEqual([['logs', 'project'], false]);
  fs.rmSync(`${state}/logs`, { recursive: true });
  expect(workspace.saveLog('nowhere', '')).toBeUndefined();
});

test('a long MUTANT_HOME still gives paths that can hold a Unix socket', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  repo.env.MUTANT_HOME += `/${'x'.repeat(100)}`;
  const workspace = await openWorkspace(repo, ['a.js']);
  const sandbox = await workspace.getSandbox(0);
  const { TMPDIR } = sandbox.getEnvironment({});
  expect(Math.max(TMPDIR.length, workspace.scratchDirectory.length)).toBeLessThanOrEqual(56);
  expect(fs.realpathSync(TMPDIR)).toBe(`${sandbox.baseDirectory}/tmp`);
  await workspace.close();
  expect(fs.existsSync(workspace.scratchDirectory)).toBe(false);
});

test('a run ends in order though its home was removed meanwhile', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  const workspace = await openWorkspace(repo, ['a.js']);
  fs.rmSync(repo.env.MUTANT_HOME, { recursive: true });
  expect((await workspace.close()).tree.identical).toBe(true);
});
