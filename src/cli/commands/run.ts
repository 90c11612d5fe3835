import { fstatSync, statSync } from 'node:fs';
import path from 'node:path';
import { type Proposed, proposePlan } from '../../api/propose.js';
import { type RunOptions, runPlan } from '../../api/run.js';
import type { Project } from '../../core/config.js';
import { UserError } from '../../core/errors.js';
import { ExitCode, exitCodeOf, getSignalExitCode } from '../../core/exit-code.js';
import type { Plan } from '../../core/plan.js';
import type { Results, StopSignal } from '../../core/results.js';
import { type GitStatus, readStatus } from '../../git/repository.js';
import { readPlan } from '../../plan/file.js';
import { applyKnownGaps, getKnownGapsPath } from '../../plan/known-gaps.js';
import { readBaselineTails } from '../log-tail.js';
import { publishResults } from '../output.js';
import { createProgressPrinter } from '../progress.js';
import { assertNoOverwrites, assertOutputsWritable, listOutputFiles } from '../report-files.js';

type PlanInput = { files: string[] } | { planFile: string } | { plan: Plan };

function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  // The handlers stay installed, so that a second Ctrl-C cannot interrupt the clean-up.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort(name));
  return controller.signal;
}

/** Finds the uncommitted files that stdout or stderr is redirected to. The shell creates them before mutant starts. */
function findRedirectedOutputs({ root }: Project, status: GitStatus): string[] {
  const streams = [1, 2].map((descriptor) => fstatSync(descriptor)).filter((stat) => stat.isFile());
  if (streams.length === 0) return [];
  return [...status.keys()]
    .map((file) => path.join(root, file))
    .filter((file) => {
      const stat = statSync(file, { throwIfNoEntry: false });
      return streams.some(({ dev, ino }) => dev === stat?.dev && ino === stat.ino);
    });
}

async function loadPlan(
  project: Project,
  input: PlanInput,
): Promise<{ source?: { proposed: Proposed } | { planFile: string }; plan: Plan; status: GitStatus }> {
  if ('plan' in input) return { plan: input.plan, status: await readStatus(project.root) };
  if ('files' in input) {
    const [proposed, status] = await Promise.all([proposePlan(project, input.files), readStatus(project.root)]);
    return { source: { proposed }, plan: proposed.plan, status };
  }
  // Read the plan before the status, because the process that pipes it in may still be changing the tree.
  const plan = await applyKnownGaps(await readPlan(input.planFile), project);
  return { source: input, plan, status: await readStatus(project.root) };
}

async function runWithProgress(project: Project, plan: Plan, options: RunOptions): Promise<Results> {
  if (project.config.brief) return runPlan(project, plan, options);
  const progress = createProgressPrinter();
  try {
    return await runPlan(project, plan, { ...options, onEvent: progress.onEvent });
  } finally {
    progress.clear();
  }
}

/** `mutant`, `mutant review`, `mutant run` and `mutant try`. */
export async function runMutationCommand(project: Project, input: PlanInput, shouldReview: boolean): Promise<number> {
  if (shouldReview && !(process.stdin.isTTY && process.stdout.isTTY)) {
    throw new UserError(
      'The review needs a terminal. Pass --accept-all to run every mutant, or use `mutant plan` to list them.',
      'needs-terminal',
    );
  }
  assertOutputsWritable(project);
  await assertNoOverwrites(project, 'planFile' in input ? [path.resolve(input.planFile)] : []);
  const { source, plan, status } = await loadPlan(project, input);
  const ownFiles = [...listOutputFiles(project), getKnownGapsPath(project), ...findRedirectedOutputs(project, status)];
  const signal = abortOnSignals();
  const options = { ...source, ownFiles, signal };

  const pendingResults =
    shouldReview && source && plan.mutants.length > 0
      ? (await import('../interactive.js')).reviewAndRun(project, source, status, options)
      : runWithProgress(project, plan, { ...options, status });
  const results = await pendingResults.catch((error: unknown) => {
    // Ctrl-C also kills the git commands at the start of a run, so their errors are expected.
    if (!signal.aborted) throw error;
  });
  if (!results) return signal.aborted ? getSignalExitCode(signal.reason as StopSignal) : ExitCode.ok;
  await publishResults(results, project, await readBaselineTails(results));
  return exitCodeOf(results);
}
