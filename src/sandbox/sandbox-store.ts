import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { killMarked } from '../process/process-table.js';
import { measureTree, removeTree, removeTreeSync, tryLstat } from './file-system.js';
import { isAlive, type Owner } from './process-owner.js';
import { SandboxDirectory } from './sandbox-directory.js';

/** The content of `<name>.json`. Its mtime is the time of last use. */
interface Usage {
  projectRoot: string;
  byteCount: number;
}

/** For the sandboxes of all projects together. */
const storeLimit = { byteCount: 20 * 2 ** 30, ageMs: 14 * 24 * 3600 * 1000 };

/**
 * The kept sandboxes. Each has a base directory `<project hash>-<index>`, and beside it, out of the tests' reach,
 * `<name>.manifest`, `<name>.json` and a `<name>.<run id>.lock` while it is in use.
 */
export class SandboxStore {
  constructor(
    private readonly directory: string,
    private readonly runId: string,
    private readonly owner: Owner,
  ) {}

  /** Returns the base directories of all projects, or those of `projectRoot`. */
  listSandboxes(projectRoot?: string): string[] {
    const names = fs.readdirSync(this.directory).flatMap((name) => /^[0-9a-f]{8}-\d+(?=\.|$)/.exec(name) ?? []);
    const prefix = projectRoot === undefined ? '' : getProjectHash(projectRoot);
    return [...new Set(names)].filter((name) => name.startsWith(prefix)).map((name) => path.join(this.directory, name));
  }

  #getLockFile(baseDirectory: string): string {
    return `${baseDirectory}.${this.runId}.lock`;
  }

  #listOtherLocks(baseDirectory: string): string[] {
    return fs
      .readdirSync(this.directory)
      .map((name) => path.join(this.directory, name))
      .filter((file) => file.startsWith(`${baseDirectory}.`) && file.endsWith('.lock'))
      .filter((file) => file !== this.#getLockFile(baseDirectory));
  }

  /**
   * Each run creates its own lock and then looks for others, so two runs cannot both take over a killed run's lock.
   * A lock is a symlink, because that is created atomically with its content.
   */
  tryLock(baseDirectory: string): boolean {
    const lockFile = this.#getLockFile(baseDirectory);
    if (tryLstat(lockFile)) return false;
    fs.symlinkSync(JSON.stringify(this.owner), lockFile);
    const otherLocks = this.#listOtherLocks(baseDirectory);
    if (otherLocks.some(isLockAlive)) {
      fs.unlinkSync(lockFile);
      return false;
    }
    for (const otherLock of otherLocks) {
      killMarked(`${otherLock.slice(baseDirectory.length + 1, -'.lock'.length)}:`);
      removeTreeSync(otherLock);
    }
    return true;
  }

  /** Locks the first sandbox of `projectRoot` that is not in use, and returns its base directory. */
  acquireSandbox(projectRoot: string): string {
    for (let index = 0; ; index++) {
      const baseDirectory = path.join(this.directory, `${getProjectHash(projectRoot)}-${index}`);
      if (this.tryLock(baseDirectory)) return baseDirectory;
    }
  }

  releaseSandbox(baseDirectory: string, usage: Usage): void {
    fs.writeFileSync(`${baseDirectory}.json`, JSON.stringify(usage));
    removeTreeSync(this.#getLockFile(baseDirectory));
  }

  /** Removes a sandbox that this run has locked. */
  async removeSandbox(baseDirectory: string): Promise<void> {
    for (const suffix of ['.manifest', '.manifest.tmp', '', '.json']) await removeTree(baseDirectory + suffix);
    removeTreeSync(this.#getLockFile(baseDirectory));
  }

  /** Removes the mutants, secrets and test output that killed runs left in the sandboxes of any project. */
  async cleanAbandonedSandboxes(): Promise<void> {
    for (const baseDirectory of this.listSandboxes()) {
      const locks = this.#listOtherLocks(baseDirectory);
      if (locks.length === 0 || locks.some(isLockAlive) || !this.tryLock(baseDirectory)) continue;
      try {
        await new SandboxDirectory(baseDirectory).removeRunData({ shouldRetain: () => false });
        const projectRoot = readUsage(baseDirectory)?.projectRoot ?? '/';
        this.releaseSandbox(baseDirectory, { projectRoot, byteCount: measureTree(baseDirectory) });
      } catch {
        await this.removeSandbox(baseDirectory);
      }
    }
  }

  /** Removes unused sandboxes whose project is gone or that exceed `limit`, least recently used first. */
  async evictSandboxes(limit = storeLimit): Promise<void> {
    const sandboxes = this.listSandboxes()
      .map((baseDirectory) => ({ baseDirectory, usage: readUsage(baseDirectory) }))
      .sort((first, second) => (second.usage?.lastUsedMs ?? 0) - (first.usage?.lastUsedMs ?? 0));
    let keptByteCount = 0;
    for (const { baseDirectory, usage } of sandboxes) {
      const shouldKeep =
        usage !== undefined &&
        fs.existsSync(usage.projectRoot) &&
        Date.now() - usage.lastUsedMs <= limit.ageMs &&
        keptByteCount + usage.byteCount <= limit.byteCount;
      if (!shouldKeep && this.tryLock(baseDirectory)) await this.removeSandbox(baseDirectory);
      else keptByteCount += usage?.byteCount ?? 0;
    }
  }
}

function getProjectHash(projectRoot: string): string {
  return hash('sha256', projectRoot).slice(0, 8);
}

function isLockAlive(lockFile: string): boolean {
  let owner: Owner;
  try {
    owner = JSON.parse(fs.readlinkSync(lockFile)) as Owner;
  } catch {
    return false; // It was released just now.
  }
  return isAlive(owner);
}

function readUsage(baseDirectory: string): (Usage & { lastUsedMs: number }) | undefined {
  const file = `${baseDirectory}.json`;
  try {
    return { ...(JSON.parse(fs.readFileSync(file, 'utf8')) as Usage), lastUsedMs: fs.statSync(file).mtimeMs };
  } catch {
    return undefined;
  }
}
