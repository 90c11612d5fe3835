import fs from 'node:fs';
import path from 'node:path';
import { vitePluginName } from '../core/instrumentation.js';
import { removeChildren, removeTree, resolveRealPath, tryLstat, tryReadText } from './file-system.js';

export function isViteChunk(file: string): boolean {
  return /\/node_modules\/(rolldown-)?vite\/dist\/node\/chunks\/[^/]+\.js$/.test(file);
}

/**
 * Vite's cache key includes the project's absolute path and the plug-ins' names, and no option changes that. This makes
 * a sandbox's copy of Vite hash the original paths and leave out our plug-in, so that it accepts the user's cache.
 * Returns undefined for a chunk without that hash.
 */
export function patchViteConfigHash(code: string, copyPrefix: string, sourcePrefix: string): string | undefined {
  const [from, to] = [copyPrefix, sourcePrefix].map((prefix) => JSON.stringify(prefix));
  const sourceText = `text.split(${from}).join(${to}).replace(/"${vitePluginName}",|,"${vitePluginName}"/g, '')`;
  const hashFunction = `function getSourcePathHash(text) { return getHash(${sourceText}); }`;
  const patchedCode = code.replace(
    /^function getConfigHash\([^)]*\) \{/m,
    (header) => `${hashFunction} ${header} const getHash = getSourcePathHash;`,
  );
  return patchedCode === code ? undefined : patchedCode;
}

/** Copies each bundle in the user's cache `source`, unless `destination` has one that is as recent. */
export async function copyViteBundles(source: string, destination: string): Promise<void> {
  const names = await fs.promises.readdir(source, { recursive: true }).catch(() => []);
  for (const metadataName of names.filter((name) => name.endsWith('/_metadata.json'))) {
    const getTime = (cache: string): number => Math.round(tryLstat(path.join(cache, metadataName))?.mtimeMs ?? 0);
    if (getTime(destination) >= getTime(source) - 1) continue;
    const bundleName = path.dirname(metadataName);
    const copy = path.join(destination, bundleName);
    await removeTree(copy);
    const options = {
      recursive: true,
      dereference: true,
      preserveTimestamps: true,
      mode: fs.constants.COPYFILE_FICLONE,
    };
    // The cache is optional, and the user's dev server may be rewriting it.
    await fs.promises.cp(path.join(source, bundleName), copy, options).catch(() => removeTree(copy));
  }
}

export function isViteCache(directory: string): boolean {
  return directory.endsWith('/node_modules/.vite') && tryLstat(directory)?.isDirectory() === true;
}

/** A sandbox keeps a hard link only to a project file, such as one of a pnpm `file:` dependency. */
function isProjectFile(file: string): boolean {
  const stats = tryLstat(file);
  return stats !== undefined && (!resolveRealPath(file).includes('/node_modules/') || stats.nlink > 1);
}

function listBundledFiles(bundleDirectory: string): string[] {
  const metadata = JSON.parse(tryReadText(`${bundleDirectory}/_metadata.json`)) as {
    optimized: Record<string, { src: string }>;
  };
  const sourceMaps = fs.readdirSync(bundleDirectory).filter((name) => name.endsWith('.map'));
  return [
    ...Object.values(metadata.optimized).map(({ src }) => src),
    ...sourceMaps.flatMap(
      (name) => (JSON.parse(tryReadText(`${bundleDirectory}/${name}`)) as { sources: string[] }).sources,
    ),
  ].map((source) => path.resolve(bundleDirectory, source));
}

/**
 * Vite's pre-bundled dependencies. Without them Vite reloads a running browser test, which can fail it.
 * They are keyed on the lockfile and the config, so a bundle that includes a project file would hide its mutants.
 */
export class ViteCacheFilter {
  /** By directory and its ctime, since parsing the source maps is too slow for each restore. */
  readonly #isSafeByVersion = new Map<string, boolean>();

  #isSafeBundle(directory: string): boolean {
    const version = `${directory} ${tryLstat(directory)?.ctimeMs}`;
    let isSafe = this.#isSafeByVersion.get(version);
    try {
      isSafe ??= !listBundledFiles(directory).some(isProjectFile);
    } catch {
      isSafe = false;
    }
    this.#isSafeByVersion.set(version, isSafe);
    return isSafe;
  }

  /** Removes everything in `directory` except complete bundles of installed packages. Returns true if any is left. */
  async pruneCache(directory: string): Promise<boolean> {
    if (!tryLstat(directory)?.isDirectory()) return false;
    if (/\/deps(_(?!.*temp_)[^/]+)?$/.test(directory)) return this.#isSafeBundle(directory);
    fs.chmodSync(directory, 0o755);
    await removeChildren(directory, (name) => this.pruneCache(`${directory}/${name}`));
    return fs.readdirSync(directory).length > 0;
  }
}
