import { formatTestName, wholeSuite } from '../core/run.js';
import type { TraceEvent, TraceEventOfType } from '../runners/hooks/protocol.js';
import { sideEffectTypes, type Trace } from './trace.js';

/** What each test unit did with the mutated files and their sites in the instrumented baseline. */
export class CoverageMatrix {
  /** Every unit that ran, with its duration. */
  readonly unitSeconds = new Map<string, number>();
  /** A loader checks types, so an edit can fail a unit that never runs it. */
  readonly isTypeChecked: boolean;
  readonly hasGlobalHooks: boolean;
  readonly #reachesBySite: Map<number, TraceEventOfType<'reach'>[]>;
  readonly #eventsByFile: Map<string, TraceEvent[]>;
  readonly #digests: Map<string, TraceEventOfType<'digest'>>;
  readonly #unitsWithTests: Set<string>;
  /** By unit that starts a process or thread, the reports of the files that those did not read. */
  readonly #unreadFiles: Map<string, string[][]>;
  readonly #forkableUnits = new Set<string>();

  constructor(trace: Trace, suiteSeconds: number) {
    // Where test files share their modules, what one does can affect any other.
    const isIsolated = !trace.has('shared-modules');
    for (const { unit, seconds } of isIsolated ? trace.select('unit-end') : []) {
      this.unitSeconds.set(unit, (this.unitSeconds.get(unit) ?? 0) + seconds);
    }
    if (this.unitSeconds.size === 0) this.unitSeconds.set(wholeSuite, suiteSeconds);
    const selectEvents = <Type extends TraceEvent['type']>(...types: Type[]): TraceEventOfType<Type>[] =>
      trace
        .select(...types)
        .map((event) => (this.unitSeconds.has(event.unit) ? event : { ...event, unit: wholeSuite }));
    const collectUnits = (events: TraceEvent[]): Set<string> => new Set(events.map(({ unit }) => unit));

    this.isTypeChecked = trace.has('type-check');
    this.hasGlobalHooks = trace.has('global-hooks');
    this.#reachesBySite = Map.groupBy(selectEvents('reach'), ({ site }) => site);
    this.#eventsByFile = Map.groupBy(selectEvents('load', 'source-read'), ({ type, file }) => `${type} ${file}`);
    this.#digests = new Map(selectEvents('digest').map((event) => [`${event.site} ${event.unit}`, event]));
    this.#unitsWithTests = collectUnits(selectEvents('test'));
    this.#unreadFiles = new Map(
      // Outside a test file, a Node process reports its own loads and reads.
      selectEvents('spawn').flatMap(({ unit, isNode }) =>
        isNode && unit === wholeSuite && !this.unitSeconds.has(unit) ? [] : [[unit, []]],
      ),
    );
    for (const { unit, files } of selectEvents('unread-by-children')) {
      if (unit !== wholeSuite) this.#unreadFiles.get(unit)?.push(files);
    }
    const unitsWithEffects = collectUnits(selectEvents(...sideEffectTypes));
    for (const [unit, events] of Map.groupBy(
      isIsolated ? selectEvents('initial-checkpoint') : [],
      ({ unit }) => unit,
    )) {
      // With several, the unit ran in more than one process, and a fork of one is not the whole unit.
      if (events.length === 1 && (events[0]?.toleratesEffects || !unitsWithEffects.has(unit)))
        this.#forkableUnits.add(unit);
    }
  }

  get units(): string[] {
    return [...this.unitSeconds.keys()];
  }

  hasTests(unit: string): boolean {
    return this.#unitsWithTests.has(unit);
  }

  isForkable(unit: string): boolean {
    return this.#forkableUnits.has(unit);
  }

  /** Returns, for each unit that loads one of `files`, the last checkpoint before it does. */
  getLoadingUnits(files: string[]): Map<string, number | undefined> {
    const loads = files.flatMap((file) => this.#eventsByFile.get(`load ${file}`) ?? []) as TraceEventOfType<'load'>[];
    const checkpoints = new Map<string, number | undefined>();
    for (const [unit, events] of Map.groupBy(loads, (load) => load.unit)) {
      const earliest = Math.min(...events.map(({ checkpoint }) => checkpoint ?? -1));
      checkpoints.set(unit, earliest < 0 ? undefined : earliest);
    }
    return checkpoints;
  }

  /** Units that read the text of `file`, other than to run it. */
  getReadingUnits(file: string): Set<string> {
    return new Set(this.#eventsByFile.get(`source-read ${file}`)?.map(({ unit }) => unit));
  }

  get hasSpawningUnits(): boolean {
    return this.#unreadFiles.size > 0;
  }

  /** Units that start a process or thread which may have read `file`. */
  getSpawningUnits(file: string): Set<string> {
    const mayHaveRead = (reports: string[][]): boolean =>
      reports.length === 0 || reports.some((files) => !files.includes(file));
    return new Set(this.#unreadFiles.entries().flatMap(([unit, reports]) => (mayHaveRead(reports) ? [unit] : [])));
  }

  getReaches(site: number): TraceEventOfType<'reach'>[] {
    return this.#reachesBySite.get(site) ?? [];
  }

  /** Returns, for each unit in which the mutant of `site` may change a value, the last checkpoint before it does. */
  getInfectedUnits(site: number): Map<string, number | undefined> {
    const checkpoints = new Map<string, number | undefined>();
    for (const { unit, infection, checkpoint } of this.getReaches(site)) {
      if (infection !== 'same' && !checkpoints.has(unit)) checkpoints.set(unit, checkpoint);
    }
    return checkpoints;
  }

  /** Lists first the tests in which the mutant may change a value. */
  listReachingTests(site: number): string[] {
    const reaches = this.getReaches(site).toSorted(
      (a, b) => Number(a.infection === 'same') - Number(b.infection === 'same'),
    );
    return [...new Set(reaches.map(formatTestName))].filter(Boolean);
  }

  /** Returns undefined if the digests cannot tell. */
  hasOtherValues(digest: TraceEventOfType<'digest'>): boolean | undefined {
    const original = this.#digests.get(`${digest.site} ${digest.unit}`);
    if (original && original.digest !== digest.digest) return true;
    return original && !original.isPartial && !digest.isPartial ? false : undefined;
  }
}
