import type { Project } from '../core/config.js';
import type { Base } from '../core/proposal.js';
import { type GenerationResult, generateMutants } from '../generation/generate-mutants.js';
import { languages } from '../languages/index.js';
import { getOperator, loadOperators, selectOperators } from './load-operators.js';

/** Runs the project's enabled operators on the diff, in every registered language. `paths` are relative to the root. */
export async function generateProjectMutants(
  project: Project,
  base: Base,
  paths: string[],
  shouldExplain = false,
): Promise<GenerationResult> {
  const { config } = project;
  const loadWarnings: string[] = [];
  const available = await loadOperators(project, (message) => loadWarnings.push(message));
  // An unknown id in `operators` may belong to a plug-in that failed to load, so it is then no error.
  const configuredIds = loadWarnings.length > 0 ? [] : Object.keys(config.operators ?? {});
  for (const id of [...(config.operator ?? []), ...configuredIds]) getOperator(available, id);
  const operators = selectOperators(available, config);
  const result = await generateMutants({ project, base, paths, languages, operators, shouldExplain });
  result.notes.warnings.unshift(...loadWarnings);
  return result;
}
