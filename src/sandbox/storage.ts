import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { getErrorMessage, UserError } from '../core/errors.js';
import { isInside } from '../core/paths.js';
import { resolveRealPath } from './file-system.js';

export interface StorageDirectories {
  /** Holds a directory with the backup and the logs of each run. */
  runs: string;
  /** Holds the sandboxes of all projects. */
  sandboxes: string;
  /** Holds the stored test runs of all projects. */
  cache: string;
}

export function getStorageDirectories(): StorageDirectories {
  const home = process.env.MUTANT_HOME;
  if (home)
    return {
      runs: path.resolve(home, 'runs'),
      sandboxes: path.resolve(home, 'sandboxes'),
      cache: path.resolve(home, 'cache'),
    };
  return {
    runs: path.resolve(process.env.XDG_STATE_HOME || path.join(os.homedir(), '.local/state'), 'diff-mutant'),
    cache: path.resolve(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'diff-mutant'),
    // Not TMPDIR, which suites empty, nor below a dot directory, which globs and static file servers skip.
    sandboxes: `/var/tmp/diff-mutant-${process.getuid?.()}`,
  };
}

function createPrivateDirectory(directory: string, projectRoot: string): string {
  const advice = 'Set MUTANT_HOME to a directory of your own outside the repository.';
  if (isInside(projectRoot, resolveRealPath(directory))) {
    throw new UserError(`${directory} is inside the repository. ${advice}`, 'cannot-write');
  }
  try {
    fs.mkdirSync(directory, { recursive: true, mode: 0o700 });
    const stats = fs.lstatSync(directory);
    if (!stats.isDirectory() || stats.uid !== process.getuid?.()) throw new Error('it is not a directory that you own');
    fs.chmodSync(directory, 0o700);
    return fs.realpathSync(directory);
  } catch (error) {
    throw new UserError(`Cannot use ${directory}: ${getErrorMessage(error)}. ${advice}`, 'cannot-write');
  }
}

/** Creates the directories, readable only by the user since they can hold `.env` files. Returns their real paths. */
export function openStorage(projectRoot: string): StorageDirectories {
  const directories = Object.entries(getStorageDirectories());
  const entries = directories.map(([name, directory]) => [name, createPrivateDirectory(directory, projectRoot)]);
  return Object.fromEntries(entries) as StorageDirectories;
}
