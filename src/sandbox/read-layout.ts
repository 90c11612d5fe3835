import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../core/errors.js';
import { isInside, listAncestors } from '../core/paths.js';
import type { Repository } from '../git/repository.js';
import {
  findPackageManifest,
  listNamedVirtualEnvironments,
  listPackageDirectories,
  listPlugAndPlayLocations,
  shouldCopyTarget,
} from './external-paths.js';
import { resolveRealPath, tryLstat } from './file-system.js';
import { statFiles } from './file-threads.js';
import { createLayoutEntry, type Layout, type LayoutEntry } from './layout.js';
import { listPrivateGitEntries } from './private-git.js';
import { canHoldAbsolutePaths } from './rebase-paths.js';
import { type Origin, type ScannedFile, scanTree } from './scan-tree.js';
import { isViteChunk } from './vite-cache.js';

export interface LayoutOptions {
  repository: Repository;
  /** Absolute paths of tracked and untracked files and their ancestors. */
  listedPaths: ReadonlySet<string>;
  /** The tool's own directories, which a symlink to one of their ancestors must not pull in. */
  storageDirectories: string[];
  /** File versions are read after this, so that the tree proof sees any edit that they miss. */
  snapshotTaken: Promise<unknown>;
}

/** The limit on what is copied from outside the project, apart from installed packages. */
const externalLimit = { byteCount: 2 * 2 ** 30, fileCount: 100_000 };

/** Collects the project's files, and follows each reference that leaves the project. */
class LayoutScanner {
  readonly entries = new Map<string, LayoutEntry>();
  readonly roots = new Set<string>();
  readonly viteCaches: string[] = [];
  readonly cargoDirectories: string[] = [];
  /** Symlinks and Plug'n'Play manifests, with the root in which each was found. */
  readonly #references: { file: ScannedFile; root: string }[] = [];
  readonly #secretSymlinks: string[] = [];
  readonly #externalTotal = { byteCount: 0, fileCount: 0 };

  constructor(private readonly options: LayoutOptions) {}

  async scanProject(): Promise<void> {
    const { root } = this.options.repository;
    await this.#addRoot(root, 'project');
    await this.#addPackageDirectories(path.dirname(root));
    for (const directory of listNamedVirtualEnvironments(root, process.env)) await this.#addRoot(directory, 'python');
    // The array grows during the loop.
    for (const reference of this.#references) {
      if (reference.file.kind === 'symlink') await this.#resolveSymlink(reference.file.path, reference.root);
      else await this.#addPlugAndPlayPackages(reference.file.path);
    }
    for (const symlink of this.#secretSymlinks) {
      const target = this.entries.get(resolveRealPath(symlink));
      if (target?.kind === 'file') target.isSecret = true;
    }
  }

