import type { Stats } from 'node:fs';

/** Paths are joined by NUL, because one string crosses a thread boundary much faster than an array. */
export interface FileBatch {
  operation: 'stat' | 'mkdir' | 'copy';
  paths: string;
  /** For `copy`: the source of each path. */
  sources?: string;
}

export interface FileBatchResult {
  /** `statFieldCount` numbers for each path, in the order of `statField`. All are 0 for a missing file. */
  stats: Float64Array<ArrayBuffer>;
  errors: { index: number; code?: string; message: string }[];
}

export const statField = { signature: 0, size: 1, ctimeMs: 2, hardLinkId: 3 } as const;
export const statFieldCount = 4;

/** Worker threads evaluate the source text of this function, so it must not refer to anything outside itself. */
export function executeFileBatch(batch: FileBatch): FileBatchResult {
  const fs = process.getBuiltinModule('node:fs');
  const paths = batch.paths.split('\0');
  const sources = batch.sources?.split('\0') ?? [];
  const result: FileBatchResult = { stats: new Float64Array(paths.length * 4), errors: [] };
  const statOptions = { throwIfNoEntry: false } as const;
  const fields = new Float64Array(6);
  const words = new Uint32Array(fields.buffer);

  // A non-zero 53-bit hash, so that comparing and storing a stat result costs one number.
  function hashFields(wordCount: number): number {
    let low = 0xdeadbeef;
    let high = 0x41c6ce57;
    for (let index = 0; index < wordCount; index++) {
      low = Math.imul(low ^ (words[index] as number), 2654435761);
      high = Math.imul(high ^ (words[index] as number), 1597334677);
      low ^= low >>> 15;
      high ^= high >>> 13;
    }
    return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
  }

  function copyFile(source: string, destination: string): Stats {
    const { atimeMs, mtimeMs, mode, size } = fs.statSync(source);
    const isLarge = size > 1 << 20;
    // copyFile truncates its destination, which makes ext4 flush the file on close. A large file gains more from a reflink.
    if (isLarge) fs.copyFileSync(source, destination, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL);
    const content = isLarge ? '' : fs.readFileSync(source);
    const descriptor = fs.openSync(destination, isLarge ? 'r' : 'wx');
    try {
      if (!isLarge) fs.writeFileSync(descriptor, content);
      fs.fchmodSync(descriptor, mode);
      // Build tools compare modification times.
      fs.futimesSync(descriptor, atimeMs / 1000, mtimeMs / 1000);
      return fs.fstatSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  for (let index = 0; index < paths.length; index++) {
    const file = paths[index] as string;
    try {
      if (batch.operation === 'mkdir') fs.mkdirSync(file, 0o755);
      const stats =
        batch.operation === 'copy' ? copyFile(sources[index] as string, file) : fs.lstatSync(file, statOptions);
      if (!stats) continue;
      fields[0] = stats.dev;
      fields[1] = stats.ino;
      fields[2] = stats.mode;
      fields[3] = stats.size;
      fields[4] = stats.mtimeMs;
      fields[5] = stats.ctimeMs;
      result.stats[index * 4] = hashFields(12);
      result.stats[index * 4 + 1] = stats.size;
      result.stats[index * 4 + 2] = stats.ctimeMs;
      result.stats[index * 4 + 3] = stats.nlink > 1 ? hashFields(4) : 0;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      result.errors.push({ index, code, message });
    }
  }
  return result;
}
