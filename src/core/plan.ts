import { z } from 'zod';
import { baseSchema, diffNotesSchema } from './proposal.js';

export const maxPlanEntries = 50_000;

/** Checks only the text of `file`. `readSource` checks symbolic links. */
export function isRepositoryPath(file: string): boolean {
  if (/^([/\\]|[a-z]:[/\\])|\0/i.test(file)) return false;
  return file.split(/[/\\]/).every((part) => part !== '..' && part.toLowerCase() !== '.git');
}

const editSpecShape = {
  line: z.int().positive().optional().describe('Where `find` starts. Needed when it occurs more than once.'),
  column: z.int().positive().optional().describe('Needed when `find` occurs more than once on its line.'),
  find: z.string().min(1).describe('The exact code to replace.'),
  replace: z.string().describe('The replacement. This is code that will run.'),
  anchor: z.string().optional().describe('Generated: distinguishes this occurrence of `find` from the others.'),
};

const filePathSchema = z
  .string()
  .min(1)
  .refine(isRepositoryPath, {
    error: ({ input }) =>
      `${JSON.stringify(input)} is outside the repository's files: give a path from the git root, without ".." or ".git"`,
  });

const furtherEditSchema = z.strictObject({
  file: filePathSchema.optional().describe("Relative to the git root. Default: the entry's own `file`."),
  ...editSpecShape,
});

/** An entry as stored in a plan file. */
export const planEntrySchema = z.strictObject({
  id: z.string().min(1).optional(),
  operator: z.string().optional(),
  decision: z.enum(['accept', 'skip', 'known-gap']).optional(),
  note: z.string().optional().describe('Why it is skipped or a known gap.'),
  claim: z.string().optional().describe('What a catch would prove, in one line.'),
  file: filePathSchema.describe('Relative to the git root.'),
  ...editSpecShape,
  edits: z.array(furtherEditSchema).optional().describe('Further edits, in this file or in others.'),
  helper: z.strictObject({ name: z.string(), substitute: z.string().optional() }).optional(),
  was: z.string().optional().describe('The code that the base had here.'),
  gap: z.string().optional().describe('Survivors in one file that share this label are one gap.'),
  rank: z.number().optional().describe('Higher runs first under a budget.'),
  edited: z.boolean().optional().describe('The replacement is no longer the proposed one.'),
});

export const planFileSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1, 'this mutant reads version 1; a later plan needs a newer diff-mutant').optional(),
  base: baseSchema.optional().describe('From `mutant plan --json`. It is not read.'),
  diffNotes: diffNotesSchema.optional().describe('From `mutant plan --json`. It is not read.'),
  stale: z
    .record(z.string(), z.string())
    .optional()
    .describe('From `mutant plan --json`: by id, why an entry is stale.'),
  mutants: z.array(planEntrySchema).max(maxPlanEntries, `a plan holds at most ${maxPlanEntries} entries; split it`),
});

/** An entry after `normalizePlan`: it always has an id and a decision. */
export const mutantSchema = planEntrySchema.required({ id: true, decision: true });

export type PlanFile = z.infer<typeof planFileSchema>;
export type PlanEntry = z.infer<typeof planEntrySchema>;
export type EditSpec = Pick<PlanEntry, keyof typeof editSpecShape>;
export type Mutant = z.infer<typeof mutantSchema>;

export interface Plan {
  $schema?: string;
  version: 1;
  mutants: Mutant[];
}

/** Every file that `mutant` edits, each once, with its own `file` first. */
export function listMutatedFiles({ file, edits = [] }: Pick<PlanEntry, 'file' | 'edits'>): string[] {
  return [...new Set([file, ...edits.map((edit) => edit.file ?? file)])];
}

/** The further edits of `mutant` that are outside its own `file`. */
export function listCrossFileEdits({
  file,
  edits = [],
}: Pick<PlanEntry, 'file' | 'edits'>): (EditSpec & { file: string })[] {
  return edits.flatMap((edit) => (edit.file === undefined || edit.file === file ? [] : [{ ...edit, file: edit.file }]));
}
