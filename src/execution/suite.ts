import type { Patch } from '../core/patch.js';
import type { SuiteCommand } from '../suites/source-tree.js';

/** A mutant whose edits have been found in the current files, and that parses. */
export interface RunnableMutant {
  id: string;
  patch: Patch;
  /** Under a budget, higher ranks run first. */
  rank?: number;
}

/** One test command, with the mutants that it tests. */
export interface Suite {
  command: string;
  /** Relative to the git root. */
  directory: string;
  check?: string;
  setup?: SuiteCommand['setup'];
  /** A suite tests only the mutants that the suites of earlier stages have not decided. */
  stage: number;
  mutants: RunnableMutant[];
}

export const listMutatedFiles = ({ mutants }: Suite): string[] => [
  ...new Set(mutants.flatMap(({ patch }) => [...patch.keys()])),
];
