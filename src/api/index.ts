import type { Config } from '../core/config.js';
import type { RunEvent } from '../core/events.js';
import { parseJson } from '../core/json-file.js';
import { type Plan, type PlanFile, planFileSchema } from '../core/plan.js';
import type { Results } from '../core/results.js';
import { normalizePlan } from '../plan/file.js';
import { applyKnownGaps } from '../plan/known-gaps.js';
import { openProject } from './project.js';
import { type Proposed, proposePlan } from './propose.js';

export type { Config } from '../core/config.js';
export { UserError } from '../core/errors.js';
export type { Progress, RunEvent } from '../core/events.js';
export { exitCodeOf } from '../core/exit-code.js';
export type { Mutant, Plan, PlanFile } from '../core/plan.js';
export type { MutantResult, Results, Status } from '../core/results.js';
export type { Proposed };

/** The keys of `.mutantrc.json` that are not specific to the command line. They override that file. */
export interface Options extends Omit<Config, '$schema' | 'acceptAll' | 'brief' | 'json' | 'report'> {
  /** Default: the current directory. */
  cwd?: string;
}

/** Proposes mutants for the diff, or for the part of it in `files`. Runs no tests. */
export async function propose(options: Options & { files?: string[] } = {}): Promise<Proposed> {
  const { cwd = process.cwd(), files = [], ...config } = options;
  return proposePlan(await openProject(cwd, config), files);
}

/** Runs what `propose` returned, or a plan of your own. Rejects with a `UserError` only before any test has run. */
export async function run(
  input: Proposed | Plan | PlanFile,
  options: Options & { signal?: AbortSignal; onEvent?: (event: RunEvent) => void } = {},
): Promise<Results> {
  const { cwd = process.cwd(), signal, onEvent, ...config } = options;
  const [project, { runPlan }] = await Promise.all([openProject(cwd, config), import('./run.js')]);
  const plan = normalizePlan(parseJson(JSON.stringify('plan' in input ? input.plan : input), planFileSchema, 'plan'));
  const results = await runPlan(project, await applyKnownGaps(plan, project), { signal, onEvent });
  // `proposed` is not passed on: the caller may have edited it, so each reproduction command must embed its mutant.
  return 'plan' in input ? { ...results, base: input.base, diffNotes: input.notes } : results;
}
