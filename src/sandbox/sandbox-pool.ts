import fs from 'node:fs';
import path from 'node:path';
import { CopySandbox, type CopySandboxOptions } from './copy-sandbox.js';
import { settleAll } from './file-system.js';
import { maxSocketDirectoryBytes } from './run-directory.js';
import type { SandboxStore } from './sandbox-store.js';

export interface SandboxPoolOptions extends Pick<CopySandboxOptions, 'getLayout' | 'listedPaths'> {
  projectRoot: string;
  scratchDirectory: string;
  /** Stops any copy that is under way. */
  signal?: AbortSignal;
}

/** The copy sandboxes that one run has taken from the store. */
export class SandboxPool {
  readonly #sandboxes = new Map<number, Promise<CopySandbox>>();
  readonly #closing = new AbortController();
  readonly #incompleteIndexes = new Set<number>();

  constructor(
    private readonly store: SandboxStore,
    private readonly options: SandboxPoolOptions,
  ) {}

  /** Resolves with undefined if the copy was stopped. */
  async getSandbox(workerIndex: number): Promise<CopySandbox | undefined> {
    const opening = this.#sandboxes.get(workerIndex) ?? this.#openSandbox(workerIndex);
    this.#sandboxes.set(workerIndex, opening);
    const sandbox = await opening;
    return this.#incompleteIndexes.has(workerIndex) ? undefined : sandbox;
  }

  async #openSandbox(workerIndex: number): Promise<CopySandbox> {
    const baseDirectory = this.store.acquireSandbox(this.options.projectRoot);
    const shortenPath = (directory: string): string => {
      if (Buffer.byteLength(directory) <= maxSocketDirectoryBytes) return directory;
      const symlink = path.join(this.options.scratchDirectory, `t${workerIndex}`);
      fs.symlinkSync(directory, symlink);
      return symlink;
    };
    const signal = AbortSignal.any([this.#closing.signal, ...(this.options.signal ? [this.options.signal] : [])]);
    try {
      const sandbox = await CopySandbox.open({ ...this.options, baseDirectory, shortenPath, signal });
      if (signal.aborted) this.#incompleteIndexes.add(workerIndex);
      return sandbox;
    } catch (error) {
      // On a full disk, the other workers need the space.
      await this.store.removeSandbox(baseDirectory);
      throw error;
    }
  }

  async #closeSandbox(opening: Promise<CopySandbox>): Promise<void> {
    const sandbox = await opening.catch(() => undefined);
    if (!sandbox) return;
    try {
      const byteCount = await sandbox.close();
      this.store.releaseSandbox(sandbox.baseDirectory, { projectRoot: this.options.projectRoot, byteCount });
    } catch {
      // It may still hold a mutant or a secret.
      await this.store.removeSandbox(sandbox.baseDirectory);
    }
  }

  /** Stops any copy that is under way, and returns the sandboxes to the store. */
  async close(): Promise<void> {
    this.#closing.abort();
    const sandboxes = [...this.#sandboxes.values()];
    this.#sandboxes.clear();
    await settleAll(sandboxes.map((sandbox) => this.#closeSandbox(sandbox)));
  }
}
