import fs from 'node:fs';
import path from 'node:path';
import { ensureDirectory, removeChildren, tryLstat, tryReadText } from './file-system.js';

/** Keyed on content, so they cannot serve a stale mutant. */
const compileCachePattern = /^(jest(_.*)?|tsx-.*|node-compile-cache)$/;

/** Empties a worker's TMPDIR, except for compile caches. */
export async function resetTemporaryDirectory(directory: string): Promise<void> {
  ensureDirectory(directory, 0o700);
  await removeChildren(
    directory,
    (name) => compileCachePattern.test(name) && tryLstat(`${directory}/${name}`)?.isDirectory() === true,
  );
}

/** Cargo rebuilds from any source that is newer than its output, and each written or restored file is. */
export function isCargoTargetDirectory(directory: string): boolean {
  return tryLstat(directory)?.isDirectory() === true && tryReadText(`${directory}/CACHEDIR.TAG`).includes('cargo');
}

/** Returns true for the bytecode of an installed Python package, if each of its sources is unchanged. */
export function isInstalledBytecode(directory: string, isUnchanged: (file: string) => boolean): boolean {
  if (!/\/site-packages\/(.*\/)?__pycache__$/.test(directory) || !tryLstat(directory)?.isDirectory()) return false;
  const parent = path.dirname(directory);
  return fs.readdirSync(directory).every((name) => isUnchanged(`${parent}/${name.split('.')[0]}.py`));
}
