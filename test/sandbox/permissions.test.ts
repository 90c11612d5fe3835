import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { findRepository, readStatus } from '../../src/git/repository.js';
import { removeTreeSync } from '../../src/sandbox/file-system.js';
import { restoreFile } from '../../src/sandbox/restore-file.js';
import { Workspace } from '../../src/sandbox/workspace.js';
import { createRepository, createScratchDirectory } from '../support/repo.js';

/** Permissions mean nothing to root, so root does this as another user. */
function runUnprivileged(task, directory = createScratchDirectory()) {
  const isRoot = process.geteuid() === 0;
  fs.chmodSync(directory, 0o777);
  if (isRoot) process.seteuid(65534);
  try {
    task((name) => path.join(directory, name));
  } finally {
    if (isRoot) process.seteuid(0);
  }
}

test('a read-only file is restored and stays read-only; one that is already right is not written', () =>
  runUnprivileged((getPath) => {
    const [file, backup] = ['file', 'backup'].map(getPath);
    fs.writeFileSync(backup, 'original', { mode: 0o444 });
    fs.writeFileSync(file, 'mutant', { mode: 0o444 });
    expect(restoreFile(file, backup, 'mutant')).toBe(true);
    expect([fs.readFileSync(file, 'utf8'), fs.statSync(file).mode & 0o777]).toEqual(['original', 0o444]);
    fs.utimesSync(file, 1, 1);
    restoreFile(file, backup, 'mutant');
    expect(fs.statSync(file).mtimeMs).toBe(1000);
  }));

test('a copy with read-only directories is removed, and what it links to is left alone', () =>
  runUnprivileged((getPath) => {
    for (const name of ['copy/locked', 'mine']) fs.mkdirSync(getPath(name), { recursive: true });
    fs.writeFileSync(getPath('copy/locked/file'), '');
    fs.symlinkSync(getPath('mine'), getPath('copy/locked/link'));
    for (const name of ['copy/locked', 'mine']) fs.chmodSync(getPath(name), 0o555);
    removeTreeSync(getPath('copy'));
    expect([fs.existsSync(getPath('copy')), fs.statSync(getPath('mine')).mode & 0o777]).toEqual([false, 0o555]);
  }));

test.skipIf(process.geteuid() !== 0)("a writable file that is another user's is restored (needs root)", () => {
  const directory = createScratchDirectory();
  for (const [name, text] of Object.entries({ file: 'mutant', backup: 'original' })) {
    fs.writeFileSync(path.join(directory, name), text);
    fs.chmodSync(path.join(directory, name), 0o666);
  }
  runUnprivileged((getPath) => expect(restoreFile(getPath('file'), getPath('backup'), 'mutant')).toBe(true), directory);
  expect(fs.readFileSync(path.join(directory, 'file'), 'utf8')).toBe('original');
});

test('a sandbox skips unreadable ignored files, and restores read-only files and locked directories', async () => {
  const repo = createRepository({ 'lib/a.js': 'a', '.gitignore': 'database*\n' });
  repo.write({ database: '', 'databases/file': '' });
  for (const name of ['database', 'databases']) fs.chmodSync(repo.path(name), 0);
  fs.chmodSync(repo.path('lib/a.js'), 0o444);
  const [repository, status] = await Promise.all([findRepository(repo.root), readStatus(repo.root)]);
  const isRoot = process.geteuid() === 0;
  vi.stubEnv('MUTANT_HOME', repo.env.MUTANT_HOME).stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
  try {
    if (isRoot) {
      execFileSync('chown', ['-R', '65534', repo.outside]);
      process.seteuid(65534);
      vi.spyOn(process, 'getuid').mockReturnValue(65534);
    }
    const sources = new Map([['lib/a.js', 'a']]);
    const workspace = await Workspace.open({ repository, status, sources, ownFiles: [], inPlace: false });
    const sandbox = await workspace.getSandbox(0);
    expect(fs.readdirSync(sandbox.root).sort()).toEqual(['.git', '.gitignore', 'lib']);
    sandbox.writeFiles(new Map([['lib/a.js', 'm']]));
    fs.chmodSync(`${sandbox.root}/lib`, 0);
    await sandbox.restore();
    const file = `${sandbox.root}/lib/a.js`;
    expect([fs.readFileSync(file, 'utf8'), fs.statSync(file).mode & 0o777]).toEqual(['a', 0o444]);
  } finally {
    if (isRoot) process.seteuid(0);
    fs.chmodSync(repo.path('databases'), 0o700);
    vi.restoreAllMocks().unstubAllEnvs();
  }
});
