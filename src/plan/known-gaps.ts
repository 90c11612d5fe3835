import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '../core/config.js';
import { parseJson } from '../core/json-file.js';
import { type Mutant, type Plan, planFileSchema } from '../core/plan.js';
import { normalizePlan, readPlanText, writePlan } from './file.js';
import { getCrossFileKey, getLocationKey, indexByLocation } from './location-key.js';
import { toLf } from './outline.js';
import { createSourceReader, type SourceReader } from './sources.js';

export function getKnownGapsPath(project: Project): string {
  return path.resolve(project.configDirectory, project.config.knownGaps ?? '.mutant-gaps.json');
}

/** The file is a plan in which an entry without a decision is a known gap. */
async function readGapsPlan(project: Project): Promise<Plan> {
  const file = getKnownGapsPath(project);
  if (!existsSync(file)) return { version: 1, mutants: [] };
  const label = path.relative(project.cwd, file);
  const parsed = parseJson(await readPlanText(file), planFileSchema, label, 'invalid-plan');
  return normalizePlan(
    { ...parsed, mutants: parsed.mutants.map((entry) => ({ decision: 'known-gap', ...entry })) },
    label,
  );
}

/** Matches by location and replacement. The id is not enough, because an edited entry keeps its id. */
function createGapFinder(gaps: Mutant[], readSource: SourceReader): (mutant: Mutant) => Mutant | undefined {
  const findAtLocation = indexByLocation(gaps, readSource);
  return (mutant) =>
    findAtLocation(mutant).find((gap) => {
      if (toLf(gap.replace) !== toLf(mutant.replace)) return false;
      const crossFileKey = getCrossFileKey(gap, readSource);
      return crossFileKey !== undefined && crossFileKey === getCrossFileKey(mutant, readSource);
    });
}

/** Marks the entries that are known gaps, and appends the stale known gaps so that the report lists them. */
export async function applyKnownGaps(plan: Plan, project: Project): Promise<Plan> {
  const gaps = (await readGapsPlan(project)).mutants.filter((entry) => entry.decision === 'known-gap');
  const readSource = createSourceReader(project.root);
  const findGap = createGapFinder(gaps, readSource);
  const marked = plan.mutants.map((mutant): Mutant => {
    const gap = findGap(mutant);
    return gap ? { ...mutant, decision: 'known-gap', note: gap.note ?? mutant.note } : mutant;
  });
  const ids = new Set(marked.map((mutant) => mutant.id));
  const isStale = (gap: Mutant): boolean =>
    getLocationKey(gap, readSource) === undefined || getCrossFileKey(gap, readSource) === undefined;
  const staleGaps = gaps.filter((gap) => !ids.has(gap.id) && isStale(gap));
  return { ...plan, mutants: [...marked, ...staleGaps] };
}

/** Adds `mutant` to the known-gaps file if its decision is `known-gap`, and otherwise removes it. */
export async function recordGap(project: Project, mutant: Mutant): Promise<void> {
  const plan = await readGapsPlan(project);
  const existingGap = createGapFinder(plan.mutants, createSourceReader(project.root))(mutant);
  const others = plan.mutants.filter((entry) => entry !== existingGap && entry.id !== mutant.id);
  if (mutant.decision !== 'known-gap' && others.length === plan.mutants.length) return;
  const { was, rank, gap, ...entry } = mutant;
  const mutants = mutant.decision === 'known-gap' ? [...others, entry] : others;
  // Sort by file and line, so that additions on two branches seldom cause a merge conflict.
  mutants.sort((a, b) => (a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : a.file < b.file ? -1 : 1));
  await writePlan(getKnownGapsPath(project), { ...plan, mutants });
}
