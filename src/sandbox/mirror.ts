import fs from 'node:fs';
import path from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { getErrorCode } from '../core/errors.js';
import { ensureDirectory, removeChildren, removeTree, tryLstat } from './file-system.js';
import { copyFiles, createDirectories, statFiles } from './file-threads.js';
import type { LayoutEntry } from './layout.js';
import type { Manifest, ManifestRecord } from './manifest.js';

/** One entry to create. `hardLinkTarget` is a file that is created in the same call. */
export interface PendingEntry {
  destination: string;
  entry: LayoutEntry;
  hardLinkTarget?: string;
}

export interface CreateOptions {
  /** Returns true if `error`, from reading the source of `entry`, only means that the copy lacks that file. */
  canSkip(entry: LayoutEntry, error: unknown): boolean;
  /** Runs after a file is copied and before its signature is taken. Returns true if it changed the file. */
  finishFile(pending: PendingEntry): boolean;
  signal: AbortSignal;
}

export interface RemoveOptions {
  /** Exempts a path that is not in the manifest. It is asked again on each removal. */
  shouldRetain(file: string): boolean | Promise<boolean>;
  /** Checks only directories and invalidated paths: that finds added files, but not rewritten ones. */
  skipsFiles?: boolean;
}

export const directoryMode = 0o755;
const operationsPerYield = 200;
const maxTimestampTickMs = 2000;

/** A directory tree, and the manifest that tells which of its paths are still as they were copied. */
export class Mirror {
  /** Paths that were removed from the manifest and have not been created since. */
  readonly missingFiles = new Set<string>();

  constructor(
    readonly directory: string,
    readonly manifest: Manifest,
  ) {}

  /** Makes the next `removeChangedFiles` remove `file`. */
  invalidate(file: string): void {
    const record = this.manifest.get(file);
    if (record) record.signature = Number.NaN;
  }

  /** Removes every path that differs from the manifest or is not in it, at the cost of one `lstat` for each path. */
  async removeChangedFiles({ shouldRetain, skipsFiles }: RemoveOptions): Promise<void> {
    if (!this.manifest.has(this.directory)) {
      this.manifest.clear();
      return removeTree(this.directory);
    }
    const files = [...this.manifest.keys()];
    const records = [...this.manifest.values()];
    const isSkipped = (record: ManifestRecord): boolean =>
      skipsFiles === true && !record.isDirectory && !Number.isNaN(record.signature);
    const stats = await statFiles(files.filter((_, index) => !isSkipped(records[index] as ManifestRecord)));
    let statIndex = 0;
    const removedDirectories = new Set<string>();
    const cleanedDirectories: string[] = [];
    for (let index = 0; index < files.length; index++) {
      const file = files[index] as string;
      const record = records[index] as ManifestRecord;
      const isUnchanged = isSkipped(record) || stats.getSignature(statIndex++) === record.signature;
      // The parent may have been replaced by a symlink, so its former children must not be touched by path.
      const isParentRemoved = removedDirectories.size > 0 && removedDirectories.has(path.dirname(file));
      if (!isParentRemoved) {
        if (isUnchanged) continue;
        if (record.isDirectory && tryLstat(file)?.isDirectory()) {
          cleanedDirectories.push(file);
          ensureDirectory(file, directoryMode);
          continue;
        }
        await removeTree(file);
        this.invalidate(path.dirname(file));
      }
      this.manifest.delete(file);
      this.missingFiles.add(file);
      if (record.isDirectory) removedDirectories.add(file);
    }
    await this.#removeExtraneousFiles(cleanedDirectories, shouldRetain);
  }

