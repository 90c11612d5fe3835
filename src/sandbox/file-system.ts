import fs from 'node:fs';
import path from 'node:path';

/** Like `lstat`, but returns undefined for any path that cannot be reached. */
export function tryLstat(file: fs.PathLike): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Returns the text of `file`, or '' if it cannot be read. */
export function tryReadText(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

const maxSymlinkDepth = 40;

/** Like `realpath`, but also for a path that does not exist: returns where a write to `file` would create it. */
export function resolveRealPath(file: string, symlinkDepth = 0): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    const directory = resolveRealPath(path.dirname(file), symlinkDepth);
    const resolved = path.join(directory, path.basename(file));
    if (symlinkDepth >= maxSymlinkDepth || !tryLstat(resolved)?.isSymbolicLink()) return resolved;
    return resolveRealPath(path.resolve(directory, fs.readlinkSync(resolved)), symlinkDepth + 1);
  }
}

function makeTreeWritable(directory: string): void {
  if (!tryLstat(directory)?.isDirectory()) return;
  fs.chmodSync(directory, 0o700);
  for (const name of fs.readdirSync(directory)) makeTreeWritable(path.join(directory, name));
}

/** Also removes read-only directories, which tests and build tools leave behind. Never follows a symlink. */
export function removeTreeSync(target: string): void {
  // rmSync skips a dangling symlink in some Node releases.
  if (tryLstat(target)?.isDirectory() === false) fs.unlinkSync(target);
  try {
    fs.rmSync(target, { recursive: true, force: true });
  } catch {
    makeTreeWritable(target);
    fs.rmSync(target, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function removeTree(target: string | Buffer): Promise<void> {
  await fs.promises.rm(target, { recursive: true, force: true }).catch(() => removeTreeSync(String(target)));
}

/** Makes `directory` a real directory with `mode`, replacing whatever a test left at that path. */
export function ensureDirectory(directory: string, mode: number): void {
  const stats = tryLstat(directory);
  if (stats?.isDirectory()) {
    if ((stats.mode & 0o7777) !== mode) fs.chmodSync(directory, mode);
    return;
  }
  if (stats) fs.unlinkSync(directory);
  fs.mkdirSync(directory, { mode });
}

/** Removes each child of `directory` for which `shouldKeep` returns false. */
export async function removeChildren(
  directory: string,
  shouldKeep: (name: string) => boolean | Promise<boolean>,
): Promise<void> {
  // Buffers, because a name that is not valid UTF-8 cannot be removed through its decoded string.
  for (const name of fs.readdirSync(directory, 'buffer')) {
    if (!(await shouldKeep(String(name)))) await removeTree(Buffer.concat([Buffer.from(`${directory}/`), name]));
  }
}

/** Returns the total size in bytes of the files at or below `target`. */
export function measureTree(target: string): number {
  const stats = tryLstat(target);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  try {
    return fs.readdirSync(target).reduce((byteCount, name) => byteCount + measureTree(`${target}/${name}`), 0);
  } catch {
    return 0;
  }
}

/** Like `Promise.all`, but rejects only after all have settled, so that no write is under way during clean-up. */
export async function settleAll<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
