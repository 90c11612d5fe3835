import fs from 'node:fs';
import path from 'node:path';
import { getErrorCode, getErrorMessage, UserError } from '../core/errors.js';
import type { Results } from '../core/results.js';
import type { GitStatus, Repository } from '../git/repository.js';
import { Backup, resolveName } from './backup.js';
import { tryLstat, tryReadText } from './file-system.js';
import { InPlaceSandbox } from './in-place-sandbox.js';
import { closeJournal, type Journal, openJournal, readPendingWrites } from './journal.js';
import type { Layout } from './layout.js';
import { readLayout } from './read-layout.js';
import {
  closeRunDirectory,
  getLogDirectory,
  openRunDirectory,
  pruneRunDirectories,
  type RunDirectory,
} from './run-directory.js';
import type { Sandbox } from './sandbox.js';
import { SandboxPool } from './sandbox-pool.js';
import { SandboxStore } from './sandbox-store.js';
import { listPathsWithAncestors } from './scan-tree.js';
import { openStorage, type StorageDirectories } from './storage.js';
import { TreeSnapshot } from './tree-snapshot.js';

export interface WorkspaceOptions {
  repository: Repository;
  status: GitStatus;
  /** The files that will be mutated, with the text in which the mutants were resolved. */
  sources: ReadonlyMap<string, string>;
  /** Absolute paths of the tool's own output, which the tree snapshot excludes. */
  ownFiles: string[];
  inPlace: boolean;
  /** Stops a copy that is under way. `open` still resolves, and `getSandbox` rejects for that worker. */
  signal?: AbortSignal;
}

const maxListedNames = 5;
const maxSearchedBytes = 1 << 20;

function toUserError(error: unknown): UserError {
  if (error instanceof UserError) return error;
  const advice =
    getErrorCode(error) === 'EACCES'
      ? 'Check its permissions. A file that git ignores need not be readable.'
      : 'Free some space, for example with `mutant clean`, or set MUTANT_HOME to a directory on another disk.';
  return new UserError(
    `Cannot back up or copy the project: ${getErrorMessage(error)}\nNothing was changed. ${advice}`,
    'cannot-write',
  );
}

/** Everything that one run writes: the backup, the sandboxes and the logs. */
export class Workspace {
  readonly runId: string;
  /** Private, outside every sandbox, and short enough to hold Unix sockets. Removed at the end of the run. */
  readonly scratchDirectory: string;
  readonly repository: Repository;
  readonly #backup: Backup;
  readonly #store: SandboxStore;
  readonly #pool: SandboxPool;
  readonly #listedPaths: ReadonlySet<string>;
  #layout?: Promise<Layout>;
  #environmentFiles: string[] = [];
  #journal?: Journal;
  #inPlaceSandbox?: InPlaceSandbox;
  #isClosed = false;

