import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { computeFingerprint } from '../../src/sandbox/fingerprint.js';
import { createRepository } from '../support/repo.js';
import { openWorkspace } from './support.js';

test('every kind of change is named, in order, but not our own output or an ignored file', async () => {
  const repo = createRepository({ bytes: 'a', mode: '', same: '', staged: 'a', '.gitignore': 'ignored*\n' });
  repo.write({ bytes: 'b', staged: 'b', untracked: 'a', ignored: 'a', 'ignored-target': 'a', 'report.md': 'old' });
  repo.git('init', '-q', 'nested');
  const workspace = await openWorkspace(repo, ['ignored-target']);
  expect(workspace.files).toContain('nested');
  repo.write({ bytes: 'c', untracked: 'b', ignored: 'b', 'ignored-target': 'b', added: '', committed: '' });
  repo.write({ 'report.md': null, 'nested/file': '' });
  fs.chmodSync(repo.path('mode'), 0o600);
  fs.chmodSync(repo.path('nested'), 0o700);
  repo.git('add', 'committed');
  repo.git('commit', '-q', '-m', 'during the run');
  repo.git('add', 'staged');
  const changed = ['added', 'bytes', 'committed', 'ignored-target', 'mode', 'nested', 'staged', 'untracked'];
  expect(await workspace.close()).toEqual({ tree: { identical: false, files: 8, changed }, notes: [] });
});

test('a fingerprint covers the last byte of a large file, and tells why a file cannot be read', () => {
  const repo = createRepository({});
  const fingerprints = ['a', 'b'].map((last) => {
    repo.write({ large: last.padStart(3 << 20) });
    return computeFingerprint(repo.path('large'));
  });
  expect(fingerprints[0]).not.toBe(fingerprints[1]);
  expect(computeFingerprint(repo.path('missing'))).toBe('ENOENT');
});

test.each([false, true])('an edit just after a file was copied fails the proof (in place: %s)', async (inPlace) => {
  const repo = createRepository({});
  // Untracked, so that the status does not change.
  repo.write({ 'a.js': 'a', 'b.js': 'b' });
  // A copy is created after its source has been read.
  const { openSync } = fs;
  vi.spyOn(fs, 'openSync').mockImplementation((file, flags, mode) => {
    if (flags === 'wx' && file.endsWith('.js')) fs.writeFileSync(repo.path(file.split('/').at(-1)), 'edited');
    return openSync(file, flags, mode);
  });
  const workspace = await openWorkspace(repo, ['a.js'], inPlace).finally(() => vi.restoreAllMocks());
  expect((await workspace.close()).tree.changed).toEqual(['a.js', 'b.js']);
});

test.each([
  [2, true, []],
  [3, false, ['git could not read the tree after the run.']],
])('if git is cut short %i times at the end, the tree is proved: %s', async (failures, identical, notes) => {
  const repo = createRepository({ 'a.js': 'a' });
  const workspace = await openWorkspace(repo, ['a.js']);
  const count = `${repo.outside}/count`;
  const failing = `echo >> ${count}; test $(wc -l < ${count}) -gt ${failures} || exit 130`;
  fs.writeFileSync(`${repo.outside}/git`, `#!/bin/sh\n${failing}\nPATH="${process.env.PATH}" exec git "$@"\n`, {
    mode: 0o755,
  });
  vi.stubEnv('PATH', `${repo.outside}:${process.env.PATH}`);
  expect(await workspace.close()).toMatchObject({ tree: { identical }, notes });
});

test.each([false, true])('a run leaves no file open (in place: %s)', async (inPlace) => {
  const repo = createRepository({ 'a.js': 'a' });
  const [opened, closed] = ['openSync', 'closeSync'].map((name) => vi.spyOn(fs, name));
  const sandbox = await (await openWorkspace(repo, ['a.js'], inPlace)).getSandbox(0);
  sandbox.writeFiles(new Map([['a.js', 'm']]));
  await sandbox.restore();
  const calls = [opened.mock.results.filter(({ type }) => type === 'return').length, closed.mock.calls.length];
  vi.restoreAllMocks();
  expect(calls[1]).toBe(calls[0]);
});

test('an edit to one of many untracked files fails the proof', async () => {
  const repo = createRepository({});
  repo.write(Object.fromEntries(Array.from({ length: 1500 }, (_, index) => [`${index}.txt`, 'old'])));
  const workspace = await openWorkspace(repo, []);
  repo.write({ '999.txt': 'new' });
  expect((await workspace.close()).tree).toEqual({ identical: false, files: 1500, changed: ['999.txt'] });
});