  async #removeExtraneousFiles(directories: string[], shouldRetain: RemoveOptions['shouldRetain']): Promise<void> {
    const exactDirectories = new Set(directories);
    for (const directory of directories) {
      this.invalidate(directory);
      await removeChildren(directory, async (name) => {
        const file = `${directory}/${name}`;
        if (this.manifest.has(file)) return true;
        const isRetained = await shouldRetain(file);
        if (isRetained) exactDirectories.delete(directory);
        return isRetained;
      });
    }
    await this.#recordSignatures([...exactDirectories]);
  }

  /** Removes `files`, which are in manifest order and include the children of each directory among them. */
  async removeFiles(files: string[]): Promise<void> {
    for (const file of files) {
      if (file === this.directory || this.manifest.has(path.dirname(file))) await removeTree(file);
      this.manifest.delete(file);
      this.missingFiles.add(file);
      this.invalidate(path.dirname(file));
    }
  }

  async createEntries(pendingEntries: PendingEntry[], options: CreateOptions): Promise<void> {
    const directories = pendingEntries.filter(({ entry }) => entry.kind === 'directory');
    // A parent has a shorter path than its children.
    directories.sort((first, second) => first.destination.length - second.destination.length);
    const copies = pendingEntries.filter(({ entry, hardLinkTarget }) => entry.kind === 'file' && !hardLinkTarget);
    const others = pendingEntries.filter(
      ({ entry, hardLinkTarget }) => /^(symlink|text)$/.test(entry.kind) || hardLinkTarget,
    );
    const unsignedFiles = directories.map(({ destination }) => destination);
    await createDirectories(unsignedFiles);
    for (const pending of directories) this.#addRecord(pending, Number.NaN);

    const results = await copyFiles(
      copies.map(({ entry }) => entry.source),
      copies.map(({ destination }) => destination),
      copies.reduce((byteCount, { entry }) => byteCount + entry.size, 0),
      options.signal,
    );
    let operationCount = 0;
    for (const [index, pending] of copies.entries()) {
      const error = results.errors.get(index);
      if (error && !options.canSkip(pending.entry, error)) throw error;
      if (results.getSignature(index) === 0) continue;
      this.#addRecord(pending, results.getSignature(index));
      if (!options.finishFile(pending) && !pending.entry.hardLinks) continue;
      unsignedFiles.push(pending.destination);
      if (++operationCount % operationsPerYield === 0) await setImmediate();
    }
    for (const pending of others) {
      const { destination, entry, hardLinkTarget } = pending;
      if (hardLinkTarget && !this.manifest.has(hardLinkTarget)) continue;
      if (hardLinkTarget) fs.linkSync(hardLinkTarget, destination);
      else if (entry.kind === 'symlink') fs.symlinkSync(entry.source, destination);
      else fs.writeFileSync(destination, entry.source, { flag: 'wx' });
      this.#addRecord(pending, Number.NaN);
      unsignedFiles.push(destination);
      if (++operationCount % operationsPerYield === 0) await setImmediate();
    }
    await this.#recordSignatures(unsignedFiles);
  }

  #addRecord({ destination, entry }: PendingEntry, signature: number): void {
    this.missingFiles.delete(destination);
    this.manifest.set(destination, { isDirectory: entry.kind === 'directory', version: entry.version, signature });
  }

  async #recordSignatures(files: string[]): Promise<void> {
    const stats = await statFiles(files);
    files.forEach((file, index) => {
      const record = this.manifest.get(file);
      if (record) record.signature = stats.getSignature(index) || Number.NaN;
    });
  }

  /** Waits for the next file system timestamp, so that no later write can have the ctime of a recorded signature. */
  async waitForTimestampTick(): Promise<void> {
    const probe = path.dirname(this.directory);
    const touchProbe = (): number => {
      fs.utimesSync(probe, new Date(), new Date());
      return fs.statSync(probe).ctimeMs;
    };
    const startCtimeMs = touchProbe();
    const deadline = performance.now() + maxTimestampTickMs;
    while (touchProbe() === startCtimeMs && performance.now() < deadline) await setTimeout(1);
  }
}

export function isMissingFileError(error: unknown): boolean {
  return getErrorCode(error) === 'ENOENT' || getErrorCode(error) === 'ENOTDIR';
}
