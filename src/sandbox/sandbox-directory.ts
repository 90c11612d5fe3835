import path from 'node:path';
import { ensureDirectory, measureTree, removeChildren, removeTree } from './file-system.js';
import { readManifest, writeManifest } from './manifest.js';
import { Mirror, type RemoveOptions } from './mirror.js';
import { resetTemporaryDirectory } from './retained-caches.js';

/** Each mutant adds to the compile caches, so above this size they are emptied. */
const maxCompileCacheBytes = 512 * 2 ** 20;

/** The content of a sandbox's base directory. The caller holds its lock. */
export class SandboxDirectory {
  readonly mirror: Mirror;
  readonly temporaryDirectory: string;
  /** For build caches that are valid only within one run. */
  readonly cacheDirectory: string;
  readonly #manifestFile: string;

  constructor(readonly baseDirectory: string) {
    const mirrorDirectory = path.join(baseDirectory, 'fs');
    this.temporaryDirectory = path.join(baseDirectory, 'tmp');
    this.cacheDirectory = path.join(baseDirectory, 'cache');
    this.#manifestFile = `${baseDirectory}.manifest`;
    this.mirror = new Mirror(mirrorDirectory, readManifest(this.#manifestFile, mirrorDirectory));
  }

  /** Removes whatever tests wrote, except for compile caches, `cacheDirectory` and what `options` retains. */
  async removeTestOutput(options: RemoveOptions): Promise<void> {
    ensureDirectory(this.baseDirectory, 0o700);
    await this.mirror.removeChangedFiles(options);
    await removeChildren(this.baseDirectory, (name) => ['fs', 'tmp', 'cache'].includes(name));
    await resetTemporaryDirectory(this.temporaryDirectory);
  }

  /** Leaves only the files that the manifest confirms. Returns the size of the compile caches in bytes. */
  async removeRunData(options: RemoveOptions): Promise<number> {
    await this.removeTestOutput(options);
    await removeTree(this.cacheDirectory);
    const byteCount = measureTree(this.temporaryDirectory);
    if (byteCount <= maxCompileCacheBytes) return byteCount;
    await removeTree(this.temporaryDirectory);
    return 0;
  }

  /** Saves the manifest without `transientFiles`, so that the clean-up after a killed run removes those. */
  saveManifest(transientFiles: string[]): void {
    const { directory, manifest } = this.mirror;
    const savedManifest = transientFiles.length > 0 ? new Map(manifest) : manifest;
    for (const file of transientFiles) {
      const parent = savedManifest.get(path.dirname(file));
      if (parent) savedManifest.set(path.dirname(file), { ...parent, signature: Number.NaN });
      savedManifest.delete(file);
    }
    writeManifest(this.#manifestFile, directory, savedManifest);
  }
}
