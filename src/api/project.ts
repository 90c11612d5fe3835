import { realpathSync } from 'node:fs';
import type { Config, Project } from '../core/config.js';
import { UserError } from '../core/errors.js';
import { findRepository } from '../git/repository.js';
import { hasJournal } from '../sandbox/journal-file.js';
import { loadConfig } from './config.js';

export interface OpenOptions {
  /** For commands that need no repository. */
  isRepositoryOptional?: boolean;
  /** Receives the description of what was restored after a killed --in-place run. */
  onRecovered?: (message: string) => void;
  keepEdits?: boolean;
}

/** Finds the repository and its config. Files that a killed --in-place run left mutated are restored first. */
export async function openProject(directory: string, overrides: Config, options: OpenOptions = {}): Promise<Project> {
  if (process.platform === 'win32') {
    throw new UserError(
      'Windows is not supported. Run mutant in WSL, on a checkout in its own file system.',
      'unsupported-platform',
    );
  }
  const cwd = realpathSync(directory);
  const repository = await findRepository(cwd).catch((error: unknown) => {
    if (!options.isRepositoryOptional) throw error;
  });
  if (repository && !options.isRepositoryOptional && hasJournal(repository.gitDirectory)) {
    const { recoverWorkingTree } = await import('../sandbox/recover.js');
    const message = recoverWorkingTree(repository, options.keepEdits ?? false);
    if (message) options.onRecovered?.(message);
  }
  const root = repository?.root ?? cwd;
  return { root, cwd, ...loadConfig(root, cwd, overrides) };
}
