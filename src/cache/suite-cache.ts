import { existsSync } from 'node:fs';
import { getPatchKey } from '../core/patch.js';
import { isInside } from '../core/paths.js';
import { type RunDependencies, type RunRecord, wholeSuite } from '../core/run.js';
import type { BaselineRecord } from '../execution/baseline-record.js';
import { getTargetUnits } from '../execution/prepared-suite.js';
import type { StoredBaseline, StoredRuns, SuiteCache } from '../execution/run-cache.js';
import { collectDependencies } from '../execution/run-dependencies.js';
import { listMutatedFiles, type RunnableMutant, type Suite } from '../execution/suite.js';
import { Trace } from '../execution/trace.js';
import type { TraceEvent } from '../runners/hooks/protocol.js';
import type { CacheStore } from './cache-store.js';
import { DependencyDigests, type ProjectState } from './dependency-digests.js';

interface BaselineEntry {
  record: BaselineRecord;
  /** The paths in the record's events start with these. */
  sandbox: SandboxPaths;
  dependencies: Map<string, RunDependencies>;
  /** By unit. That of `wholeSuite` is for a run of no test file. */
  digests: Map<string, string | undefined>;
  checkDigest: string | undefined;
  testFiles: Set<string>;
}

interface RunsEntry extends Omit<StoredRuns, 'runs'> {
  runs: { run: RunRecord; digest: string }[];
}

export interface SandboxPaths {
  root: string;
  baseDirectory: string;
}

export interface SuiteCacheOptions {
  store: CacheStore;
  /** Holds the entries of this suite for the current source files. */
  group: string;
  sandbox: SandboxPaths;
  /** Reads of files in these directories, which are mutant's own, are no dependencies. */
  ownDirectories: string[];
  /** Resolves with undefined if the files changed while they were read. */
  getState(isUntraced: boolean): Promise<ProjectState | undefined>;
  /** By mutant id, the unit that caught it. It outlives changes to the source. */
  catchingUnits: Map<string, string>;
}

const untraced: RunDependencies = { isUntraced: true };
/** A run with other mutants, such as that of a reproduction command, must not evict the baseline of the whole plan. */
const maxBaselineCount = 4;

const keepIfExists = (file: string | undefined): string | undefined => (file && existsSync(file) ? file : undefined);
const hasUntracedRun = ({ record, dependencies }: Pick<BaselineEntry, 'record' | 'dependencies'>): boolean =>
  record.checks.length > 0 || dependencies.values().some(({ isUntraced }) => isUntraced);

function rebaseEvent(event: TraceEvent, from: SandboxPaths, to: SandboxPaths): TraceEvent {
  const rebasePath = (file: string): string => {
    const key = (['root', 'baseDirectory'] as const).find((name) => isInside(from[name], file));
    return key ? to[key] + file.slice(from[key].length) : file;
  };
  if ('path' in event) return { ...event, path: rebasePath(event.path) };
  if (event.type === 'dependency' && event.name) return { ...event, name: rebasePath(event.name) };
  return 'address' in event ? { ...event, address: rebasePath(event.address) } : event;
}

export class StoredSuite implements SuiteCache {
  #digests: DependencyDigests | undefined;

  constructor(
    private readonly suite: Suite,
    private readonly options: SuiteCacheOptions,
  ) {}

  async findBaseline(): Promise<StoredBaseline | undefined> {
    for (const entry of this.#readBaselines().filter((candidate) => this.#hasEveryMutant(candidate.record))) {
      const state = await this.options.getState(hasUntracedRun(entry));
      const stored = state && this.#validateBaseline(entry, state);
      if (stored) return stored;
    }
    return undefined;
  }

  async useBaseline(record: BaselineRecord, isReused: boolean): Promise<void> {
    const { store, group, sandbox } = this.options;
    const dependencies = this.#collectUnitDependencies(record);
    const state = await this.options.getState(hasUntracedRun({ record, dependencies }));
    if (!state || record.visibility.originalFiles.length > 0 || record.visibility.unknownServerPort) return;
    const digests = new DependencyDigests(state, dependencies);
    this.#digests = digests;
    if (isReused) return;
    const getUnitDigest = (unit: string): string | undefined =>
      digests.getDigest(unit === wholeSuite && dependencies.size > 1 ? [] : [unit]);
    // The text of an error can hold a secret.
    const events = record.events.map((event) =>
      'error' in event && event.error ? { ...event, error: { name: '', text: '' } } : event,
    );
    const entry: BaselineEntry = {
      record: { ...record, events },
      sandbox,
      dependencies,
      digests: new Map(dependencies.keys().map((unit) => [unit, getUnitDigest(unit)])),
      checkDigest: digests.getDigest([], untraced),
      testFiles: new Set(state.inventory.testFiles.keys()),
    };
    const others = this.#readBaselines().filter((other) => !this.#hasEveryMutant(other.record));
    store.writeEntry(group, 'baselines', [entry, ...others].slice(0, maxBaselineCount));
  }

