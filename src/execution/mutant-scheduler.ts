import { getErrorMessage } from '../core/errors.js';
import type { Verdict } from '../core/results.js';
import { formatTestName, type RunRecord, type RunRequest, type TestTarget } from '../core/run.js';
import { WorkingTreeModifiedError } from '../sandbox/sandbox.js';
import { decideVerdict } from '../verdict/decide-verdict.js';
import { classifyDisagreement, type VerdictPolicy } from '../verdict/flake-policy.js';
import { RunHistory } from '../verdict/run-history.js';
import type { TestSelection } from '../verdict/test-selection.js';
import { CheckpointExecutor, type ForkableSuite } from './checkpoint-executor.js';
import { type ConcurrencyPlan, planConcurrency } from './concurrency.js';
import { AbortError } from './context.js';
import { estimateWorkSeconds } from './estimate-duration.js';
import type { FlakeTracker } from './flake-tracker.js';
import { GoExecutor } from './go-executor.js';
import { getMemoryLimit } from './limits.js';
import type { PreparedSuite } from './prepared-suite.js';
import { ProcessExecutor } from './process-executor.js';
import type { ResultCollector } from './result-collector.js';
import { getRunKey, type Job, RunQueue } from './run-queue.js';
import { selectTests } from './select-tests.js';
import type { RunnableMutant } from './suite.js';
import type { TestExecutor } from './test-executor.js';
import type { WorkerPool } from './worker-pool.js';

const minSecondsPerWorker = 0.75;

interface MutantState {
  selection: TestSelection;
  runs: RunRecord[];
  /** The keys of the controls and other shared runs that bear on the mutant. */
  sharedKeys: Set<string>;
}

/** Makes the runs that `decideVerdict` asks for, for the mutants of one suite, until each has a verdict. */
export class MutantScheduler {
  readonly concurrency: ConcurrencyPlan;
  readonly #states = new Map<RunnableMutant, MutantState>();
  readonly #sharedRuns = new Map<string, RunRecord[]>();
  readonly #queue = new RunQueue();
  /** Files in which a catch has shown that the tests load the sandbox's copy. */
  readonly #loadedFiles = new Set<string>();
  readonly #unforkableUnits = new Set<string>();
  /** Mutants whose runs have disagreed. */
  readonly #unstableMutants = new Set<RunnableMutant>();
  #hasInterference = false;
  #pathMention?: { file: string | undefined };
  #queueChanged = Promise.withResolvers<void>();
  #fatalError: unknown;

  constructor(
    readonly suite: PreparedSuite,
    private readonly pool: WorkerPool,
    private readonly results: ResultCollector,
    private readonly flakes: FlakeTracker,
  ) {
    this.concurrency = planConcurrency(suite, pool);
    if (this.concurrency.note) results.notes.add(this.concurrency.note);
  }

