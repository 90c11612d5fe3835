import path from 'node:path';
import type { Project } from '../../core/config.js';
import { UserError } from '../../core/errors.js';
import type { EditSpec, Mutant } from '../../core/plan.js';
import { normalizePlan } from '../../plan/file.js';
import { locateMutant } from '../../plan/locate.js';
import { createSourceReader } from '../../plan/sources.js';
import { runMutationCommand } from './run.js';

export async function runTryCommand(project: Project, name: string, edit: Partial<EditSpec>): Promise<number> {
  const { find = '', replace = '', line, column } = edit;
  if (find === '') throw new UserError('--find is empty. Give the exact code to replace.', 'usage');
  if (![line, column].every((value) => value === undefined || (Number.isInteger(value) && value > 0)))
    throw new UserError('--line and --column take a whole number from 1.', 'usage');
  const file = path.relative(project.root, path.resolve(project.cwd, name));
  const plan = normalizePlan({ mutants: [{ file, find, replace, line, column }] }, name);
  const mutant = plan.mutants[0] as Mutant;
  const located = locateMutant(mutant, createSourceReader(project.root));
  if ('stale' in located) {
    const cause = located.stale
      .replace(/"(line|column)"/, '--$1')
      .replace(/^Its code is no longer/, 'The text of --find is not');
    throw new UserError(`Cannot mutate ${name}. ${cause}`);
  }
  // As with `only`, the exit code says whether this mutant survives, whatever the config's thresholds and shard.
  const config = { ...project.config, allowDirty: true, only: [mutant.id], shard: undefined };
  return runMutationCommand({ ...project, config }, { plan }, false);
}
