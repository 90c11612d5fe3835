import type { Seed } from './call-recorder.js';
import { createDictionary, type ValuePool } from './dictionary.js';
import { formatInput } from './inputs.js';
import { minimizeInput } from './minimize-input.js';
import { readSource } from './module-registry.js';
import { InputMutator } from './mutate-input.js';
import type { Probe, ProbedRun } from './probe.js';
import type { SearchResult, SearchTarget } from './protocol.js';
import { findDifference, Subject } from './run-input.js';
import type { Input } from './values.js';

export type ProbedSeed = Seed & ProbedRun;

/** This many inputs must reach the site before a mutant is called possibly equivalent. */
const minThoroughCount = 500;
const batchSize = 32;
const maxCorpusSize = 300;
const maxSeedReplayCount = 64;
const maxUnconfirmedCount = 3;
const maxShownLength = 160;

/** Cuts long texts to the part around their first difference. */
function shortenDifference([original, mutant]: [string, string]): [string, string] {
  if (Math.max(original.length, mutant.length) <= maxShownLength) return [original, mutant];
  let index = 0;
  while (original[index] === mutant[index] && index < original.length) index++;
  const start = Math.max(0, index - maxShownLength / 2);
  const cutText = (text: string): string =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + maxShownLength).toWellFormed()}${text.length > start + maxShownLength ? '…' : ''}`;
  return [cutText(original), cutText(mutant)];
}

/** The search for one mutant's example. */
export class TargetSearch {
  example: SearchResult['example'];
  inputCount = 0;
  #reachCount = 0;
  #unconfirmedCount = 0;
  readonly #mutant: Subject;
  readonly #mutator: InputMutator;
  /** Inputs to derive others from: those that load the file, reach the site, and may change its value. */
  readonly #corpora: [Input[], Input[], Input[]] = [[], [], []];
  readonly #results = new Set<string>();
  #pendingSeeds: ProbedSeed[];

  constructor(
    readonly target: SearchTarget,
    seeds: ProbedSeed[],
    private readonly probe: Probe,
    pool: ValuePool,
  ) {
    this.#mutant = new Subject(target.texts);
    const [file = ''] = Object.keys(target.texts);
    this.#mutator = new InputMutator(pool, [target.excerpt, readSource(file)].map(createDictionary));
    // The outermost calls are the ones that a caller can really make.
    const outerSeeds = seeds.filter(({ test }) => test);
    const hasOuterSeed = target.hasProbe ? outerSeeds.some((seed) => this.#getLevel(seed) > 0) : outerSeeds.length > 0;
    const ownSeeds = probe.subject.hasLoaded(file) ? (hasOuterSeed ? outerSeeds : seeds) : [];
    // Without a call that reaches the site, those that reach the file's other sites are the nearest.
    const nearSeeds = ownSeeds.filter(({ sites }) => sites.size > 0);
    for (const seed of target.hasProbe && nearSeeds.length > 0 ? nearSeeds : ownSeeds)
      this.#corpora[this.#getLevel(seed)].push(seed.input);
    this.#pendingSeeds = ownSeeds.filter((seed) => this.#getLevel(seed) === 2).slice(0, maxSeedReplayCount);
  }

  get isFinished(): boolean {
    const hasNoInput = this.#corpora.every(({ length }) => length === 0);
    return Boolean(this.example) || hasNoInput || this.#unconfirmedCount >= maxUnconfirmedCount;
  }

  getResult(): SearchResult {
    const { example, inputCount } = this;
    if (example) return { example };
    const createResult = (detail: string): SearchResult => ({ search: { inputCount, detail } });
    if (this.#corpora.every(({ length }) => length === 0))
      return createResult('No call of the tests into this code can be repeated without their mocks, I/O or framework.');
    if (this.#unconfirmedCount > 0) return createResult('The results differ from run to run.');
    if (this.#reachCount === 0) return createResult('No input reached the code.');
    const isPossiblyEquivalent = this.target.hasProbe && this.#reachCount >= minThoroughCount;
    return isPossiblyEquivalent
      ? { search: { inputCount, isPossiblyEquivalent } }
      : createResult('Few inputs are known to have reached the code.');
  }

  /** Takes over those inputs of another search that get nearer to this site than its own do. */
  adoptRuns(runs: ProbedRun[]): void {
    for (const run of this.target.hasProbe && !this.example ? runs : []) {
      const level = this.#getLevel(run);
      if (level === 0 || this.#corpora[level].length >= batchSize || run.observation?.isAccident !== false) continue;
      this.#corpora[level].push(run.input);
      if (level === 2) this.#pendingSeeds.push(run);
    }
  }

  /** Tries inputs until it has tried `inputCount` in all. `onRuns` receives those that it generated. */
  async searchUntil(inputCount: number, deadline: number, onRuns: (runs: ProbedRun[]) => void): Promise<void> {
    while (!this.isFinished && this.inputCount < inputCount && Date.now() < deadline) {
      const seeds = this.#pendingSeeds.splice(0, batchSize);
      const runs: (ProbedRun & Partial<Seed>)[] =
        seeds.length > 0
          ? seeds
          : await this.probe.runInputs(
              Array.from({ length: batchSize }, () => this.#mutator.mutateInput(this.#pickParent())),
            );
      this.inputCount += runs.length;
      if (seeds.length === 0) onRuns(runs);
      const reachingRuns = runs.filter((run) => run.observation?.isAccident === false && this.#getLevel(run) > 0);
      this.#reachCount += reachingRuns.length;
      for (const run of seeds.length > 0 ? [] : reachingRuns) this.#extendCorpus(run);
      const candidates = reachingRuns.filter((run) => this.#getLevel(run) === 2);
      const observations = await this.#mutant.runInputs(candidates.map(({ input }) => input));
      const differing = candidates.filter(({ observation }, index) => findDifference(observation, observations[index]));
      // A returned value is the plainest evidence.
      const best =
        differing.find((run) => run.observation?.result !== observations[candidates.indexOf(run)]?.result) ??
        differing[0];
      if (best) await this.#confirmExample(best.input, best.test, deadline);
    }
  }

  #extendCorpus(run: ProbedRun): void {
    const level = this.#getLevel(run);
    const key = `${level} ${run.observation?.result} ${run.observation?.effects[0]}`;
    if (this.#corpora[level].length < maxCorpusSize && !this.#results.has(key)) this.#corpora[level].push(run.input);
    this.#results.add(key);
  }

  #getLevel({ sites }: ProbedRun): 0 | 1 | 2 {
    const mayDiffer = this.target.hasProbe ? sites.get(this.target.index) : true;
    return mayDiffer === undefined ? 0 : mayDiffer ? 2 : 1;
  }

  #pickParent(): Input {
    const corpora = this.#corpora.filter(({ length }) => length > 0).reverse();
    const corpus = corpora.find(() => this.#mutator.getRandomIndex(4) > 0) ?? (corpora[0] as Input[]);
    return this.#mutator.pickItem(corpus);
  }

  async #confirmExample(input: Input, test: string | undefined, deadline: number): Promise<void> {
    const compareRuns = async (candidate: Input): Promise<string[] | undefined> =>
      findDifference(await this.probe.subject.runInput(candidate), await this.#mutant.runInput(candidate));
    // A test's own input stays as the test wrote it.
    const candidates = test && input.length <= 3 ? [input] : [await minimizeInput(input, compareRuns, deadline), input];
    for (const candidate of new Set(candidates)) {
      const difference = await this.#replayInput(candidate);
      if (!difference) continue;
      const [original, mutant] = shortenDifference(difference);
      this.example = { call: formatInput(candidate), original, mutant, test: candidate === input ? test : undefined };
      return;
    }
    this.#unconfirmedCount++;
  }

  /** Runs the real files and the real edit, twice each, in new instances of the project. */
  async #replayInput(input: Input): Promise<[string, string] | undefined> {
    const compareRuns = async (): Promise<[string, string] | undefined> =>
      findDifference(await new Subject({}).runInput(input), await new Subject(this.target.texts).runInput(input));
    const first = await compareRuns();
    return first && `${first}` === `${await compareRuns()}` ? first : undefined;
  }
}
