import path from 'node:path';
import type { Config } from '../core/config.js';
import type { RunCache, SuiteCache } from '../execution/run-cache.js';
import type { Suite } from '../execution/suite.js';
import { createTestEnvironment } from '../runners/command/environment.js';
import { resolveEntryPoint } from '../runners/hook-environment.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import type { Workspace } from '../sandbox/workspace.js';
import { CacheStore } from './cache-store.js';
import type { ProjectState } from './dependency-digests.js';
import { computeDigest } from './digest.js';
import { EnvironmentDigest } from './environment-digest.js';
import { isOptionalFile, readInventory } from './file-inventory.js';
import { StoredSuite } from './suite-cache.js';
import { getRuntimeDigest, getToolchainDigest } from './toolchain-digest.js';

/** The stored test runs that bear on one invocation. Entries are addressed by content, so any checkout finds them. */
export class ProjectCache implements RunCache {
  readonly #store: CacheStore;
  /** For what is particular to this checkout. */
  readonly #localGroup: string;
  readonly #suiteGroups: string[] = [];
  readonly #catchingUnits: Map<string, string>;
  #state: Promise<Omit<ProjectState, 'untracedDigest'> | undefined> | undefined;
  #untracedDigest: Promise<string> | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly config: Config,
    private readonly signal: AbortSignal,
  ) {
    const { root } = workspace.repository;
    this.#store = new CacheStore(workspace.storage.cache, root);
    this.#localGroup = computeDigest(root);
    this.#catchingUnits = this.#store.readEntry(this.#localGroup, 'catching-units') ?? new Map();
  }

  async openSuite(suite: Suite, { root, baseDirectory }: Sandbox): Promise<SuiteCache> {
    const { workspace } = this;
    const { engine = 'auto', checkpoints = true, related = false, timeout, memoryLimit } = this.config;
    // On a first run, the files are hashed while the baseline runs.
    this.#state ??= this.#readState().catch(() => undefined);
    const sources = [...(await workspace.snapshot.recordFingerprints())]
      .filter(([name]) => !isOptionalFile(name, true))
      .map(([name, fingerprint]) => `${name} ${fingerprint.replace(/^\d+/, '')}`)
      .sort();
    const settings = [suite.command, suite.directory, suite.check, engine, checkpoints, related, timeout, memoryLimit];
    const group = computeDigest(getRuntimeDigest(), settings, sources);
    this.#suiteGroups.push(group);
    // The shell expands a variable in the command before any hook runs.
    const commandVariables = `${suite.command} ${suite.check}`.match(/(?<=\$\{?)\w+/g) ?? [];
    return new StoredSuite(suite, {
      store: this.#store,
      group: commandVariables.length > 0 ? await this.#addVariables(group, commandVariables) : group,
      sandbox: { root, baseDirectory },
      ownDirectories: [
        ...Object.values(workspace.storage),
        workspace.scratchDirectory,
        path.resolve(resolveEntryPoint('preload'), '../../..'),
      ].filter((directory) => directory !== workspace.repository.root),
      catchingUnits: this.#catchingUnits,
      getState: async (isUntraced) => {
        const [state, untracedDigest] = await Promise.all([
          this.#state,
          // Untraced code may use a database or an outside file unseen, so only an explicit --cache reuses its runs.
          isUntraced && this.config.cache === true ? this.#getUntracedDigest() : undefined,
        ]);
        return state && { ...state, untracedDigest };
      },
    });
  }

  /** Opens an entry that is valid only while the project's sources, tests and packages are unchanged. */
  async openTreeEntry<Value>(
    name: string,
  ): Promise<{ read(): Value | undefined; write(value: Value): void } | undefined> {
    const state = await this.#state;
    if (!state) return undefined;
    const group = computeDigest(getRuntimeDigest(), state.inventory.sharedDigest, [...state.inventory.testFiles]);
    this.#suiteGroups.push(group);
    return {
      read: () => this.#store.readEntry(group, name),
      write: (value) => this.#store.writeEntry(group, name, value),
    };
  }

  /** An edit during the run may have reached a sandbox, so without `isTreeIdentical` its entries are removed. */
  async close(isTreeIdentical: boolean): Promise<void> {
    await this.#state;
    try {
      for (const group of isTreeIdentical ? [] : this.#suiteGroups) this.#store.removeGroup(group);
      this.#store.evictGroups();
    } catch {
      // Another run is removing the same entries.
    }
    if (this.#catchingUnits.size > 0)
      this.#store.writeEntry(this.#localGroup, 'catching-units', new Map([...this.#catchingUnits].slice(-10_000)));
  }

  async #addVariables(group: string, names: string[]): Promise<string> {
    const extendedGroup = computeDigest(group, (await this.#state)?.environment.getDigest(names));
    this.#suiteGroups.push(extendedGroup);
    return extendedGroup;
  }

  async #readState(): Promise<Omit<ProjectState, 'untracedDigest'>> {
    const { workspace } = this;
    const { root, localVariables } = workspace.repository;
    const environment = new EnvironmentDigest(createTestEnvironment(localVariables), root);
    const files = { listedFiles: workspace.snapshot.files, ownFiles: workspace.ownFiles };
    const [inventory] = await Promise.all([
      workspace.getLayout().then((layout) => readInventory(layout, files, this.#store, this.#localGroup)),
      environment.findAssumedNames(root),
    ]);
    return { inventory, environment };
  }

  #getUntracedDigest(): Promise<string> {
    this.#untracedDigest ??= getToolchainDigest(this.workspace, this.signal);
    return this.#untracedDigest;
  }
}
