import { setMaxListeners } from 'node:events';
import { getErrorMessage } from '../core/errors.js';
import type { SuiteResult } from '../core/results.js';
import { startWatchdog } from '../process/watchdog.js';
import { WorkingTreeModifiedError } from '../sandbox/sandbox.js';
import { runBaseline } from './baseline.js';
import { AbortError, type ExecutionContext } from './context.js';

import { FlakeTracker } from './flake-tracker.js';
import { MutantScheduler } from './mutant-scheduler.js';
import type { ResultCollector } from './result-collector.js';
import type { RunnableMutant, Suite } from './suite.js';
import { WorkerPool } from './worker-pool.js';

export interface SuitesResult {
  suites: SuiteResult[];
  flakyTests: string[];
  /** Zero if no mutant was started. */
  secondsAfterBaseline: number;
}

/** Bounds the cost of choosing the next run. */
const maxBatchSize = 1000;

/** Under a budget, the highest ranks get their verdicts, in every suite, before any time goes to lower ones. */
function splitIntoBatches(mutants: RunnableMutant[], pool: WorkerPool): RunnableMutant[][] {
  const hasBudget = Number.isFinite(pool.context.deadline);
  const remaining = hasBudget ? mutants.toSorted((a, b) => (b.rank ?? 100) - (a.rank ?? 100)) : [...mutants];
  const batches: RunnableMutant[][] = [];
  for (let size = hasBudget ? 8 * pool.size : maxBatchSize; remaining.length > 0; size *= 2) {
    batches.push(remaining.splice(0, Math.min(size, maxBatchSize)));
  }
  return batches;
}

/** Returns undefined if stored runs have decided every mutant. */
function describeStart(schedulers: MutantScheduler[], results: ResultCollector): string | undefined {
  const mutantLists = schedulers.map(({ suite }) => listUndecidedMutants(suite, results));
  const mutantCount = new Set(mutantLists.flat()).size;
  if (mutantCount === 0) return undefined;
  const engines = schedulers.map(({ suite: { engine, fallback, analysis } }) => {
    const name =
      engine === 'plain'
        ? 'the plain engine'
        : engine === 'go'
          ? 'prebuilt Go test binaries'
          : `${engine}${analysis?.usesCheckpoints ? ' and' : ', without'} checkpoints`;
    return fallback ? `${name} (${fallback})` : name;
  });
  const seconds = Math.ceil(
    schedulers.reduce((sum, scheduler, index) => sum + scheduler.planWork(mutantLists[index] ?? []).seconds, 0),
  );
  const estimate = seconds < 90 ? `${Math.max(1, seconds)} s` : `${Math.round(seconds / 60)} min`;
  return `Testing ${mutantCount} ${mutantCount === 1 ? 'mutant' : 'mutants'} in about ${estimate}, with ${[...new Set(engines)].join('; ')}`;
}

const listUndecidedMutants = ({ mutants }: Suite, results: ResultCollector): RunnableMutant[] =>
  mutants.filter((mutant) => !results.verdicts.has(mutant));

/** The state of one call of `runSuites`. */
class SuiteSequence {
  readonly flakes = new FlakeTracker();
  readonly suiteResults: SuiteResult[] = [];
  secondsAfterBaseline = 0;
  readonly #schedulers: MutantScheduler[] = [];

  constructor(
    private readonly pool: WorkerPool,
    private readonly results: ResultCollector,
  ) {}

  /** Runs the baseline of each of `suites` that has an undecided mutant, then the mutants of those that pass. */
  async runStage(suites: Suite[]): Promise<void> {
    const schedulers: MutantScheduler[] = [];
    for (const suite of suites) {
      const mutants = listUndecidedMutants(suite, this.results);
      const scheduler = mutants.length > 0 ? await this.#prepareSuite({ ...suite, mutants }) : undefined;
      if (scheduler) schedulers.push(scheduler);
    }
    if (schedulers.length === 0) return;
    this.#schedulers.push(...schedulers);
    const startTime = performance.now();
    try {
      for (const scheduler of schedulers) scheduler.reuseRuns();
      const phase = describeStart(schedulers, this.results);
      if (phase) this.results.reportPhase(phase);
      await this.#testMutants(schedulers);
    } finally {
      this.secondsAfterBaseline += (performance.now() - startTime) / 1000;
    }
  }

  async #prepareSuite(suite: Suite): Promise<MutantScheduler | undefined> {
    const { pool, results, flakes, suiteResults } = this;
    const { command, directory } = suite;
    const phase = `Running \`${command}\`${directory === '.' ? '' : ` in ${directory}`} without any mutant`;
    const index =
      suiteResults.push({ command, directory, engine: 'plain', baseline: { status: 'not-run', seconds: 0 } }) - 1;
    const baseline = await runBaseline(suite, pool, () => results.reportPhase(phase));
    suiteResults[index] = baseline.result;
    if (!baseline.suite) return undefined;
    flakes.countPasses(baseline.passedTests ?? []);
    const { originalFiles } = baseline.suite.visibility;
    if (originalFiles.length > 0) {
      results.problems.add(
        `The tests load your original ${originalFiles.join(', ')}, not the sandbox's copy ` +
          '(through an absolute path, a link or an editable install). Run with --in-place.',
      );
    }
    return new MutantScheduler(baseline.suite, pool, results, flakes);
  }

  async #testMutants(schedulers: MutantScheduler[]): Promise<void> {
    const { config, deadline } = this.pool.context;
    for (const batch of splitIntoBatches([...new Set(schedulers.flatMap(({ suite }) => suite.mutants))], this.pool)) {
      for (const scheduler of schedulers) {
        const ownMutants = new Set(listUndecidedMutants(scheduler.suite, this.results));
        const mutants = batch.filter((mutant) => ownMutants.has(mutant));
        if (mutants.length > 0 && performance.now() < deadline) await scheduler.testMutants(mutants);
      }
    }
    // A flake in one suite puts the catches of the others in doubt too.
    for (const scheduler of this.flakes.flakeCount > 0 ? this.#schedulers : []) await scheduler.testMutants([]);
    for (const scheduler of config.inPlace ? schedulers : []) await scheduler.runWithoutMutant();
  }
}

/** Tests the mutants stage by stage. It never throws: whatever ends it early, `results` holds what is known. */
export async function runSuites(
  suites: Suite[],
  context: ExecutionContext,
  results: ResultCollector,
): Promise<SuitesResult> {
  const sequence = new SuiteSequence(new WorkerPool(context, results.mutantCount), results);
  const stages = Map.groupBy(
    suites.toSorted((a, b) => a.stage - b.stage),
    ({ stage }) => stage,
  );
  setMaxListeners(0, context.signal);
  using _watchdog = suites.length > 0 ? startWatchdog(context.workspace.runId) : undefined;
  try {
    for (const [index, stageSuites] of [...stages.values()].entries()) {
      if (index === 0 || performance.now() < context.deadline) await sequence.runStage(stageSuites);
    }
  } catch (error) {
    if (error instanceof WorkingTreeModifiedError) results.problems.add(error.message);
    else if (!(error instanceof AbortError)) results.problems.add(`The run could not go on: ${getErrorMessage(error)}`);
    else if (!context.signal.aborted) {
      results.problems.add(
        'The budget ran out before the tests had finished once without a mutant. If they never finish, look for an open handle or watch mode.',
      );
    }
  }
  const { suiteResults, flakes, secondsAfterBaseline } = sequence;
  return { suites: suiteResults, flakyTests: [...flakes.flakyTests], secondsAfterBaseline };
}
