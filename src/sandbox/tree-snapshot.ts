import path from 'node:path';
import type { Results } from '../core/results.js';
import { type GitStatus, listFiles, readStatus } from '../git/repository.js';
import { fingerprintFiles } from './file-threads.js';

async function computeFingerprints(root: string, names: ReadonlySet<string>): Promise<Map<string, string>> {
  const fingerprints = await fingerprintFiles([...names].map((name) => `${root}/${name}`));
  return new Map(names.values().map((name, index) => [name, fingerprints[index] as string]));
}

function listDifferingKeys(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] {
  return [...before.keys(), ...after.keys()].filter((key) => before.get(key) !== after.get(key));
}

/** The mode and content of each tracked and untracked file, and `git status`, at the start of a run. */
export class TreeSnapshot {
  #fingerprints?: Promise<ReadonlyMap<string, string>>;

  private constructor(
    private readonly root: string,
    private readonly status: GitStatus,
    private readonly excludedNames: ReadonlySet<string>,
    readonly files: ReadonlySet<string>,
  ) {}

  /** `extraNames` may name ignored files. `excludedFiles` has the absolute paths of the tool's own output. */
  static async create(
    root: string,
    status: GitStatus,
    extraNames: string[],
    excludedFiles: string[],
  ): Promise<TreeSnapshot> {
    const excludedNames = new Set(excludedFiles.map((file) => path.relative(root, file)));
    const names = [...(await listFiles(root, status)), ...extraNames].filter((name) => !excludedNames.has(name));
    return new TreeSnapshot(root, status, excludedNames, new Set(names));
  }

  /** Hashes the files on the first call, which must finish before any copy, so that no edit reaches a copy unnoticed. */
  recordFingerprints(): Promise<ReadonlyMap<string, string>> {
    this.#fingerprints ??= computeFingerprints(this.root, this.files);
    return this.#fingerprints;
  }

  async compareWithWorkingTree(): Promise<Results['tree']> {
    const status = await readStatus(this.root);
    const current = await computeFingerprints(
      this.root,
      new Set([...this.files, ...(await listFiles(this.root, status))]),
    );
    const differing = [
      ...listDifferingKeys(await this.recordFingerprints(), current),
      ...listDifferingKeys(this.status, status),
    ];
    const changed = [...new Set(differing)].filter((name) => !this.excludedNames.has(name)).sort();
    return { identical: changed.length === 0, files: this.files.size, changed };
  }
}
