import fs from 'node:fs';
import type { MutantResult } from '../../src/core/results.js';
import { describeMutant } from './mutant.js';
import { computeSum, formatPercent, printTable } from './statistics.js';

/** A model's verdict on one survivor, by mutant id. */
export type Labels = Record<string, { place: string; worthATest: boolean; reason: string }>;

export interface Assessment {
  name: string;
  mutants: MutantResult[];
  strykerMutants: number;
  /** Ids of mutants that are invalid, or whose catch shows only that they are not working code. */
  broken: string[];
  /** The id of a mutant that the change's tests catch and the tests before it do not. */
  newlyCaught?: string;
}

export function isBroken({ status, log }: MutantResult): boolean {
  if (['invalid', 'stale', 'error'].includes(status)) return true;
  // Other syntax errors are those that a parser under test throws.
  const crashPattern = /\bReferenceError: |\bSyntaxError: (Invalid regular|.*export named)/;
  return status === 'caught' && log !== undefined && crashPattern.test(fs.readFileSync(log, 'utf8'));
}

function computeCells(assessments: Assessment[], labels: Labels): (string | number)[] {
  const mutants = assessments.flatMap((assessment) => assessment.mutants);
  const survivors = mutants.filter(({ status }) => status === 'survived');
  const labelled = survivors.flatMap(({ id }) => labels[id] ?? []);
  return [
    mutants.length,
    computeSum(assessments.map(({ strykerMutants }) => strykerMutants)),
    formatPercent(computeSum(assessments.map(({ broken }) => broken.length)), mutants.length),
    survivors.length,
    formatPercent(labelled.filter(({ worthATest }) => worthATest).length, labelled.length),
    formatPercent(assessments.filter(({ newlyCaught }) => newlyCaught).length, assessments.length),
  ];
}

/** Assessments of one name share a row. */
export function printQuality(assessments: Assessment[], labels: Labels): void {
  const names = [...new Set(assessments.map(({ name }) => name))];
  printTable(
    [
      'Input',
      'Mutants',
      "Stryker's",
      'Invalid or broken',
      'Survivors',
      'Worth a test, of those labelled',
      'Changes with a newly caught mutant',
    ],
    [
      ...names.map((name) => [
        name,
        ...computeCells(
          assessments.filter((assessment) => assessment.name === name),
          labels,
        ),
      ]),
      ['All', ...computeCells(assessments, labels)],
    ],
  );
  const reviewRows = assessments.flatMap(({ name, mutants, broken }) =>
    mutants
      .filter(({ id, status }) => broken.includes(id) || (status === 'survived' && !labels[id]))
      .map((mutant) => [name, broken.includes(mutant.id) ? 'broken' : 'unlabelled', describeMutant(mutant)]),
  );
  if (reviewRows.length > 0) printTable(['Input', 'To read', 'Mutant'], reviewRows);
}
