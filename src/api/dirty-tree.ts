import path from 'node:path';
import type { Project } from '../core/config.js';
import { UserError } from '../core/errors.js';
import type { GitStatus } from '../git/repository.js';

const maxListedFiles = 10;

/** Throws if `status` lists a file other than a config or `ownFiles`, which are absolute, unless `allowDirty` is set. */
export function assertCleanTree({ root, config }: Project, status: GitStatus, ownFiles: string[]): void {
  const isOwnFile = (file: string): boolean =>
    ownFiles.includes(path.join(root, file)) || path.basename(file) === '.mutantrc.json';
  const uncommittedFiles = [...status].filter(([file]) => !isOwnFile(file));
  if (config.allowDirty || uncommittedFiles.length === 0) return;
  const lines = uncommittedFiles.slice(0, maxListedFiles).map(([file, code]) => `  ${code} ${file}`);
  if (uncommittedFiles.length > maxListedFiles) lines.push(`  and ${uncommittedFiles.length - maxListedFiles} more`);
  throw new UserError(
    `The working tree has uncommitted changes:\n${lines.join('\n')}\nCommit them, or pass --allow-dirty.`,
    'dirty-tree',
  );
}
