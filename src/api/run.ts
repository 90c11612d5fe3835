import path from 'node:path';
import type { Project } from '../core/config.js';
import type { RunEvent } from '../core/events.js';
import type { Plan } from '../core/plan.js';
import { type MutantResult, type Results, resultsSchema, type Verdict } from '../core/results.js';
import { addHeadLocations } from '../git/head-locations.js';
import { findRepository, type GitStatus, readStatus } from '../git/repository.js';
import { createSourceReader, readMutatedFiles } from '../plan/sources.js';
import { isFinding } from '../reporters/findings.js';
import { assertCleanTree } from './dirty-tree.js';
import { executeMutants } from './execute-mutants.js';
import { saveFindings } from './recent-findings.js';
import { createReproductionFormatter, type PlanOrigin } from './reproduce.js';
import { type ResolvedMutant, resolveMutants } from './resolve-mutants.js';
import { selectMutants } from './select-mutants.js';
import { createTimeLeftEstimator, parseBudget } from './timing.js';

export interface RunOptions extends PlanOrigin {
  /** Stops the run, which then resolves with partial results. The reason may be a signal's name. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
  /** Absolute paths that the dirty-tree check and the tree snapshot ignore. */
  ownFiles?: string[];
  /** Saves a call to git if the caller has just read the status. */
  status?: GitStatus;
}

/** Runs a plan against the current working tree. Throws only before any test has run. */
export async function runPlan(project: Project, wholePlan: Plan, options: RunOptions = {}): Promise<Results> {
  const startTime = performance.now();
  const { config, root, cwd } = project;
  const { signal = new AbortController().signal, onEvent, proposed, planFile } = options;
  const deadline = startTime + parseBudget(config.budget);
  const hasOnly = Boolean(config.only?.length);
  const readSource = createSourceReader(root);
  const { plan, shard } = await selectMutants(project, wholePlan, readSource);
  const resolved = resolveMutants(plan.mutants, readSource, hasOnly);
  const [repository, formatReproduction, status] = await Promise.all([
    findRepository(root),
    createReproductionFormatter(project, options),
    options.status ?? readStatus(root),
  ]);
  const ownFiles = [...(options.ownFiles ?? []), ...(planFile ? [path.resolve(cwd, planFile)] : [])];
  assertCleanTree(project, status, ownFiles);

  const createResult = ({ entry }: ResolvedMutant, verdict: Verdict): MutantResult => {
    return { ...entry, ...verdict, reproduce: isFinding(verdict) ? formatReproduction(entry) : undefined };
  };
  const sources = readMutatedFiles(plan, readSource);
  const estimateSecondsLeft = createTimeLeftEstimator();
  const runnable = resolved.filter((mutant) => 'patch' in mutant);
  const { verdicts, secondsAfterBaseline, suites, tree, logDirectory, ...messages } = await executeMutants(
    project,
    runnable,
    {
      ...{ repository, status, sources, ownFiles, signal, deadline },
      onPhase: (text) => onEvent?.({ type: 'phase', text }),
      onVerdict: (mutant: (typeof runnable)[number], verdict, counts) => {
        const secondsLeft = estimateSecondsLeft(counts.done, counts.total, performance.now() / 1000);
        onEvent?.({ type: 'verdict', mutant: createResult(mutant, verdict), progress: { ...counts, secondsLeft } });
      },
    },
  );

  const isOverBudget = performance.now() > deadline && !signal.aborted;
  const notRun: Verdict = { status: 'not-run', detail: isOverBudget ? 'The budget ran out.' : 'The run ended first.' };
  const mutants = resolved.map((mutant) =>
    createResult(mutant, 'verdict' in mutant ? mutant.verdict : (verdicts.get(mutant) ?? notRun)),
  );
  saveFindings(logDirectory, mutants.filter(isFinding));
  if (!signal.aborted) await addHeadLocations(root, mutants.filter(isFinding));
  const stopSignal = resultsSchema.shape.interrupted.safeParse(signal.reason).data ?? 'SIGINT';
  return {
    version: 1,
    base: proposed?.base,
    shard,
    suites,
    mutants,
    diffNotes: hasOnly ? undefined : proposed?.notes,
    ...messages,
    interrupted: signal.aborted ? stopSignal : undefined,
    // A reproduction command uses --only, and must exit 1 while its mutant survives, even with `reportOnly`.
    reportOnly: hasOnly ? undefined : config.reportOnly,
    failUnder: hasOnly ? undefined : config.failUnder,
    tree,
    seconds: { total: (performance.now() - startTime) / 1000, afterBaseline: secondsAfterBaseline },
    sources: Object.fromEntries(sources),
  };
}
