/**
 * Returns the mode and content hash of a file, the target of a symlink, or the code of the error in reading it.
 * Worker threads evaluate the source text of this function, so it must not refer to anything outside itself.
 */
export function computeFingerprint(file: string): string {
  const fs = process.getBuiltinModule('node:fs');
  const { createHash, hash } = process.getBuiltinModule('node:crypto');
  const chunkBytes = 1 << 20;

  function hashLargeFile(): string {
    const chunk = Buffer.allocUnsafe(chunkBytes);
    const streamingHash = createHash('sha256');
    const descriptor = fs.openSync(file, 'r');
    try {
      for (let size = fs.readSync(descriptor, chunk); size > 0; size = fs.readSync(descriptor, chunk)) {
        streamingHash.update(chunk.subarray(0, size));
      }
      return streamingHash.digest('base64');
    } finally {
      fs.closeSync(descriptor);
    }
  }

  try {
    const stats = fs.lstatSync(file);
    if (stats.isSymbolicLink()) return `link ${fs.readlinkSync(file)}`;
    if (!stats.isFile()) return `${stats.mode} `;
    return `${stats.mode} ${stats.size < chunkBytes ? hash('sha256', fs.readFileSync(file), 'base64') : hashLargeFile()}`;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code ?? 'unreadable';
  }
}