  findRuns({ patch }: RunnableMutant): StoredRuns | undefined {
    const entry = this.#digests && this.options.store.readEntry<RunsEntry>(this.options.group, getPatchKey(patch));
    if (!entry) return undefined;
    const validRuns = entry.runs.filter(({ run, digest }) => this.#getRunDigest(run) === digest).map(({ run }) => run);
    const runs = validRuns.map((run, index) => {
      const time = index - validRuns.length;
      return { ...run, startTime: time, endTime: time, log: keepIfExists(run.log), isReused: true };
    });
    return { runs, passCounts: runs.some(({ outcome }) => outcome === 'failed') ? entry.passCounts : [] };
  }

  storeRuns({ id, patch }: RunnableMutant, stored: StoredRuns | undefined): void {
    const { store, group, catchingUnits } = this.options;
    const [failure] = stored?.runs.findLast(({ outcome }) => outcome === 'failed')?.failures ?? [];
    if (failure) catchingUnits.set(id, failure.unit);
    if (!this.#digests) return;
    // A control counts for the runs that ended before it started.
    const getTime = (run: RunRecord): number => (run.request.variant === 'original' ? run.startTime : run.endTime);
    const runs = stored?.runs
      .toSorted((a, b) => getTime(a) - getTime(b))
      .map((run) => ({ ...run, dependencies: run.dependencies && this.#omitOwnFiles(run.dependencies) }))
      .flatMap((run) => {
        const digest = this.#getRunDigest(run);
        return digest ? { run, digest } : [];
      });
    store.writeEntry(group, getPatchKey(patch), stored && { ...stored, runs });
  }

  findLastCatchingUnit({ id }: RunnableMutant): string | undefined {
    return this.options.catchingUnits.get(id);
  }

  #readBaselines(): BaselineEntry[] {
    return this.options.store.readEntry<BaselineEntry[]>(this.options.group, 'baselines') ?? [];
  }

  #hasEveryMutant({ instrumentation, related, visibility }: BaselineRecord): boolean {
    const files = listMutatedFiles(this.suite);
    // The related test files depend on the mutated files.
    if (related && visibility.observedFiles.length !== files.length) return false;
    return instrumentation
      ? this.suite.mutants.every(({ patch }) => instrumentation.sites.has(getPatchKey(patch)))
      : files.every((file) => visibility.observedFiles.includes(file));
  }

  #validateBaseline(entry: BaselineEntry, state: ProjectState): StoredBaseline | undefined {
    const { record, dependencies, testFiles } = entry;
    const hasFileUnits = dependencies.size > 1;
    const newFiles = [...state.inventory.testFiles.keys()].filter(
      (file) => !testFiles.has(file) && !file.endsWith('.snap'),
    );
    const digests = new DependencyDigests(state, dependencies, hasFileUnits ? newFiles : []);
    const isCurrent = (unit: string, units: string[]): boolean =>
      entry.digests.get(unit) !== undefined && entry.digests.get(unit) === digests.getDigest(units);
    if (!isCurrent(wholeSuite, hasFileUnits ? [] : [wholeSuite])) return undefined;
    const staleUnits = [...dependencies.keys()].filter((unit) => unit !== wholeSuite && !isCurrent(unit, [unit]));
    if (hasFileUnits && staleUnits.length === dependencies.size - 1) return undefined;
    const events = record.events.map((event) => rebaseEvent(event, entry.sandbox, this.options.sandbox));
    return {
      record: { ...record, events, log: keepIfExists(record.log) },
      staleFiles: hasFileUnits ? [...staleUnits, ...newFiles] : [],
      hasStaleChecks:
        record.checks.length > 0 && (!entry.checkDigest || entry.checkDigest !== digests.getDigest([], untraced)),
    };
  }

  #collectUnitDependencies({ events, instrumentation }: BaselineRecord): Map<string, RunDependencies> {
    const trace = new Trace(events);
    const isIsolated = instrumentation && !trace.has('shared-modules');
    const units = new Set([wholeSuite, ...(isIsolated ? trace.select('unit-end').map(({ unit }) => unit) : [])]);
    // A type checker reads other units' files, and a worker does that only for its first unit.
    const eventsByUnit = Map.groupBy(events, ({ type, unit }) =>
      units.has(unit) && type !== 'type-check' ? unit : wholeSuite,
    );
    const collectForUnit = (unit: string): RunDependencies => ({
      ...this.#omitOwnFiles(
        collectDependencies(trace, this.options.sandbox.baseDirectory, eventsByUnit.get(unit) ?? []),
      ),
      ...(!instrumentation && untraced),
    });
    return new Map(units.values().map((unit) => [unit, collectForUnit(unit)]));
  }

  #omitOwnFiles(dependencies: RunDependencies): RunDependencies {
    const isOwnFile = (file: string): boolean =>
      this.options.ownDirectories.some((directory) => isInside(directory, file));
    return { ...dependencies, files: dependencies.files?.filter((file) => !isOwnFile(file)) };
  }

  #getRunDigest({ request, dependencies = untraced }: RunRecord): string | undefined {
    return this.#digests?.getDigest(getTargetUnits(request.target), dependencies);
  }
}