  get #policy(): VerdictPolicy {
    const { flakeCount, passedRunCount, passCounts } = this.flakes;
    const confirmationCount = this.pool.context.config.confirm;
    return {
      confirmationCount,
      flakeCount,
      passedRunCount,
      passCounts,
      requiresExclusiveFailure: this.concurrency.hasUntracedOverlap,
    };
  }

  /** Returns how many workers `mutants` get, and how long that should take. */
  planWork(mutants: RunnableMutant[]): { workerCount: number; seconds: number } {
    const seconds = estimateWorkSeconds(
      this.suite,
      mutants.map((mutant) => this.#getState(mutant).selection),
    );
    // A further worker starts a runner of its own, with cold compile caches.
    const usefulCount = this.pool.context.config.jobs ?? Math.max(1, Math.floor(seconds / minSecondsPerWorker));
    const workerCount = Math.min(this.concurrency.workerCount, usefulCount);
    return { workerCount, seconds: seconds / workerCount };
  }

  /** Gives each mutant its stored runs, and records the verdicts that need no other run. */
  reuseRuns(): void {
    const storedRuns = new Map(this.suite.mutants.map((mutant) => [mutant, this.suite.cache?.findRuns(mutant)]));
    for (const [mutant, stored] of storedRuns) {
      for (const run of stored?.runs ?? []) {
        const state = this.#getState(mutant);
        state.runs.push(run);
        if (run.request.variant === 'mutant') this.#addControlKeys(mutant, run);
      }
      this.flakes.restorePassCounts(stored?.passCounts ?? []);
    }
    const decidedMutants = this.suite.mutants.filter((mutant) => storedRuns.get(mutant));
    for (const mutant of decidedMutants) this.#decide(mutant);
    // The others wait for their batch.
    for (const mutant of this.#queue.pendingMutants) this.#queue.setRequests(mutant, []);
  }

  /** Tests `mutants`. With none, it repeats the earlier catches that a flake has since put in doubt. */
  async testMutants(mutants: RunnableMutant[]): Promise<void> {
    for (const mutant of mutants.length > 0 ? mutants : this.#listCaughtMutants()) this.#decide(mutant);
    if (this.#queue.pendingMutants.length === 0) return;
    this.suite.runner ??= await this.suite.recordRunner?.();
    await this.suite.getBinaries?.();
    const { workerCount } = this.planWork(this.#queue.pendingMutants);
    await Promise.all(Array.from({ length: workerCount }, (_, index) => this.#runWorker(index)));
    if (this.#fatalError) throw this.#fatalError;
  }

  /** In place, this rebuilds whatever the suite builds, so that no output holds a mutant. */
  async runWithoutMutant(): Promise<void> {
    const [mutant] = this.suite.mutants;
    const executor = await this.#createExecutor(0);
    if (mutant) await executor.runTests({ target: { kind: 'command' }, variant: 'original' }, mutant);
  }

  #getState(mutant: RunnableMutant): MutantState {
    const { workspace, config } = this.pool.context;
    const findPathMention = (): string | undefined => {
      this.#pathMention ??= {
        file: config.inPlace ? undefined : workspace.findFileContaining(workspace.repository.root),
      };
      return this.#pathMention.file;
    };
    return this.#states.getOrInsertComputed(mutant, () => ({
      selection: selectTests(mutant, this.suite, findPathMention),
      runs: [],
      sharedKeys: new Set([getRunKey(mutant, { variant: 'broken-file', target: { kind: 'command' } })]),
    }));
  }

  #listCaughtMutants(): RunnableMutant[] {
    return [...this.#states.keys()].filter((mutant) => this.results.verdicts.get(mutant)?.status === 'caught');
  }

  #decide(mutant: RunnableMutant): void {
    const { selection, runs, sharedKeys } = this.#getState(mutant);
    const files = [...mutant.patch.keys()];
    const isLoaded = files.some((file) => this.#loadedFiles.has(file));
    const sharedRuns = [...sharedKeys].flatMap((key) => this.#sharedRuns.get(key) ?? []);
    const allRuns = [...runs, ...sharedRuns];
    const decision = decideVerdict(
      isLoaded ? { ...selection, visibility: 'loaded' } : selection,
      allRuns,
      this.#policy,
    );
    const isDecided = decision.kind === 'verdict';
    const verdict = isDecided ? decision.verdict : decision.provisional;
    const hasNewRun = allRuns.some(({ isReused }) => !isReused);
    // A survivor also rests on the baseline, which shows the units that it cannot affect.
    const isReused =
      isDecided && !hasNewRun && (this.suite.isReused || (allRuns.length > 0 && verdict?.status !== 'survived'));
    if (isDecided && (hasNewRun || !this.suite.isReused)) this.#storeRuns(mutant, decision.verdict, allRuns);
    if (!verdict && this.results.verdicts.has(mutant)) this.suite.cache?.storeRuns(mutant, undefined);
    this.results.recordVerdict(
      mutant,
      this.suite,
      verdict && {
        verdict: isReused ? { ...verdict, reused: true } : verdict,
        isUnloaded: isDecided && decision.isUnloaded,
      },
    );
    const markExclusive = (request: RunRequest): RunRequest =>
      this.#hasInterference || this.concurrency.needsExclusiveRun(request.target)
        ? { ...request, isExclusive: true }
        : request;
    this.#queue.setRequests(mutant, decision.kind === 'run' ? decision.requests.map(markExclusive) : []);

    const [file = ''] = files;
    if (verdict?.status !== 'caught' || files.length > 1 || this.#loadedFiles.has(file)) return;
    this.#loadedFiles.add(file);
    for (const other of this.#queue.pendingMutants) if (other.patch.has(file)) this.#decide(other);
  }

  /** A failure is evidence only together with its repeats and its control, so runs are stored when they give a verdict. */
  #storeRuns(mutant: RunnableMutant, { status }: Verdict, allRuns: RunRecord[]): void {
    if (!this.suite.cache) return;
    const isRepeatable = /^(caught|survived|invalid)$/.test(status) && !this.#unstableMutants.has(mutant);
    const runs = allRuns.filter(({ outcome, request }) =>
      request.variant === 'original' ? outcome === 'passed' : outcome !== 'timeout' && outcome !== 'runner-error',
    );
    const hasFailedControl = allRuns.some(
      ({ outcome, request }) => request.variant === 'original' && outcome !== 'passed',
    );
    const names = new Set(runs.flatMap(({ failures }) => failures.map(formatTestName)));
    const passCounts = [...names].map((name): [string, number] => [name, this.flakes.passCounts.get(name) ?? 1]);
    this.suite.cache.storeRuns(mutant, isRepeatable && !hasFailedControl ? { runs, passCounts } : undefined);
  }

  #addControlKeys(mutant: RunnableMutant, { request, failures }: RunRecord): void {
    // A failure in a run of several files is controlled by a run of its own file.
    const targets = [request.target, ...failures.map(({ unit }): TestTarget => ({ kind: 'units', units: [unit] }))];
    for (const target of targets)
      this.#getState(mutant).sharedKeys.add(getRunKey(mutant, { variant: 'original', target }));
  }

  async #createExecutor(workerIndex: number): Promise<TestExecutor> {
    const { suite, pool } = this;
    const worker = await pool.getWorker(workerIndex);
    const memoryLimit = getMemoryLimit(pool.context.config, suite.peakMegabytes, this.concurrency.workerCount);
    const executor = new ProcessExecutor(worker, suite, memoryLimit);
    if (suite.getBinaries) return new GoExecutor(executor, worker, suite, await suite.getBinaries(), memoryLimit);
    if (!suite.analysis?.usesCheckpoints) return executor;
    return new CheckpointExecutor(executor, worker, suite as ForkableSuite, memoryLimit, this.#unforkableUnits);
  }

  async #runWorker(workerIndex: number): Promise<void> {
    // Without room for another sandbox, the run goes on with fewer workers.
    const executor = await this.#createExecutor(workerIndex).catch(() => undefined);
    if (!executor) return;
    try {
      while (!this.#fatalError && this.#queue.pendingMutants.length > 0) {
        this.#dropUnstartedMutantsAfterDeadline();
        const job = this.#queue.startJob(workerIndex, executor.position);
        if (job) await this.#runJob(workerIndex, executor, job);
        else if (this.#queue.pendingMutants.length > 0) await this.#queueChanged.promise;
      }
    } catch (error) {
      this.#fatalError ??= error;
    } finally {
      this.#notifyWorkers();
      await executor.close();
    }
  }

  #notifyWorkers(): void {
    this.#queueChanged.resolve();
    this.#queueChanged = Promise.withResolvers();
  }

  #dropUnstartedMutantsAfterDeadline(): void {
    if (performance.now() < this.pool.context.deadline) return;
    for (const mutant of this.#queue.pendingMutants) {
      if (this.#getState(mutant).runs.every(({ isReused }) => isReused)) this.#queue.setRequests(mutant, []);
    }
  }

  async #runJob(workerIndex: number, executor: TestExecutor, job: Job): Promise<void> {
    const { mutant, request } = job;
    const startTime = performance.now();
    const record = await executor.runTests(request, mutant).catch((error: unknown): RunRecord => {
      // Any other failure of the harness, such as a full disk, costs one run.
      if (error instanceof AbortError || error instanceof WorkingTreeModifiedError) throw error;
      return {
        request,
        outcome: 'runner-error',
        failures: [],
        detail: getErrorMessage(error),
        startTime,
        endTime: performance.now(),
      };
    });
    this.#queue.finishJob(workerIndex);
    this.#addRecord(job, record);
    this.#notifyWorkers();
  }

  #addRecord({ mutant, key }: Job, { passedTests = [], ...record }: RunRecord): void {
    const { variant, target } = record.request;
    const { flakes } = this;
    const state = this.#getState(mutant);
    const previousFlakeCount = flakes.flakeCount;
    const runs = variant === 'mutant' ? state.runs : this.#sharedRuns.getOrInsert(key, []);
    runs.push(record);
    flakes.countPasses(passedTests);
    if (record.outcome === 'passed' && target.kind !== 'check') flakes.passedRunCount++;
    const history = new RunHistory(runs);
    if (variant === 'mutant') {
      this.#addControlKeys(mutant, record);
      if (this.#trackDisagreement(history.getMutantRuns(target))) this.#unstableMutants.add(mutant);
    } else if (variant === 'original') {
      if (record.outcome === 'passed' && target.kind !== 'checkpoint') this.#trackDisagreement(runs);
      if (target.kind === 'command' && history.findFailedControl(target)) {
        this.results.problems.add(
          `A control run of \`${this.suite.command}\` without any mutant did not pass, so the failures that rest on it are errors.`,
        );
      }
    }
    const waitingMutants =
      variant === 'mutant'
        ? [mutant]
        : this.#queue.pendingMutants.filter((other) => this.#getState(other).sharedKeys.has(key));
    const doubtedMutants = flakes.flakeCount > previousFlakeCount ? this.#listCaughtMutants() : [];
    for (const other of new Set([...waitingMutants, ...doubtedMutants])) this.#decide(other);
  }

  /** Returns true if `runs` disagree. */
  #trackDisagreement(runs: RunRecord[]): boolean {
    const disagreement = classifyDisagreement(runs, this.#policy);
    if (disagreement === 'flake') this.flakes.recordFlake(runs);
    if (disagreement !== 'interference') return disagreement !== undefined;
    this.#hasInterference = true;
    this.results.notes.add(
      'A test failed only while another worker was running, so mutants ran one at a time. ' +
        'MUTANT_WORKER lets each worker choose its own port or database.',
    );
    return true;
  }
}
