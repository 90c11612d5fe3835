import { randomUUID } from 'node:crypto';
import fs from 'node:fs';

/**
 * Replaces `file`, or the target of that symlink, durably and with its mode. On failure the old content stays.
 * The packages for this ignore a short write, so on a full disk they replace the file with a truncated one.
 */
export function writeFileAtomically(file: string, text: string): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  const target = stats ? fs.realpathSync(file) : file;
  const temporaryFile = `${target}.${randomUUID().slice(0, 8)}`;
  try {
    fs.writeFileSync(temporaryFile, text, { flag: 'wx', flush: true });
    if (stats) fs.chmodSync(temporaryFile, stats.mode);
    fs.renameSync(temporaryFile, target);
  } finally {
    fs.rmSync(temporaryFile, { force: true });
  }
}
