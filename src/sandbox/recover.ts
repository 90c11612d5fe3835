import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../core/errors.js';
import type { Repository } from '../git/repository.js';
import { killMarked } from '../process/process-table.js';
import {
  clearPendingWrites,
  closeJournal,
  createInPlaceConflictError,
  readJournal,
  readPendingWrites,
} from './journal.js';
import { isAlive } from './process-owner.js';
import { restoreFile } from './restore-file.js';
import { getBackupDirectory } from './run-directory.js';

/**
 * Restores the files that a killed --in-place run mutated. Returns a message, or undefined if there was no such run.
 * A file edited since is never overwritten: that stops the command, unless `keepEdits` accepts the file as it is.
 */
export function recoverWorkingTree({ root, gitDirectory }: Repository, keepEdits: boolean): string | undefined {
  const journal = readJournal(gitDirectory);
  if (!journal) return undefined;
  if (isAlive(journal.owner)) throw createInPlaceConflictError(journal.owner);
  killMarked(`${path.basename(journal.state)}:`);

  const backup = getBackupDirectory(journal.state);
  if (!fs.existsSync(journal.state) && !keepEdits) {
    throw new UserError(
      `A killed --in-place run may have left a mutant in this tree, and its backup (${backup}) is gone.\n` +
        'Check `git diff`, then run `mutant recover --keep-edits`.',
      'needs-recovery',
    );
  }
  const pending = [...readPendingWrites(journal.state)];
  const edited = pending
    .filter(([name, mutant]) => !restoreFile(path.join(root, name), path.join(backup, name), mutant))
    .map(([name]) => name);
  if (edited.length > 0 && !keepEdits) {
    const versions = edited.map(
      (name) => `  yours:    ${path.join(root, name)}\n  original: ${path.join(backup, name)}`,
    );
    throw new UserError(
      `An --in-place run left a mutant in ${edited.join(', ')}, which has been edited since. Both versions are kept:\n` +
        `${versions.join('\n')}\nCompare them and take the mutant out, then run \`mutant recover --keep-edits\`.`,
      'needs-recovery',
    );
  }
  clearPendingWrites(journal.state);
  // The killed run's tests may have deleted files, and now only the user can tell.
  const hasLostFiles = fs.existsSync(backup) && hasMissingFiles(root, backup);
  const keepBackup = edited.length > 0 || hasLostFiles;
  closeJournal(gitDirectory, journal, keepBackup);

  const restored = pending.map(([name]) => name).filter((name) => !edited.includes(name));
  return [
    restored.length > 0
      ? `Restored ${restored.join(', ')} after a killed --in-place run. If your tests build, build again.`
      : 'Cleared the lock of a killed --in-place run.',
    edited.length > 0 ? `Kept your version of ${edited.join(', ')}.` : '',
    hasLostFiles ? 'Some files that were there before that run are gone.' : '',
    keepBackup ? `The backup stays in ${backup}` : '',
  ]
    .filter(Boolean)
    .join(' ');
}

function hasMissingFiles(root: string, backup: string): boolean {
  const names = fs.readdirSync(backup, { recursive: true, encoding: 'utf8' });
  return names.some((name) => !fs.existsSync(path.join(root, name)));
}
