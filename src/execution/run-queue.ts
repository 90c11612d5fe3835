import { getTargetKey, type RunRequest } from '../core/run.js';
import type { RunnableMutant } from './suite.js';
import type { CheckpointPosition } from './test-executor.js';

export interface Job {
  mutant: RunnableMutant;
  request: RunRequest;
  /** Equal for jobs that would make the same run. Controls of one target share it, whichever mutant needs them. */
  key: string;
  /** The request's index among the alternatives of its mutant. */
  preference: number;
}

/** Below this many mutants, a second worker would spend longer loading a unit than the first needs to finish it. */
const minSharedUnitJobCount = 8;

export function getRunKey(
  { id, patch }: RunnableMutant,
  { variant, target }: Pick<RunRequest, 'variant' | 'target'>,
): string {
  const subject = { mutant: id, original: '', 'broken-file': [...patch.keys()].join('\0') }[variant];
  return `${variant} ${subject} ${getTargetKey(target)}`;
}

const getCheckpoint = ({ request: { target } }: Job): CheckpointPosition | undefined =>
  target.kind === 'checkpoint' ? target : undefined;
const isMutantRun = ({ request }: Job): boolean => request.variant === 'mutant';

/** Chooses the next run for a worker. The choice affects only the time that the verdicts take. */
export class RunQueue {
  readonly #jobsByMutant = new Map<RunnableMutant, Job[]>();
  readonly #runningJobs = new Map<number, Job>();

  get pendingMutants(): RunnableMutant[] {
    return [...this.#jobsByMutant.keys()];
  }

  /** `requests` are alternatives, and replace the mutant's earlier ones. */
  setRequests(mutant: RunnableMutant, requests: RunRequest[]): void {
    const jobs = requests.map((request, preference) => ({
      mutant,
      request,
      preference,
      key: getRunKey(mutant, request),
    }));
    if (jobs.length > 0) this.#jobsByMutant.set(mutant, jobs);
    else this.#jobsByMutant.delete(mutant);
  }

  startJob(workerIndex: number, position: CheckpointPosition | undefined): Job | undefined {
    const job = this.#chooseJob(workerIndex, position);
    if (!job) return undefined;
    const merged = job.request.variant === 'original' ? this.#mergeControls(job) : job;
    this.#runningJobs.set(workerIndex, merged);
    return merged;
  }

  finishJob(workerIndex: number): void {
    this.#runningJobs.delete(workerIndex);
  }

  /** One control serves every mutant that waits for it, if it runs as far as the furthest of them needs. */
  #mergeControls(job: Job): Job {
    const indexes = [...this.#jobsByMutant.values()]
      .flat()
      .flatMap(({ key, request }) => (key === job.key ? (request.lastTestIndex ?? Infinity) : []));
    const lastTestIndex = Math.max(...indexes);
    return {
      ...job,
      request: { ...job.request, lastTestIndex: Number.isFinite(lastTestIndex) ? lastTestIndex : undefined },
    };
  }

  #chooseJob(workerIndex: number, position: CheckpointPosition | undefined): Job | undefined {
    const running = [...this.#runningJobs.values()];
    if (running.some(({ request }) => request.isExclusive)) return undefined;
    const available = [...this.#jobsByMutant.values()]
      .flat()
      .filter((job) => !running.some(({ key }) => key === job.key));
    const concurrent = available.filter(({ request }) => !request.isExclusive);
    // One worker takes all exclusive runs, so that a shared cache sees the paths of only one sandbox.
    const exclusive =
      running.length === 0 && workerIndex === 0 ? available.filter(({ request }) => request.isExclusive) : [];
    return this.#chooseAmong(concurrent, position, running) ?? this.#chooseAmong(exclusive, position, running);
  }

  #chooseAmong(jobs: Job[], position: CheckpointPosition | undefined, running: Job[]): Job | undefined {
    const localJob = position && findEarliestJob(jobs, position, running);
    if (localJob && getCheckpoint(localJob)?.checkpoint === position.checkpoint) return localJob;
    const processJobs = jobs.filter(
      (job) => !getCheckpoint(job) && !running.some(({ mutant }) => mutant === job.mutant),
    );
    const mutantJobs = processJobs.filter(isMutantRun);
    // A control counts only for failures before it, so it waits for the other runs of its target.
    const isControlDue = ({ request }: Job): boolean =>
      !running.some((job) => getTargetKey(job.request.target) === getTargetKey(request.target));
    return (
      // Suspected timeouts come first, because each takes the full time limit.
      mutantJobs.find(({ request }) => request.hasShortTimeout === false) ??
      localJob ??
      mutantJobs.find(({ request }) => request.target.kind === 'check') ??
      chooseUnitJob(jobs, running) ??
      mutantJobs[0] ??
      processJobs.find(isControlDue)
    );
  }
}

/** Returns the job at the first checkpoint from `position` on. A control comes after the mutants of its checkpoint. */
function findEarliestJob(jobs: Job[], position: CheckpointPosition, running: Job[]): Job | undefined {
  let earliest: { job: Job; order: number } | undefined;
  for (const job of jobs) {
    const target = getCheckpoint(job);
    if (target?.unit !== position.unit || target.checkpoint < position.checkpoint) continue;
    // Another worker may be about to catch the mutant in its own unit.
    const isRunningElsewhere = running.some(({ mutant }) => mutant === job.mutant);
    const order = target.checkpoint + (isMutantRun(job) ? Number(isRunningElsewhere) / 4 : 1 / 2);
    if (!earliest || order < earliest.order) earliest = { job, order };
  }
  return earliest?.job;
}

/** Opens the unit that the most mutants prefer. */
function chooseUnitJob(jobs: Job[], running: Job[]): Job | undefined {
  const busyUnits = new Set(running.map((job) => getCheckpoint(job)?.unit));
  let best: { unit: string; score: number } | undefined;
  for (const [unit, unitJobs] of Map.groupBy(jobs, (job) => getCheckpoint(job)?.unit)) {
    if (unit === undefined || (busyUnits.has(unit) && unitJobs.length < minSharedUnitJobCount)) continue;
    const score =
      unitJobs.reduce((sum, { preference }) => sum + 1 / (1 + preference), 0) / (busyUnits.has(unit) ? 1000 : 1);
    if (!best || score > best.score) best = { unit, score };
  }
  return best && findEarliestJob(jobs, { unit: best.unit, checkpoint: 0 }, running);
}
