import { realpathSync } from 'node:fs';
import path from 'node:path';
import { getErrorMessage, UserError } from '../core/errors.js';
import { createGit, splitFields } from './client.js';

export interface Repository {
  root: string;
  /** This working tree's own git directory. */
  gitDirectory: string;
  /** The directory with the objects and refs; it differs from `gitDirectory` in a linked worktree. */
  commonDirectory: string;
  /** Names of the variables that tie a git command to one repository. */
  localVariables: string[];
}

export async function findRepository(cwd: string): Promise<Repository> {
  const output = await createGit(cwd)(
    'rev-parse',
    '--show-toplevel',
    '--absolute-git-dir',
    '--git-common-dir',
    '--local-env-vars',
  ).catch((error: unknown) => {
    const cause = getErrorMessage(error)
      .replace(/git exited with \d+$/, '')
      .trim();
    throw new UserError(
      `Cannot use ${cwd} as a git working tree. Run mutant inside your project's checkout.\n${cause}`,
      'not-a-repository',
    );
  });
  const [root = '', gitDirectory = '', common = '', ...localVariables] = output.trimEnd().split('\n');
  return { root: realpathSync(root), gitDirectory, commonDirectory: path.resolve(cwd, common), localVariables };
}

/** The two-letter codes of `git status --porcelain`, by path. */
export type GitStatus = Map<string, string>;

/** Lists tracked files and non-ignored untracked files. Taking the latter from `status` saves a directory traversal. */
export async function listFiles(root: string, status: GitStatus): Promise<string[]> {
  const tracked = splitFields(await createGit(root)('ls-files', '-z', '--cached'));
  const untracked = [...status].flatMap(([file, code]) => (code === '??' ? file.replace(/\/$/, '') : []));
  return [...new Set([...untracked, ...tracked])];
}

export async function readStatus(root: string): Promise<GitStatus> {
  // --branch adds a first line, since simple-git waits 50 ms on a command with no output.
  const flags = ['--porcelain', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all'];
  const entries = (await createGit(root)('status', ...flags)).split('\0').slice(1, -1);
  return new Map(entries.map((entry) => [entry.slice(3), entry.slice(0, 2)]));
}

/** Returns the id of HEAD's tree. Unlike a commit id, it is the same on every machine that creates the merge commit. */
export async function readHeadTree(root: string): Promise<string> {
  return (await createGit(root)('rev-parse', 'HEAD^{tree}')).trim();
}
