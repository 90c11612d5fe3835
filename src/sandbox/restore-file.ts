import fs from 'node:fs';
import path from 'node:path';

/** Only its owner may set a file's mode, even to what it is, and a file that we can write need not be ours. */
function setMode(file: string, mode: number): void {
  if (fs.statSync(file).mode !== mode) fs.chmodSync(file, mode);
}

/** Writes into the same inode, so that the owner, hard links and attributes stay, and no stray file can be left. */
export function overwriteFile(file: string, bytes: Buffer, mode: number): void {
  setMode(file, mode | 0o200);
  try {
    // Not truncated first: the blocks stay ours on a full disk.
    const descriptor = fs.openSync(file, 'r+');
    try {
      fs.writeFileSync(descriptor, bytes);
      fs.ftruncateSync(descriptor, bytes.length);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  } finally {
    setMode(file, mode);
  }
}

/** Returns true if writing `next` over `previous`, stopped at any point or not yet begun, can leave `bytes`. */
function isPartialWrite(bytes: Buffer, previous: Buffer, next: Buffer): boolean {
  let writtenCount = 0;
  while (writtenCount < bytes.length && bytes[writtenCount] === next[writtenCount]) writtenCount++;
  return bytes.subarray(writtenCount).equals(previous.subarray(writtenCount));
}

/**
 * Copies `file` back from the backup, provided that it holds nothing but the mutant or the original.
 * Returns false, and touches nothing, if someone has edited it.
 */
export function restoreFile(file: string, backup: string, mutant: string): boolean {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.copyFileSync(backup, file, fs.constants.COPYFILE_EXCL);
    return true;
  }
  const [current, original, mutated] = [fs.readFileSync(file), fs.readFileSync(backup), Buffer.from(mutant)];
  const { mode } = fs.statSync(backup);
  if (current.equals(original)) {
    setMode(file, mode);
    return true;
  }
  if (!isPartialWrite(current, original, mutated) && !isPartialWrite(current, mutated, original)) return false;
  overwriteFile(file, original, mode);
  return true;
}
