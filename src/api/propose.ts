import path from 'node:path';
import type { Project } from '../core/config.js';
import { UserError } from '../core/errors.js';
import { isInside } from '../core/paths.js';
import type { Plan } from '../core/plan.js';
import type { Base, DiffNotes, DroppedMutant } from '../core/proposal.js';
import { resolveBase } from '../git/base.js';
import { createPlan } from '../plan/from-proposals.js';
import { applyKnownGaps } from '../plan/known-gaps.js';

export interface Proposed {
  plan: Plan;
  base: Base;
  notes: DiffNotes;
  /** The path arguments, as the user typed them. */
  files: string[];
  /** Only for `mutant plan --explain`. */
  dropped?: DroppedMutant[];
}

export async function proposePlan(project: Project, files: string[], shouldExplain = false): Promise<Proposed> {
  const paths = files.map((file) => {
    const absolutePath = path.resolve(project.cwd, file);
    if (!isInside(project.root, absolutePath))
      throw new UserError(`${file} is outside the repository, ${project.root}.`);
    return path.relative(project.root, absolutePath) || '.';
  });
  // Load Babel while git resolves the base.
  const [base, { generateProjectMutants }] = await Promise.all([
    resolveBase(project.root, project.config.base),
    import('./generate.js'),
  ]);
  const { proposals, notes, sources, dropped } = await generateProjectMutants(project, base, paths, shouldExplain);
  const plan = await applyKnownGaps(createPlan(proposals, sources), project);
  return { plan, base, notes, files, ...(shouldExplain && { dropped }) };
}
