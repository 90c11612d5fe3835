import fs from 'node:fs';
import path from 'node:path';
import type { Mutant, Plan } from '../../src/core/plan.js';
import type { Results, Status } from '../../src/core/results.js';
import { describeEngine, describeMutant, planMutants, runMutants } from './mutant.js';
import { createTemporaryDirectory, getScratchPath, readJson, saveJson, writeFiles } from './scratch.js';
import { printTable } from './statistics.js';
import { runStryker } from './stryker.js';
import { workerCount } from './stryker-comparison.js';
import { getStrykerPlanFile, saveStrykerPlan } from './stryker-plan.js';
import type { Workload } from './workload.js';

/** By mutant id. The edit is kept too, so that a verdict is never reused for other code. */
type SavedVerdicts = Record<string, { edit: string; status: Status }>;

function serializeEdit({ file, line, find, replace, edits = [] }: Mutant): string {
  return JSON.stringify([file, line, find, replace, edits.map((edit) => [edit.find, edit.replace])]);
}

async function runWithEngine(engine: string, { directory }: Workload, mutants: Mutant[]): Promise<Results> {
  const planDirectory = createTemporaryDirectory();
  writeFiles(planDirectory, { 'plan.json': { mutants } });
  const args = ['run', path.join(planDirectory, 'plan.json'), '--engine', engine, '--jobs', `${workerCount}`];
  return (await runMutants(directory, args)).results;
}

async function getPlainVerdicts(workload: Workload, mutants: Mutant[], reuse: boolean): Promise<SavedVerdicts> {
  const file = getScratchPath(`${workload.name}.plain-verdicts.json`);
  const saved = reuse && fs.existsSync(file) ? readJson<SavedVerdicts>(file) : {};
  const missing = mutants.filter((mutant) => saved[mutant.id]?.edit !== serializeEdit(mutant));
  console.error(`${workload.name}: ${missing.length} of ${mutants.length} mutants need the plain engine`);
  if (missing.length === 0) return saved;
  for (const mutant of (await runWithEngine('plain', workload, missing)).mutants) {
    saved[mutant.id] = { edit: serializeEdit(mutant), status: mutant.status };
  }
  saveJson(file, saved);
  return saved;
}

/** Runs Stryker's mutants and ours with both engines. Gives the number of verdicts that differ. */
export async function compareVerdicts(workloads: Workload[], reusePlain: boolean): Promise<number> {
  const rows: (string | number)[][] = [];
  const differences: string[][] = [];
  for (const workload of workloads) {
    const { name, directory } = workload;
    if (!fs.existsSync(getStrykerPlanFile(name)))
      saveStrykerPlan(name, (await runStryker(workload, workerCount)).report);
    const strykers = readJson<Plan>(getStrykerPlanFile(name)).mutants;
    const ours = (await planMutants(directory)).plan.mutants;
    const plain = await getPlainVerdicts(workload, [...strykers, ...ours], reusePlain);
    const auto = await runWithEngine('auto', workload, [...strykers, ...ours]);
    const differing = auto.mutants.filter(({ id, status }) => status !== plain[id]?.status);
    rows.push([name, describeEngine(auto), strykers.length, ours.length, differing.length]);
    differences.push(
      ...differing.map((mutant) => [name, describeMutant(mutant), mutant.status, `${plain[mutant.id]?.status}`]),
    );
  }
  printTable(['Workload', 'Engine', "Stryker's mutants", 'Ours', 'Verdicts that differ'], rows);
  if (differences.length > 0) printTable(['Workload', 'Mutant', 'auto', 'plain'], differences);
  return differences.length;
}
