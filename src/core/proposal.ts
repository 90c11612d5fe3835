import { z } from 'zod';
import type { TextEdit } from './text.js';

/** A generated mutant. Its edits are offsets into the file's current text. */
export interface Proposal {
  /** Relative to the git root, with forward slashes. */
  file: string;
  operator: string;
  claim: string;
  /** The first edit gives the mutant's location and is never empty. The others support it, as an import does. */
  edits: [TextEdit, ...TextEdit[]];
  /** Further edits, by the path of each other file. */
  otherFiles?: Map<string, TextEdit[]>;
  /** 0 to 100: how directly the mutant tests the change. */
  rank: number;
  /** Survivors in one file that share this label are reported as one test gap. */
  gap?: string;
  helper?: { name: string; substitute?: string };
  /** The text at this location in the base commit. */
  was?: string;
}

/** A mutant that an operator yielded and a filter dropped. */
export interface DroppedMutant extends Pick<Proposal, 'file' | 'operator' | 'claim'> {
  line: number;
  /** The filter's name. */
  filter: string;
  reason: string;
}

/** What the reports say about the diff, apart from the mutants. */
export const diffNotesSchema = z.object({
  /** Why there is nothing to mutate, when that is so. */
  empty: z.enum(['no-changes', 'only-tests', 'no-source', 'no-behaviour-change', 'nothing-to-probe']).optional(),
  notAnalysed: z.array(z.object({ file: z.string(), reason: z.string() })),
  /** Changed files that are neither mutated nor tests. */
  skippedFiles: z.array(z.object({ path: z.string(), reason: z.string() })).optional(),
  /** Changed code with no mutant, as inclusive line ranges and as the text of each statement or expression. */
  unprobed: z.array(
    z.object({
      file: z.string(),
      lines: z.array(z.tuple([z.int(), z.int()])),
      expressions: z.array(z.object({ line: z.int(), text: z.string() })).optional(),
    }),
  ),
  /** The diff changes only tests, so the mutants are in the code that those tests call. */
  isFromTests: z.boolean().optional(),
  /** Other problems, such as a plug-in that threw an error. */
  warnings: z.array(z.string()),
});
export type DiffNotes = z.infer<typeof diffNotesSchema>;

export const baseSchema = z.object({ ref: z.string(), commit: z.string() });
/** The ref that the user or the environment named, and its merge base with HEAD. */
export type Base = z.infer<typeof baseSchema>;
