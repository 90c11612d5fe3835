import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Mutant, mutantSchema } from '../core/plan.js';
import { parsePlan } from '../plan/file.js';
import { getLogDirectory, pruneRunDirectories } from '../sandbox/run-directory.js';
import { openStorage } from '../sandbox/storage.js';

const fileName = 'findings.json';

/** Saves the plan entries of a run's findings, so that `mutant ignore` knows the ids of hand-written ones. */
export function saveFindings(logDirectory: string, findings: Mutant[]): void {
  const mutants = findings.map((finding) => mutantSchema.strip().parse(finding));
  try {
    if (mutants.length > 0) writeFileSync(path.join(logDirectory, fileName), JSON.stringify({ mutants }));
  } catch {
    // A full disk must not cost the results.
  }
}

/** Searches the latest run of the project first. */
export function findRecentFinding(root: string, id: string): Mutant | undefined {
  return pruneRunDirectories(openStorage(root).runs)
    .values()
    .filter(({ projectRoot, owner }) => projectRoot === root && !owner)
    .map(({ stateDirectory }) => path.join(getLogDirectory(stateDirectory), fileName))
    .filter((file) => existsSync(file))
    .flatMap((file) => parsePlan(readFileSync(file, 'utf8'), file).mutants)
    .find((mutant) => mutant.id === id);
}
