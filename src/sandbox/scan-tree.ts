import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { getErrorCode } from '../core/errors.js';

/** `installed` is the content of node_modules, and `python` that of a virtual environment. */
export type Origin = 'project' | 'installed' | 'python';

export interface ScannedFile {
  path: string;
  kind: 'directory' | 'file' | 'symlink';
  origin: Origin;
}

export interface ScanOptions {
  /** Absolute paths of tracked and untracked files and their ancestors. None of them is skipped as a cache. */
  listedPaths: ReadonlySet<string>;
  /** Called for a directory before its children. Returns false to skip those. */
  visit(file: ScannedFile): boolean;
  onCacheSkipped?(directory: string): void;
}

// Tools rebuild these, and a stale one could hide a mutant.
const projectCacheNames = new Set(['__pycache__', '.turbo', '.nx', '.wireit']);
const packageCacheNames = new Set(['.cache', '.vite', '.vite-temp', '.vitest', '.tmp', '.vitest-cache']);
const directoriesPerYield = 500;

export function listPathsWithAncestors(root: string, names: Iterable<string>): Set<string> {
  const paths = new Set([root]);
  for (const name of names) {
    for (let file = path.join(root, name); !paths.has(file); file = path.dirname(file)) paths.add(file);
  }
  return paths;
}

function readChildren(directory: string, isListed: boolean): fs.Dirent[] | undefined {
  try {
    return fs.readdirSync(directory, { withFileTypes: true });
  } catch (error) {
    if (isListed && getErrorCode(error) !== 'ENOENT') throw error;
    return undefined;
  }
}

function isCache(directory: string, children: fs.Dirent[], origin: Origin, isInPackageDirectory: boolean): boolean {
  const name = path.basename(directory);
  if (isInPackageDirectory) return packageCacheNames.has(name);
  return (
    origin === 'project' && (projectCacheNames.has(name) || children.some((child) => child.name === 'CACHEDIR.TAG'))
  );
}

function isVirtualEnvironment(children: fs.Dirent[]): boolean {
  return children.some(({ name }) => name === 'pyvenv.cfg' || name === 'conda-meta');
}

/** Visits everything in the directory `root` except git data, caches, special files and unreadable ignored directories. */
export async function scanTree(root: string, rootOrigin: Origin, options: ScanOptions): Promise<void> {
  const pending: [directory: string, parentOrigin: Origin][] = [[root, rootOrigin]];
  let directoryCount = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (++directoryCount % directoriesPerYield === 0) await setImmediate();
    const [directory, parentOrigin] = next;
    const isListed = options.listedPaths.has(directory);
    const children = readChildren(directory, isListed);
    if (!children) continue;
    let origin = parentOrigin === 'project' && directory.endsWith('/node_modules') ? 'installed' : parentOrigin;
    const holdsEnvironment = origin === 'project' && isVirtualEnvironment(children);
    // Before the cache test, because uv writes CACHEDIR.TAG into a virtual environment.
    if (holdsEnvironment && !isListed) origin = 'python';
    const parent = path.dirname(directory);
    const isInPackageDirectory = parent.endsWith('/node_modules') || (parent === root && rootOrigin === 'installed');
    if (!isListed && isCache(directory, children, origin, isInPackageDirectory)) {
      options.onCacheSkipped?.(directory);
      continue;
    }
    if (!options.visit({ path: directory, kind: 'directory', origin })) continue;
    for (const child of children) {
      // A copied .git pointer would let the tests stage a mutant in the user's index.
      if (child.name === '.git') continue;
      const file = `${directory}/${child.name}`;
      // A listed directory can be a virtual environment and hold project files too.
      if (child.isDirectory())
        pending.push([file, holdsEnvironment && /^(bin|lib)$/.test(child.name) ? 'python' : origin]);
      else if (child.isFile()) options.visit({ path: file, kind: 'file', origin });
      else if (child.isSymbolicLink()) options.visit({ path: file, kind: 'symlink', origin });
    }
  }
}