  #isCovered(file: string): boolean {
    return listAncestors(file).some((ancestor) => this.roots.has(ancestor));
  }

  /** With `referrer`, the symlink or manifest that led to `root`, the files count towards `externalLimit`. */
  async #addRoot(root: string, origin: Origin, referrer?: string): Promise<void> {
    if (this.#isCovered(root)) return;
    if (root === '/') throw createExternalLimitError(referrer ?? root, root);
    this.roots.add(root);
    const visit = (file: ScannedFile): boolean => {
      const isOwnStorage = file.kind === 'directory' && this.options.storageDirectories.includes(file.path);
      if (isOwnStorage || (file.path !== root && this.roots.has(file.path))) return false;
      if (referrer && file.origin !== 'python') this.#countExternalFile(file.path, referrer, root);
      this.#addFile(file, root);
      return true;
    };
    const stats = tryLstat(root);
    if (stats?.isDirectory()) {
      const onCacheSkipped = (directory: string): void => {
        // A symlink to a cache needs a target.
        if (directory === root) visit({ path: root, kind: 'directory', origin });
        else if (directory.endsWith('/node_modules/.vite')) this.viteCaches.push(directory);
      };
      await scanTree(root, origin, { listedPaths: this.options.listedPaths, visit, onCacheSkipped });
    } else if (stats) visit({ path: root, kind: stats.isSymbolicLink() ? 'symlink' : 'file', origin });
  }

  #addFile(file: ScannedFile, root: string): void {
    const entry = createLayoutEntry(file.kind, file.path, file.origin);
    this.entries.set(file.path, entry);
    if (file.origin === 'project' && file.path.endsWith('/.cargo')) this.cargoDirectories.push(file.path);
    if (file.kind === 'directory') return;
    if (file.kind === 'symlink') this.#references.push({ file, root });
    if (file.origin !== 'project') return;
    if (/\/\.env(\.[^/]*)?$/.test(file.path)) {
      entry.isSecret = true;
      if (file.kind === 'symlink') this.#secretSymlinks.push(file.path);
    } else if (file.kind === 'file' && /\/\.pnp\.(c?js|data\.json)$/.test(file.path)) {
      this.#references.push({ file, root });
    }
  }

  #countExternalFile(file: string, referrer: string, root: string): void {
    const total = this.#externalTotal;
    total.byteCount += tryLstat(file)?.size ?? 0;
    if (++total.fileCount > externalLimit.fileCount || total.byteCount > externalLimit.byteCount) {
      throw createExternalLimitError(referrer, root);
    }
  }

  async #addPackageDirectories(directory: string): Promise<void> {
    for (const packageDirectory of listPackageDirectories(directory))
      await this.#addRoot(packageDirectory, 'installed');
  }

  async #addPlugAndPlayPackages(manifestFile: string): Promise<void> {
    for (const location of listPlugAndPlayLocations(manifestFile)) {
      if (location.endsWith('.zip')) await this.#addRoot(location, 'installed');
      else await this.#addRoot(location, 'project', manifestFile);
    }
  }

  async #resolveSymlink(symlink: string, root: string): Promise<void> {
    const directory = path.dirname(symlink);
    let target = fs.readlinkSync(symlink);
    // A normalised relative target within `root` passes only through entries that are themselves resolved here.
    const lexicalTarget = path.resolve(directory, target);
    const isLocal = isInside(root, lexicalTarget) && path.relative(directory, lexicalTarget) === trimTarget(target);
    if (!isLocal || symlink === root) {
      const realTarget = resolveRealPath(path.isAbsolute(target) ? target : `${directory}/${target}`);
      if (!this.#isCovered(realTarget) && shouldCopyTarget(realTarget)) await this.#addTarget(realTarget, symlink);
      target = this.#isCovered(realTarget) ? path.relative(directory, realTarget) || '.' : realTarget;
    }
    Object.assign(this.entries.get(symlink) as LayoutEntry, { source: target, version: target });
  }

  async #addTarget(target: string, symlink: string): Promise<void> {
    const isDirectory = tryLstat(target)?.isDirectory();
    const isCommand = symlink.includes('/node_modules/.bin/');
    if (isDirectory || isCommand || /\.[cm]?[jt]sx?$|\/node_modules\//.test(target)) {
      // Node resolves a module's imports from its real path.
      const directory = isDirectory ? target : path.dirname(target);
      await this.#addPackageDirectories(directory);
      const manifest = findPackageManifest(directory);
      if (manifest && isCommand) await this.#addRoot(path.dirname(manifest), 'project', symlink);
      else if (manifest && !isInside(target, manifest)) await this.#addRoot(manifest, 'project');
    }
    if (symlink.endsWith('/node_modules')) await this.#addRoot(target, 'installed');
    else await this.#addRoot(target, 'project', symlink);
  }
}

function trimTarget(target: string): string {
  return target.replace(/^\.\/|\/$/g, '');
}

