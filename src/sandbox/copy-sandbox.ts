import fs from 'node:fs';
import path from 'node:path';
import { getErrorCode } from '../core/errors.js';
import { listAncestors } from '../core/paths.js';
import { getSandboxVariables } from './environment.js';
import { ensureDirectory, removeTree, removeTreeSync, resolveRealPath, settleAll, tryLstat } from './file-system.js';
import type { Layout, LayoutEntry } from './layout.js';
import { directoryMode, isMissingFileError, type PendingEntry } from './mirror.js';
import { PathRebaser } from './rebase-paths.js';
import { isCargoTargetDirectory, isInstalledBytecode } from './retained-caches.js';
import type { Sandbox } from './sandbox.js';
import { SandboxDirectory } from './sandbox-directory.js';
import { VersionClock } from './version-clock.js';
import { copyViteBundles, isViteCache, patchViteConfigHash, ViteCacheFilter } from './vite-cache.js';

export interface CopySandboxOptions {
  /** The caller holds its lock. It may hold the files of an earlier run. */
  baseDirectory: string;
  /** Called once the check of the existing files has started, so that the two overlap. */
  getLayout(): Promise<Layout>;
  /** Absolute paths of the files that must be readable. */
  listedPaths: ReadonlySet<string>;
  /** Returns a path to `directory` that leaves room for the name of a Unix socket. */
  shortenPath(directory: string): string;
  /** Stops copying. The sandbox is then incomplete and can only be closed; the next run completes it. */
  signal: AbortSignal;
}

/** Saving the manifest before the tests run pays only if a kill would otherwise lose this many copied files. */
const earlySaveFileCount = 1000;

