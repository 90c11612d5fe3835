import { z } from 'zod';

const textSchema = z.string().min(1, 'must not be empty');
const listSchema = z.array(textSchema);

const suiteSchema = z.strictObject({
  files: listSchema.min(1).describe('Globs of the source files that this suite tests.'),
  test: textSchema.optional().describe("Default: the `test` script of the directory's package."),
  directory: textSchema.optional().describe('Where the command runs.'),
  check: textSchema.optional(),
});

/** `.mutantrc.json`. Its paths and globs are relative to its directory. */
export const configSchema = z
  .strictObject({
    $schema: z.string(),
    base: textSchema.describe('Compare the working tree with the merge base of this ref and HEAD.'),
    test: textSchema.describe('Any shell command; exit code 0 means that the tests passed.'),
    check: textSchema.describe('A build or type check. A mutant that fails it is invalid, not caught.'),
    suites: z.array(suiteSchema).describe('For monorepos: the first suite whose globs match a file tests it.'),
    acceptAll: z.boolean().describe('Skip the review.'),
    allowDirty: z.boolean().describe('Run with uncommitted or untracked changes.'),
    include: listSchema.describe('Globs to mutate, even where they look like tests, generated or vendored files.'),
    exclude: listSchema.describe('Globs never to mutate.'),
    operator: listSchema.describe('Only these operators.'),
    operators: z
      .record(z.string(), z.union([z.boolean(), z.record(z.string(), z.unknown())]))
      .describe('By operator id: false to switch it off, or its options.'),
    plugins: listSchema.describe('Files or packages that export operators.'),
    helpers: z.record(z.string(), z.string()).describe('By helper name: the function to call in its place.'),
    sweep: listSchema.describe('HELPER or HELPER=SUBSTITUTE: mutate every call site, changed or not.'),
    only: listSchema.describe('Only the mutants with these ids.'),
    knownGaps: textSchema.describe('The committed file of known gaps. Default: .mutant-gaps.json.'),
    jobs: z.int().min(1).max(256).describe('Parallel workers.'),
    timeout: z.number().positive().max(86_400).describe('Seconds per mutant.'),
    memoryLimit: z.number().positive().describe('Megabytes per test run.'),
    confirm: z
      .int()
      .min(0)
      .max(100)
      .describe('How many times a catch is re-run. Default: until a flake is improbable.'),
    engine: z.enum(['auto', 'plain']),
    checkpoints: z
      .boolean()
      .describe('Fork the unmutated test process for each mutant, where possible. Default: true.'),
    cache: z.boolean().describe('Reuse the test runs that nothing has changed for. Default: true.'),
    examples: z.boolean().describe('Search for an input that tells each survivor from the original. Default: true.'),
    related: z.boolean().describe('Count only the test files that can load a mutated file as the suite.'),
    inPlace: z.boolean().describe('Mutate your own tree, not sandboxes.'),
    shard: z.string().regex(/^\d+\/\d+$/, 'expected K/N, such as 2/4'),
    budget: textSchema.describe('A duration such as 90s or 10m, after which no more mutants run.'),
    reportOnly: z.boolean().describe('Only a failed baseline or a modified working tree fails the run.'),
    failUnder: z.number().min(0).max(100).describe('Survivors fail the run only if a lower percentage is detected.'),
    brief: z.boolean().describe('Print only the survivors, in a few lines each.'),
    json: z.boolean().describe('Print JSON on stdout, and nothing else there.'),
    report: listSchema,
  })
  .partial();

export type Config = z.infer<typeof configSchema>;

/** The directories of a command, as absolute real paths, and the config as overridden by the flags. */
export interface Project {
  root: string;
  cwd: string;
  /** The directory of `.mutantrc.json`, or the git root if there is none. */
  configDirectory: string;
  config: Config;
}