function createExternalLimitError(referrer: string, target: string): UserError {
  const limit = `${externalLimit.byteCount / 2 ** 30} GB or ${externalLimit.fileCount.toLocaleString('en')} files`;
  return new UserError(
    `${referrer} links to ${target}, outside the project. A sandbox holds a copy of each link target, so that tests ` +
      `cannot change the original, and these exceed the limit of ${limit}.\n` +
      'Remove the link, point it at a smaller directory, or pass --in-place.',
    'limit-exceeded',
  );
}

function findCommonAncestor(roots: Iterable<string>, projectRoot: string): string {
  let ancestor = path.dirname(projectRoot);
  for (const root of roots) {
    while (ancestor !== '/' && !isInside(ancestor, path.dirname(root))) ancestor = path.dirname(ancestor);
  }
  return ancestor;
}

/** Adds the directories from `commonAncestor` down to each root. */
function addAncestors({ entries, roots, commonAncestor }: Layout): void {
  for (const root of roots) {
    for (const directory of listAncestors(path.dirname(root), commonAncestor)) {
      if (entries.has(directory) || !fs.existsSync(directory)) continue;
      // The path as version discards a copy that was made for another common ancestor.
      entries.set(directory, { ...createLayoutEntry('directory', directory), version: directory });
    }
  }
}

/** A file changed within one timestamp tick of `scanTimeMs` can change again and keep its signature. */
function isRacy(ctimeMs: number, scanTimeMs: number): boolean {
  const tickMs = ctimeMs % 1000 === 0 ? 2000 : 20;
  return ctimeMs > scanTimeMs - tickMs;
}

/** Sets the version, size and hard links of each file. */
async function addFileStats({ entries, roots, viteCaches }: Layout): Promise<void> {
  const files: string[] = [];
  const fileEntries: LayoutEntry[] = [];
  entries.forEach((entry, file) => {
    if (entry.kind !== 'file') return;
    files.push(file);
    fileEntries.push(entry);
  });
  const scanTimeMs = Date.now();
  const stats = await statFiles(fileEntries.map(({ source }) => source));
  const rootsHash = hash('sha1', [...roots].join('\0'));
  const projectInodes = new Map<number, string[]>();
  fileEntries.forEach((entry, index) => {
    const signature = stats.getSignature(index);
    const hardLinkId = stats.getHardLinkId(index);
    entry.size = stats.getSize(index);
    const file = files[index] as string;
    if (canHoldAbsolutePaths(file, entry)) entry.transform = 'rebase-paths';
    else if (viteCaches.length > 0 && isViteChunk(file)) entry.transform = 'vite-config-hash';
    if (!isRacy(stats.getCtimeMs(index), scanTimeMs)) {
      entry.version = entry.transform ? `${signature} ${rootsHash}` : signature;
    }
    if (hardLinkId !== 0 && entry.origin === 'project') projectInodes.set(hardLinkId, []);
  });
  if (projectInodes.size === 0) return;
  fileEntries.forEach((entry, index) => {
    entry.hardLinks = projectInodes.get(stats.getHardLinkId(index));
    entry.hardLinks?.push(files[index] as string);
  });
  for (const entry of fileEntries) {
    if (entry.hardLinks?.some((file) => entries.get(file)?.isSecret)) entry.isSecret = true;
  }
}

export async function readLayout(options: LayoutOptions): Promise<Layout> {
  const projectRoot = options.repository.root;
  const scanner = new LayoutScanner(options);
  await scanner.scanProject();
  const { entries, roots, viteCaches, cargoDirectories } = scanner;
  const commonAncestor = findCommonAncestor(roots, projectRoot);
  for (const [file, entry] of listPrivateGitEntries(options.repository)) entries.set(file, entry);
  const layout = { projectRoot, entries, roots, commonAncestor, viteCaches, cargoDirectories };
  addAncestors(layout);
  await options.snapshotTaken;
  await addFileStats(layout);
  return layout;
}