  private constructor(
    private readonly options: WorkspaceOptions,
    readonly storage: StorageDirectories,
    private readonly run: RunDirectory,
    readonly snapshot: TreeSnapshot,
  ) {
    const { root } = options.repository;
    this.runId = run.runId;
    this.scratchDirectory = run.scratchDirectory;
    this.repository = options.repository;
    this.#backup = new Backup(root, run.stateDirectory);
    this.#listedPaths = listPathsWithAncestors(root, snapshot.files);
    this.#store = new SandboxStore(storage.sandboxes, run.runId, run.owner);
    this.#pool = new SandboxPool(this.#store, {
      projectRoot: root,
      scratchDirectory: run.scratchDirectory,
      listedPaths: this.#listedPaths,
      signal: options.signal,
      getLayout: () => this.getLayout(),
    });
  }

  /** Afterwards the sandbox of worker 0 is ready, unless `options.sources` is empty. */
  static async open(options: WorkspaceOptions): Promise<Workspace> {
    const { repository, status, sources, ownFiles, inPlace } = options;
    const { root } = repository;
    const snapshot = await TreeSnapshot.create(root, status, [...sources.keys()], ownFiles);
    let workspace: Workspace | undefined;
    try {
      const storage = openStorage(root);
      const otherRun = pruneRunDirectories(storage.runs).find((run) => run.owner && run.projectRoot === root);
      if (inPlace && otherRun) {
        throw new UserError(
          `Another mutant run (process ${otherRun.owner?.pid}) is using this tree. Wait for it to end.`,
          'run-in-progress',
        );
      }
      workspace = new Workspace(options, storage, openRunDirectory(root, storage), snapshot);
      await workspace.#store.cleanAbandonedSandboxes();
      if (sources.size > 0) await (inPlace ? workspace.#prepareInPlace() : workspace.#pool.getSandbox(0));
      await snapshot.recordFingerprints();
      return workspace;
    } catch (error) {
      if (workspace) workspace.#closeRun(false);
      throw toUserError(error);
    }
  }

  async #prepareInPlace(): Promise<void> {
    const { root, gitDirectory } = this.repository;
    const journal = { owner: this.run.owner, state: this.run.stateDirectory };
    openJournal(gitDirectory, journal);
    this.#journal = journal;
    const fingerprints = await this.snapshot.recordFingerprints();
    await this.#backup.addSources(this.options.sources, true);
    // The tests can delete any file.
    await this.#backup.addProject(this.#listedPaths);
    this.#inPlaceSandbox = new InPlaceSandbox(root, journal.state, this.#backup, fingerprints);
  }

  /** What a sandbox holds. */
  getLayout(): Promise<Layout> {
    this.#layout ??= this.#readLayout();
    return this.#layout;
  }

  get ownFiles(): string[] {
    return this.options.ownFiles;
  }

  get logDirectory(): string {
    return getLogDirectory(this.run.stateDirectory);
  }

  async #readLayout(): Promise<Layout> {
    const { repository, sources } = this.options;
    const { root } = repository;
    const snapshotTaken = this.snapshot.recordFingerprints();
    const storageDirectories = [...Object.values(this.storage), this.scratchDirectory];
    const layout = await readLayout({ repository, listedPaths: this.#listedPaths, storageDirectories, snapshotTaken });
    await this.#backup.addSources(sources, false);
    // Sandboxes copy these files from the backup, so that an edit during the run cannot shift a mutant.
    for (const sourceName of sources.keys()) {
      const name = resolveName(root, sourceName);
      const file = path.join(root, name);
      for (const link of layout.entries.get(file)?.hardLinks ?? [file]) {
        Object.assign(layout.entries.get(link) ?? {}, { source: this.#backup.getPath(name), version: Number.NaN });
      }
    }
    layout.entries.forEach(({ isSecret, kind }, file) => {
      if (isSecret && kind === 'file') this.#environmentFiles.push(path.relative(root, file));
    });
    return layout;
  }

  /** Creates or updates a worker's sandbox on the first call. Rejects on a full disk. */
  async getSandbox(workerIndex: number): Promise<Sandbox> {
    if (this.#isClosed) throw new Error(`Cannot get the sandbox of worker ${workerIndex}: the workspace is closed.`);
    const sandbox = this.#inPlaceSandbox ?? (await this.#pool.getSandbox(workerIndex));
    if (!sandbox) throw new Error(`The run was stopped before the sandbox of worker ${workerIndex} was ready.`);
    return sandbox;
  }

  /** Returns the log's path, or undefined if it cannot be written: a full disk must not cost a verdict. */
  saveLog(name: string, text: string): string | undefined {
    const file = path.join(this.logDirectory, `${encodeURIComponent(name).slice(0, 200)}.log`);
    try {
      fs.writeFileSync(file, text);
      return file;
    } catch {
      return undefined;
    }
  }

  /** Tracked and untracked files. */
  get files(): string[] {
    return [...this.snapshot.files];
  }

  /** Returns the first tracked, untracked or `.env` file under 1 MB that contains `text`. */
  findFileContaining(text: string): string | undefined {
    return [...this.files, ...this.#environmentFiles].find((name) => {
      const file = path.join(this.repository.root, name);
      const stats = tryLstat(file);
      return stats?.isFile() && stats.size < maxSearchedBytes && tryReadText(file).includes(text);
    });
  }

  /** Ends the run: compares the user's tree with the snapshot, and releases the sandboxes. */
  async close(): Promise<{ tree: Results['tree']; notes: string[] }> {
    this.#isClosed = true;
    const notes: string[] = [];
    const releasing = this.#pool
      .close()
      .then(() => this.#store.evictSandboxes())
      .catch((error: unknown) => {
        if (getErrorCode(error) !== 'ENOENT') notes.push(`Cannot clean up the sandboxes: ${getErrorMessage(error)}`);
      });
    const compareTree = (): Promise<Results['tree']> => this.snapshot.compareWithWorkingTree();
    // A second Ctrl-C reaches git as well.
    const comparison = await compareTree()
      .catch(compareTree)
      .catch(compareTree)
      .catch(() => undefined);
    const tree = comparison ?? { identical: false, files: 0, changed: [] };
    await releasing;
    const keepBackup = this.#journal !== undefined && !tree.identical;
    this.#closeRun(keepBackup);
    if (keepBackup) notes.push(`Your files as they were before the run: ${this.#backup.directory}`);
    const recreatedFiles = [...(this.#inPlaceSandbox?.recreatedFiles ?? [])];
    if (recreatedFiles.length > 0) {
      const names = recreatedFiles.slice(0, maxListedNames).join(', ');
      const suffix =
        recreatedFiles.length > maxListedNames ? ` and ${recreatedFiles.length - maxListedNames} more` : '';
      notes.push(`Deleted during the run, and copied back: ${names}${suffix}.`);
    }
    if (!comparison) notes.push('git could not read the tree after the run.');
    return { tree, notes };
  }

  #closeRun(keepBackup: boolean): void {
    if (this.#journal && readPendingWrites(this.run.stateDirectory).size === 0) {
      closeJournal(this.repository.gitDirectory, this.#journal, keepBackup);
    }
    closeRunDirectory(this.run);
  }
}
