import type { Infection } from './protocol.js';
import { pure } from './pure.js';
import { ValueDigest } from './value-digest.js';

/** Returns true if the mutant would give the original's value at this hit. It has no side effects. */
type Comparison = (tools: typeof pure) => boolean;

export interface ProbeListener {
  onLoad(file: string): void;
  onReach(site: number, infection: Infection): void;
  onEndlessLoop(): void;
}

interface SiteState {
  /** The test in which `infection` was observed. */
  testNumber: number;
  infection: Infection;
  isInfected: boolean;
  reportCounts: Record<Infection, number>;
  digest?: ValueDigest;
}

/** A counter that has come no closer to a constant bound for this many iterations is taken never to reach it. */
const endlessIterationCount = 100_000;
/** A verdict names only this many tests. */
const maxReportCount = 10;

function compareValues(isSame: Comparison | undefined): Infection {
  if (!isSame) return 'unknown';
  try {
    return isSame(pure) ? 'same' : 'different';
  } catch {
    return 'unknown';
  }
}

/** The object that instrumented code calls. Tests may replace built-in methods, so it uses none. */
export class ProbeRuntime {
  /** The site whose mutant is switched on. */
  activeSite: number | undefined;
  #sites: Record<number, SiteState> = Object.create(null);
  #testNumber = 0;
  readonly #loop = { counter: 0, bound: 0, iterationCount: 0 };

  constructor(private readonly listener: ProbeListener) {}

  startUnit(): void {
    this.#sites = Object.create(null);
  }

  startTest(): void {
    this.#testNumber++;
  }

  /** Returns true if the mutant of `site` could already have changed this unit's state. */
  isInfected(site: number): boolean {
    return this.#sites[site]?.isInfected ?? false;
  }

  listDigests(): [site: number, digest: ValueDigest][] {
    return Object.entries(this.#sites).flatMap(([site, { digest }]) => (digest ? [[Number(site), digest]] : []));
  }

  loaded(file: string): void {
    this.listener.onLoad(file);
  }

  /** Records a hit of `site`, and returns true if its mutant is switched on. */
  on(site: number, isSame?: Comparison): boolean {
    if (this.activeSite !== undefined) return site === this.activeSite;
    const state = this.#sites[site] ?? this.#addSite(site);
    const isFirstHit = state.testNumber !== this.#testNumber;
    if (!isFirstHit && state.infection !== 'same') return false;
    const infection = compareValues(isSame);
    if (!isFirstHit && infection === 'same') return false;
    state.testNumber = this.#testNumber;
    state.infection = infection;
    state.isInfected ||= infection !== 'same';
    if (state.reportCounts[infection]++ < maxReportCount) this.listener.onReach(site, infection);
    return false;
  }

  /** Records and returns the value of `site`. */
  value<Value>(site: number, value: Value, isBooleanContext?: boolean): Value {
    if (this.activeSite !== undefined && site !== this.activeSite) return value;
    const state = this.#sites[site] ?? this.#addSite(site);
    state.digest ??= new ValueDigest();
    state.digest.addValue(isBooleanContext ? !!value : value);
    return value;
  }

  /** Returns `condition`. The loop around `site` runs while its counter is below its bound. */
  loop<Value>(site: number, readOperands: (tools: typeof pure) => [number, number], condition: Value): Value {
    if (site !== this.activeSite) return condition;
    const loop = this.#loop;
    try {
      const { 0: counter, 1: bound } = readOperands(pure);
      const isDiverging = condition && bound === loop.bound && counter <= loop.counter;
      loop.iterationCount = isDiverging ? loop.iterationCount + 1 : 0;
      loop.counter = counter;
      loop.bound = bound;
    } catch {
      loop.iterationCount = 0;
    }
    if (loop.iterationCount === endlessIterationCount) this.listener.onEndlessLoop();
    return condition;
  }

  #addSite(site: number): SiteState {
    const reportCounts = { same: 0, different: 0, unknown: 0 };
    this.#sites[site] = { testNumber: -1, infection: 'same', isInfected: false, reportCounts };
    return this.#sites[site];
  }
}
