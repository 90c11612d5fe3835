import { z } from 'zod';
import { mutantSchema } from './plan.js';
import { baseSchema, diffNotesSchema } from './proposal.js';

const positionSchema = z.object({ line: z.int(), column: z.int() });

export const statuses = [
  'caught',
  'survived',
  'timeout',
  'flaky',
  'invalid',
  'stale',
  'error',
  'skipped',
  'not-run',
] as const;

/** A verdict names at most this many tests. */
export const maxNamedTestCount = 10;

const verdictSchema = z.object({
  status: z.enum(statuses),
  verifiedBy: z
    .enum(['command', 'test-units', 'checkpoint', 'coverage'])
    .optional()
    .describe('The kind of run that gave the verdict.'),
  reused: z.boolean().optional().describe('True if the verdict came wholly from stored runs.'),
  caughtBy: z.array(z.string()).optional().describe('Tests that failed, where the runner names them.'),
  reason: z.enum(['not-reached', 'no-effect', 'unnoticed']).optional().describe('Why it survived, where known.'),
  reachedBy: z.array(z.string()).optional().describe('Tests, or test files, that run the mutated code.'),
  example: z
    .object({
      call: z.string().describe('Statements that call the project. The last one is observed.'),
      original: z.string(),
      mutant: z.string(),
      test: z.string().optional().describe('The test that already makes this call.'),
    })
    .optional()
    .describe('An input on which the original and the survivor differ.'),
  search: z
    .object({
      inputCount: z.int(),
      isPossiblyEquivalent: z.boolean().optional().describe('Many inputs reached the code, and none differed.'),
      detail: z.string().optional().describe('Why the search shows nothing.'),
    })
    .optional()
    .describe('The search for an example, if it found none.'),
  suites: z.array(z.string()).optional().describe('The suites that it survived, if the run has several.'),
  detail: z.string().optional().describe('One sentence more: why it is invalid, stale, an error or not run.'),
  log: z.string().optional().describe('The test output, in a file on the machine that ran it.'),
});

const mutantResultSchema = z.object({
  ...mutantSchema.shape,
  ...verdictSchema.shape,
  location: z
    .object({ start: positionSchema, end: positionSchema })
    .optional()
    .describe('Where `find` is now: 1-based, the end exclusive. Absent once the code is gone.'),
  headLocation: z
    .object({ file: z.string(), startLine: z.int(), endLine: z.int() })
    .optional()
    .describe("For a finding in a merge commit that CI made: where it is in the pull request's head."),
  diff: z
    .string()
    .optional()
    .describe('Unified-diff hunks, each with its @@ line. For several files, each file starts with --- and +++ lines.'),
  reproduce: z.string().optional().describe('One shell line that runs just this mutant.'),
});

const suiteResultSchema = z.object({
  command: z.string(),
  directory: z.string().describe('Relative to the git root; "." for the root.'),
  engine: z.enum(['vitest', 'jest', 'node:test', 'mocha', 'tape', 'node', 'pytest', 'go', 'plain']),
  fallback: z
    .string()
    .optional()
    .describe('For the plain engine, why no runner was used. Otherwise, why checkpoints were not used.'),
  related: z.array(z.string()).optional().describe('Under --related, the test files that counted as the suite.'),
  baseline: z.object({
    status: z.enum(['green', 'red', 'not-run']),
    seconds: z.number(),
    reused: z.boolean().optional().describe('True if no test had to run again.'),
    detail: z.string().optional().describe('The cause of a failure and its fix. Never test output.'),
    output: z
      .string()
      .optional()
      .describe('The end of the output of a failed baseline. Written only by versions before 0.4.0.'),
    log: z.string().optional().describe('The whole output, in a private file on the machine that ran it.'),
  }),
});

export const resultsSchema = z.object({
  version: z.literal(1),
  base: baseSchema.optional(),
  shard: z
    .object({
      index: z.int().describe('1-based.'),
      count: z.int(),
      plan: z.string().describe('A fingerprint of the whole plan and its sources.'),
      positions: z.array(z.int()).describe("Each mutant's index in the whole plan."),
      total: z.int(),
    })
    .optional(),
  suites: z.array(suiteResultSchema),
  mutants: z.array(mutantResultSchema),
  diffNotes: diffNotesSchema.optional(),
  /** Things that make the run inconclusive, such as a failed control run. */
  problems: z.array(z.string()),
  notes: z.array(z.string()),
  flakyTests: z.array(z.string()),
  unloadedFiles: z.array(z.string()).describe('Mutated files that no test loads.'),
  interrupted: z.enum(['SIGINT', 'SIGTERM', 'SIGHUP']).optional(),
  reportOnly: z.boolean().optional(),
  failUnder: z.number().optional(),
  tree: z.object({ identical: z.boolean(), files: z.int(), changed: z.array(z.string()) }),
  seconds: z.object({ total: z.number(), afterBaseline: z.number() }),
  sources: z.record(z.string(), z.string()).describe('The text of each mutated file.'),
});

export type Status = (typeof statuses)[number];
export type Verdict = z.infer<typeof verdictSchema>;
export type MutantResult = z.infer<typeof mutantResultSchema>;
export type SuiteResult = z.infer<typeof suiteResultSchema>;
export type Results = z.infer<typeof resultsSchema>;
export type StopSignal = NonNullable<Results['interrupted']>;

export function formatSuiteName({ command, directory }: Pick<SuiteResult, 'command' | 'directory'>): string {
  return directory === '.' ? command : `${command} (in ${directory})`;
}
