import type { Progress } from '../core/events.js';
import { formatSuiteName, type Verdict } from '../core/results.js';
import { combineVerdicts } from '../verdict/combine-verdicts.js';
import type { RunnableMutant, Suite } from './suite.js';

export interface ResultListener {
  onPhase(text: string): void;
  onVerdict(mutant: RunnableMutant, verdict: Verdict, progress: Progress): void;
}

/** What one suite has shown about a mutant. */
export interface SuiteVerdict {
  verdict: Verdict;
  isUnloaded?: boolean;
}

/** What the run has found so far. It can be reported at any moment. */
export class ResultCollector {
  readonly verdicts = new Map<RunnableMutant, Verdict>();
  readonly problems = new Set<string>();
  readonly notes = new Set<string>();
  /** For each mutant, its suites in order, by name. */
  readonly #suiteVerdicts = new Map<RunnableMutant, Map<string, SuiteVerdict | undefined>>();
  readonly #hasSeveralSuites: boolean;
  #survivorCount = 0;

  constructor(
    suites: Suite[],
    private readonly listener: ResultListener,
  ) {
    this.#hasSeveralSuites = suites.length > 1;
    for (const suite of suites.toSorted((a, b) => a.stage - b.stage)) {
      for (const mutant of suite.mutants)
        this.#suiteVerdicts.getOrInsert(mutant, new Map()).set(formatSuiteName(suite), undefined);
    }
  }

  get mutantCount(): number {
    return this.#suiteVerdicts.size;
  }

  /** The files of the mutants that no suite loads. */
  get unloadedFiles(): string[] {
    const isUnloaded = (suites: Map<string, SuiteVerdict | undefined>): boolean =>
      suites.values().every((entry) => entry?.isUnloaded);
    return [
      ...new Set(
        this.#suiteVerdicts.entries().flatMap(([{ patch }, suites]) => (isUnloaded(suites) ? patch.keys() : [])),
      ),
    ];
  }

  /** Returns the names of the suites that `mutant` has survived. Undefined if no suite can see it. */
  listSurvivedSuites(mutant: RunnableMutant): string[] | undefined {
    const entries = this.#suiteVerdicts.get(mutant)?.entries();
    return entries?.flatMap(([name, entry]) => (entry?.verdict.status === 'survived' ? [name] : [])).toArray();
  }

  reportPhase(text: string): void {
    this.listener.onPhase(text);
  }

  /** A later verdict of `suite` replaces an earlier one. Undefined retracts one that a later run has put in doubt. */
  recordVerdict(mutant: RunnableMutant, suite: Suite, suiteVerdict: SuiteVerdict | undefined): void {
    const suites = this.#suiteVerdicts.get(mutant)?.set(formatSuiteName(suite), suiteVerdict);
    const combined = combineVerdicts([...(suites?.values() ?? [])].map((entry) => entry?.verdict));
    const namesSuites = combined?.status === 'survived' && this.#hasSeveralSuites;
    const verdict = namesSuites ? { ...combined, suites: this.listSurvivedSuites(mutant) } : combined;
    const previous = this.verdicts.get(mutant);
    if (JSON.stringify(previous) === JSON.stringify(verdict)) return;
    this.#survivorCount += Number(verdict?.status === 'survived') - Number(previous?.status === 'survived');
    if (!verdict) {
      this.verdicts.delete(mutant);
      return;
    }
    this.verdicts.set(mutant, verdict);
    this.listener.onVerdict(mutant, verdict, {
      done: this.verdicts.size,
      total: this.mutantCount,
      survivors: this.#survivorCount,
    });
  }
}