/** A private copy of the project and its packages, which is kept between runs. */
export class CopySandbox implements Sandbox {
  readonly root: string;
  readonly baseDirectory: string;
  readonly #rebaser: PathRebaser;
  readonly #temporaryDirectory: string;
  readonly #clock = new VersionClock();
  /** The layout key for each name given to `writeFiles`. */
  readonly #realPaths = new Map<string, string>();
  /** Layout keys of the files that now hold a written text. */
  readonly #writtenFiles = new Set<string>();
  /** Paths in the copy that have held a written text in this run. */
  readonly #mutatedPaths = new Set<string>();
  readonly #viteCaches: Set<string>;
  readonly #viteFilter = new ViteCacheFilter();
  #mayHoldMutantOutput = false;
  #lastRestore: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly options: CopySandboxOptions,
    private readonly directory: SandboxDirectory,
    private readonly layout: Layout,
    viteCaches: Set<string>,
  ) {
    this.#viteCaches = viteCaches;
    this.#rebaser = new PathRebaser(layout, directory.mirror.directory);
    this.root = this.#rebaser.getCopyPath(layout.projectRoot);
    this.baseDirectory = options.baseDirectory;
    this.#temporaryDirectory = options.shortenPath(directory.temporaryDirectory);
  }

  /** Creates the sandbox, or updates the one that an earlier run left in `options.baseDirectory`. */
  static async open(options: CopySandboxOptions): Promise<CopySandbox> {
    const directory = new SandboxDirectory(options.baseDirectory);
    const viteCaches = new Set<string>();
    const cleaning = directory.removeRunData({
      shouldRetain: (file) => isViteCache(file) && Boolean(viteCaches.add(file)),
    });
    const layout = options.getLayout();
    await settleAll<unknown>([cleaning, layout]);
    const sandbox = new CopySandbox(options, directory, await layout, viteCaches);
    await sandbox.#update();
    return sandbox;
  }

  async #update(): Promise<void> {
    const { mirror } = this.directory;
    const outdatedFiles: string[] = [];
    const outdatedDirectories = new Set<string>();
    const currentEntries = new Set<LayoutEntry>();
    mirror.manifest.forEach((record, file) => {
      const entry = this.layout.entries.get(this.#rebaser.getSourcePath(file));
      const isCurrent = entry?.version === record.version && record.isDirectory === (entry.kind === 'directory');
      const isParentOutdated = outdatedDirectories.size > 0 && outdatedDirectories.has(path.dirname(file));
      if (isCurrent && !isParentOutdated) currentEntries.add(entry);
      else {
        outdatedFiles.push(file);
        if (record.isDirectory) outdatedDirectories.add(file);
      }
    });
    if (outdatedFiles.some((file) => file.includes('/node_modules/'))) this.#removeViteCaches();
    await mirror.removeFiles(outdatedFiles);
    mirror.missingFiles.clear();
    const missingFiles: string[] = [];
    this.layout.entries.forEach((entry, file) => {
      if (!currentEntries.has(entry)) missingFiles.push(file);
    });
    await this.#createMissingEntries(missingFiles);
    await this.#updateViteCaches();
    if (missingFiles.length >= earlySaveFileCount) this.directory.saveManifest(this.#listSecretFiles());
    await mirror.waitForTimestampTick();
  }

  /** `files` are the layout keys that the copy lacks. */
  async #createMissingEntries(files: string[]): Promise<void> {
    const { mirror } = this.directory;
    const { entries } = this.layout;
    const missing = new Map<string, PendingEntry>();
    const remainingLinks: string[] = [];
    for (const file of files) {
      const entry = entries.get(file) as LayoutEntry;
      const destination = this.#rebaser.getCopyPath(file);
      if (missing.has(destination)) continue;
      // The hard links of one inode are created together.
      const links = entry.hardLinks
        ?.map((link) => this.#rebaser.getCopyPath(link))
        .filter((link) => link !== destination);
      missing.set(destination, { destination, entry });
      for (const link of links ?? []) {
        if (mirror.manifest.has(link)) remainingLinks.push(link);
        const linkEntry = entries.get(this.#rebaser.getSourcePath(link)) as LayoutEntry;
        missing.set(link, { destination: link, entry: linkEntry, hardLinkTarget: destination });
      }
    }
    await mirror.removeFiles(remainingLinks);
    await mirror.createEntries([...missing.values()], {
      // The user may have deleted the source during the run. The tree snapshot reports that.
      canSkip: ({ source }, error) =>
        (isMissingFileError(error) && !fs.existsSync(source)) ||
        (getErrorCode(error) === 'EACCES' && !this.options.listedPaths.has(source)),
      finishFile: (pending) => this.#finishFile(pending),
      signal: this.options.signal,
    });
  }

  #finishFile({ destination, entry }: PendingEntry): boolean {
    if (this.#mutatedPaths.has(destination)) {
      this.#markAsNewest(destination);
      return true;
    }
    if (!entry.transform) return false;
    const content = fs.readFileSync(destination);
    const { mirrorDirectory, sourcePrefix } = this.#rebaser;
    const text =
      entry.transform === 'rebase-paths'
        ? this.#rebaser.rebaseContent(content)
        : patchViteConfigHash(content.toString(), mirrorDirectory, sourcePrefix);
    if (text !== undefined) replaceFile(destination, text);
    return text !== undefined;
  }

  /** A restored file must look newer than whatever was built from the mutant. */
  #markAsNewest(file: string): void {
    // Date has whole milliseconds, so the current one can be earlier than a file that was just written.
    const seconds = (Date.now() + 1) / 1000;
    fs.utimesSync(file, seconds, seconds);
    this.#clock.assignUniqueTime(file);
  }

  async #updateViteCaches(): Promise<void> {
    // Pruning also removes symlinks, through which the copy below could leave the sandbox.
    await this.#pruneViteCaches();
    for (const source of this.layout.viteCaches) {
      const destination = this.#rebaser.getCopyPath(source);
      await copyViteBundles(source, destination);
      this.#viteCaches.add(destination);
      this.directory.mirror.invalidate(path.dirname(destination));
    }
    await this.#pruneViteCaches();
  }

  async #pruneViteCaches(): Promise<void> {
    for (const cache of this.#viteCaches) if (!(await this.#viteFilter.pruneCache(cache))) await removeTree(cache);
  }

  #removeViteCaches(): void {
    for (const cache of this.#viteCaches) if (resolveRealPath(cache) === cache) removeTreeSync(cache);
    this.#viteCaches.clear();
  }

  #listSecretFiles(): string[] {
    const files: string[] = [];
    this.layout.entries.forEach(({ isSecret }, file) => {
      if (isSecret) files.push(this.#rebaser.getCopyPath(file));
    });
    return files;
  }

  getEnvironment(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return getSandboxVariables(environment, {
      layout: this.layout,
      rebaser: this.#rebaser,
      temporaryDirectory: this.#temporaryDirectory,
      cacheDirectory: this.directory.cacheDirectory,
    });
  }

  writeFiles(texts: ReadonlyMap<string, string>): void {
    for (const [name, text] of texts) {
      const file = this.#getLayoutKey(name);
      if (file.includes('/node_modules/')) this.#removeViteCaches();
      this.#writtenFiles.add(file);
      this.#mayHoldMutantOutput = true;
      this.#rewriteFile(file, (destination) => {
        if (!this.#mutatedPaths.has(destination) && tryLstat(destination)?.isFile())
          this.#clock.recordVersion(destination);
        replaceFile(destination, text);
        this.#clock.assignUniqueTime(destination);
      });
    }
  }

  restoreWrittenFiles(): void {
    for (const file of this.#writtenFiles) {
      const source = this.layout.entries.get(file)?.source;
      this.#rewriteFile(file, (destination) => {
        removeTreeSync(destination);
        if (!source || !fs.existsSync(source)) return;
        fs.copyFileSync(source, destination, fs.constants.COPYFILE_FICLONE);
        this.#markAsNewest(destination);
      });
      this.#writtenFiles.delete(file);
    }
  }

  #getLayoutKey(name: string): string {
    const listedPath = path.join(this.layout.projectRoot, name);
    const isRegularFile = this.layout.entries.get(listedPath)?.kind === 'file';
    const file = this.#realPaths.get(name) ?? (isRegularFile ? listedPath : resolveRealPath(listedPath));
    if (!listAncestors(file).some((ancestor) => this.layout.roots.has(ancestor))) {
      throw new Error(
        `${name} resolves to ${file}, which is not copied into the sandbox. Use --in-place to mutate it.`,
      );
    }
    this.#realPaths.set(name, file);
    return file;
  }

  /** Calls `write` with the copy of `file`, and links the file's other hard links to the result. */
  #rewriteFile(file: string, write: (destination: string) => void): void {
    const destination = this.#rebaser.getCopyPath(file);
    const links = (this.layout.entries.get(file)?.hardLinks ?? [file]).map((link) => this.#rebaser.getCopyPath(link));
    for (const link of links) {
      // A test may have replaced an ancestor by a symlink to the user's files.
      ensureDirectory(this.baseDirectory, 0o700);
      for (const ancestor of listAncestors(path.dirname(link), this.directory.mirror.directory).reverse()) {
        ensureDirectory(ancestor, directoryMode);
      }
      this.directory.mirror.invalidate(link);
    }
    write(destination);
    for (const link of links) {
      this.#mutatedPaths.add(link);
      if (link === destination) continue;
      removeTreeSync(link);
      if (fs.existsSync(destination)) fs.linkSync(destination, link);
    }
  }

  async #retainViteCache(file: string): Promise<boolean> {
    if (!isViteCache(file) || !(await this.#viteFilter.pruneCache(file))) return false;
    this.#viteCaches.add(file);
    return true;
  }

  restore(): Promise<string[]> {
    const restoring = this.#lastRestore.then(async () => {
      const { mirror } = this.directory;
      this.#writtenFiles.clear();
      await this.directory.removeTestOutput({
        shouldRetain: (file) =>
          isCargoTargetDirectory(file) ||
          isInstalledBytecode(file, (source) => mirror.manifest.has(source)) ||
          this.#retainViteCache(file),
      });
      this.#mayHoldMutantOutput = false;
      await this.#createMissingEntries([...mirror.missingFiles].map((file) => this.#rebaser.getSourcePath(file)));
      await mirror.waitForTimestampTick();
      return [];
    });
    this.#lastRestore = restoring.catch(() => undefined);
    return restoring;
  }

  /** Removes mutants, secrets and test output, and saves the manifest. Returns the remaining size in bytes. */
  async close(): Promise<number> {
    await this.#lastRestore;
    for (const file of [...this.#listSecretFiles(), ...this.#mutatedPaths]) this.directory.mirror.invalidate(file);
    let byteCount = await this.directory.removeRunData({
      shouldRetain: (file) => this.#retainViteCache(file),
      // The next run checks every file before it starts a test.
      skipsFiles: !this.#mayHoldMutantOutput,
    });
    this.directory.saveManifest([]);
    for (const { size } of this.layout.entries.values()) byteCount += size;
    return byteCount;
  }
}

/** Creates a new inode, because a test may have replaced `file` by a link to the user's file. Keeps the mode. */
function replaceFile(file: string, text: string): void {
  const stats = tryLstat(file);
  removeTreeSync(file);
  fs.writeFileSync(file, text, { flag: 'wx' });
  if (stats?.isFile()) fs.chmodSync(file, stats.mode);
}
