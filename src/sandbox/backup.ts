import fs from 'node:fs';
import path from 'node:path';
import { getErrorCode, UserError } from '../core/errors.js';
import { copyFiles } from './file-threads.js';
import { getBackupDirectory } from './run-directory.js';
import { scanTree } from './scan-tree.js';

/** Returns the path from `root` of the file that a write to `name` changes. It differs if there is a symlink on the way. */
export function resolveName(root: string, name: string): string {
  return path.relative(root, fs.realpathSync(path.join(root, name)));
}

/** The original versions of a run's files. Names are paths from the project root. */
export class Backup {
  readonly directory: string;
  readonly #fileNames = new Set<string>();
  readonly #symlinkTargets = new Map<string, string>();

  constructor(
    private readonly root: string,
    stateDirectory: string,
  ) {
    this.directory = getBackupDirectory(stateDirectory);
  }

  getPath(name: string): string {
    return path.join(this.directory, name);
  }

  /** An unreadable file is an error only if it is among `listedPaths`. */
  async #addFiles(allNames: string[], listedPaths?: ReadonlySet<string>): Promise<void> {
    const names = [...new Set(allNames)].filter((name) => !this.#fileNames.has(name));
    for (const parent of new Set(names.map(path.dirname))) fs.mkdirSync(this.getPath(parent), { recursive: true });
    const sources = names.map((name) => path.join(this.root, name));
    const destinations = names.map((name) => this.getPath(name));
    // The total size is unknown, and a backup precedes all other work, so the file count alone selects threads.
    const { errors } = await copyFiles(sources, destinations, 0);
    names.forEach((name, index) => {
      const error = errors.get(index);
      const isIgnored = listedPaths?.has(sources[index] as string) === false;
      if (!error) this.#fileNames.add(name);
      else if (!isIgnored || !['EACCES', 'ENOENT'].includes(getErrorCode(error) ?? '')) throw error;
    });
  }

  /** Adds the files to be mutated, and checks that each holds its text in `sources`. `shouldSync` flushes them. */
  async addSources(sources: ReadonlyMap<string, string>, shouldSync: boolean): Promise<void> {
    await this.#addFiles([...sources.keys()].map((name) => resolveName(this.root, name)));
    for (const [name, text] of sources) {
      const descriptor = fs.openSync(this.getPath(resolveName(this.root, name)), 'r');
      try {
        if (shouldSync) fs.fsyncSync(descriptor);
        if (fs.readFileSync(descriptor, 'utf8') !== text) {
          throw new UserError(`${name} changed while the run was starting. Run it again.`);
        }
      } finally {
        fs.closeSync(descriptor);
      }
    }
  }

  /** Adds everything except installed packages and caches. `listedPaths` is as in `ScanOptions`. */
  async addProject(listedPaths: ReadonlySet<string>): Promise<void> {
    const names: string[] = [];
    await scanTree(this.root, 'project', {
      listedPaths,
      visit: ({ path: file, kind, origin }) => {
        const name = path.relative(this.root, file);
        if (origin !== 'project' && !listedPaths.has(file)) return false;
        if (kind === 'file') names.push(name);
        if (kind === 'symlink') this.#symlinkTargets.set(name, fs.readlinkSync(file));
        return true;
      },
    });
    await this.#addFiles(names.sort(), listedPaths);
  }

  /** Recreates each file and symlink that is missing from the project. Returns their names. */
  restoreDeletedFiles(): string[] {
    const deletedNames = [...this.#fileNames, ...this.#symlinkTargets.keys()].filter(
      (name) => !fs.lstatSync(path.join(this.root, name), { throwIfNoEntry: false }),
    );
    for (const name of deletedNames) {
      const file = path.join(this.root, name);
      const target = this.#symlinkTargets.get(name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (target !== undefined) fs.symlinkSync(target, file);
      else fs.cpSync(this.getPath(name), file, { preserveTimestamps: true, force: false });
    }
    return deletedNames;
  }
}
