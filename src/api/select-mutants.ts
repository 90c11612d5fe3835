import type { Project } from '../core/config.js';
import { UserError } from '../core/errors.js';
import type { Plan } from '../core/plan.js';
import { readHeadTree } from '../git/repository.js';
import { type PlanShard, selectShard } from '../plan/shard.js';
import { readMutatedFiles, type SourceReader } from '../plan/sources.js';

/** Returns the part of `plan` that `--only` and `--shard` select. */
export async function selectMutants(project: Project, plan: Plan, readSource: SourceReader): Promise<PlanShard> {
  const { only = [], shard, test, check, suites, related } = project.config;
  const unknownIds = only.filter((id) => !plan.mutants.some((mutant) => mutant.id === id));
  if (unknownIds.length > 0) {
    throw new UserError(
      `No mutant has the id ${unknownIds.join(', ')}. Its code may have changed; \`mutant plan\` lists the ids.`,
      'unknown-id',
    );
  }
  const selected = { ...plan, mutants: plan.mutants.filter(({ id }) => only.length === 0 || only.includes(id)) };
  if (!shard) return { plan: selected };
  const setup = [await readHeadTree(project.root), test, check, suites, related];
  return selectShard(selected, shard, readMutatedFiles(selected, readSource), setup);
}
