import { mkdtemp } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { assertCleanTree } from '../api/dirty-tree.js';
import { findSyntaxError } from '../api/language-services.js';
import type { Proposed } from '../api/propose.js';
import type { RunOptions } from '../api/run.js';
import { assignSuites } from '../api/suites.js';
import type { Project } from '../core/config.js';
import { listMutatedFiles, type Mutant, type Plan } from '../core/plan.js';
import type { Results } from '../core/results.js';
import type { GitStatus } from '../git/repository.js';
import { readPlan, writePlan } from '../plan/file.js';
import { applyKnownGaps, getKnownGapsPath } from '../plan/known-gaps.js';
import { locateMutant } from '../plan/locate.js';
import { createSourceReader, type SourceReader } from '../plan/sources.js';
import { describeDiffNotes } from '../reporters/diff-notes.js';
import { loadTui, type SessionInput } from '../tui/index.js';
import { createTuiServices } from './tui-services.js';

/** Returns undefined if the user quit without a run. Checks the run's preconditions before it opens the TUI. */
export async function reviewAndRun(
  project: Project,
  source: { proposed: Proposed } | { planFile: string },
  status: GitStatus,
  options: RunOptions,
): Promise<Results | undefined> {
  const proposed = 'proposed' in source ? source.proposed : undefined;
  const planFile = 'planFile' in source ? source.planFile : undefined;
  const inputPlan = 'proposed' in source ? source.proposed.plan : await readPlan(source.planFile);
  const plan = proposed ? inputPlan : await applyKnownGaps(inputPlan, project);
  const ownFiles = [
    ...(options.ownFiles ?? []),
    getKnownGapsPath(project),
    ...(planFile ? [path.resolve(project.cwd, planFile)] : []),
  ];
  assertCleanTree(project, status, ownFiles);

  const input = await createSessionInput(project, plan, proposed, planFile);
  const services = createTuiServices(project, proposed ? undefined : inputPlan, { ...options, ...source, ownFiles });
  const { runSession } = await loadTui();
  const terminal = { stdin: process.stdin, stdout: process.stdout, hasColor: !process.env.NO_COLOR };
  const session = await runSession(input, services, { ...terminal, signal: options.signal });

  if (session.unsavedMutants) await writeRecoveryPlan({ ...plan, mutants: session.unsavedMutants });
  if ('error' in session) throw session.error;
  // In raw mode Ctrl-C raises no SIGINT, so emit it for the command's signal handlers.
  if (session.signal) process.emit(session.signal, session.signal);
  return session.results && { ...session.results, interrupted: session.signal };
}

async function createSessionInput(
  project: Project,
  plan: Plan,
  proposed: Proposed | undefined,
  planFile: string | undefined,
): Promise<SessionInput> {
  const readSource = createSourceReader(project.root);
  const includedMutants = new Set(plan.mutants.filter(({ id }) => project.config.only?.includes(id) ?? true));
  return {
    settings: {
      baseRef: proposed?.base.ref,
      testCommand: (await listTestCommands(project, [...includedMutants], readSource)).join(', '),
      knownGapsFile: path.relative(project.cwd, getKnownGapsPath(project)),
      diffNotes: proposed ? describeDiffNotes(proposed.notes) : [],
      excludedIds: new Set(plan.mutants.filter((mutant) => !includedMutants.has(mutant)).map(({ id }) => id)),
      findSyntaxError,
    },
    mutants: plan.mutants,
    sources: new Map(plan.mutants.flatMap(listMutatedFiles).map((file) => [file, readSource(file)])),
    planFile,
  };
}

async function listTestCommands(project: Project, mutants: Mutant[], readSource: SourceReader): Promise<string[]> {
  const locatedMutants = mutants.flatMap((mutant) => {
    const located = locateMutant(mutant, readSource);
    return 'stale' in located ? [] : [{ id: mutant.id, patch: located.patch }];
  });
  return [...new Set((await assignSuites(locatedMutants, project)).map(({ command }) => command))];
}

/** Writes outside the repository, so that the working tree stays clean. */
async function writeRecoveryPlan(plan: Plan): Promise<void> {
  const file = path.join(await mkdtemp(path.join(os.tmpdir(), 'mutant-')), 'plan.json');
  await writePlan(file, plan);
  process.stderr.write(
    `Your unsaved changes to the plan were written to a temporary file. To continue: mutant review ${file}\n`,
  );
}
