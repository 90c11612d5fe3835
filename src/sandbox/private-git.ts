import fs from 'node:fs';
import path from 'node:path';
import type { Repository } from '../git/repository.js';
import { createLayoutEntry, type LayoutEntry } from './layout.js';

/** Returns the entries of a git directory that reads the repository's objects and has no path to write to it. */
export function listPrivateGitEntries({ root, gitDirectory, commonDirectory }: Repository): Map<string, LayoutEntry> {
  const entries = new Map<string, LayoutEntry>();
  const setEntry = (name: string, entry: LayoutEntry): unknown => entries.set(path.join(root, '.git', name), entry);

  function addCopy(source: string, name: string): void {
    const stats = fs.statSync(source, { throwIfNoEntry: false });
    if (stats?.isFile()) setEntry(name, createLayoutEntry('file', fs.realpathSync(source)));
    if (!stats?.isDirectory()) return;
    setEntry(name, createLayoutEntry('directory', source));
    for (const child of fs.readdirSync(source)) addCopy(path.join(source, child), path.join(name, child));
  }

  // A linked worktree has its own HEAD, and with reftable its own table for it, so its two directories stay apart.
  const common = fs.realpathSync(gitDirectory) === fs.realpathSync(commonDirectory) ? '' : 'common';
  for (const name of ['', common, `${common}/objects`, `${common}/objects/info`])
    setEntry(name, createLayoutEntry('directory', ''));
  setEntry(
    `${common}/objects/info/alternates`,
    createLayoutEntry('text', `${path.join(commonDirectory, 'objects')}\n`),
  );
  if (common) setEntry('commondir', createLayoutEntry('text', `${common}\n`));
  for (const name of ['HEAD', 'refs', 'packed-refs', 'reftable', 'shallow', 'info'])
    addCopy(path.join(commonDirectory, name), path.join(common, name));
  for (const name of fs.readdirSync(gitDirectory)) {
    if (/^(HEAD|index|sharedindex\..*|reftable|info)$/.test(name)) addCopy(path.join(gitDirectory, name), name);
  }
  // core.worktree would point git back at the user's tree. A remote's URL or header can hold a token.
  const config = fs.readFileSync(path.join(commonDirectory, 'config'), 'utf8');
  const privateConfig = config.replace(/^\s*(worktree|bare|fsmonitor)\s*=.*$/gim, '');
  setEntry(`${common}/config`, { ...createLayoutEntry('text', privateConfig), isSecret: true });
  return entries;
}
