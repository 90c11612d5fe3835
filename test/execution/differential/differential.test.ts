import { expect, test } from 'vitest';
import { runPlan } from '../../support/run.js';
import { generateSuite } from './generate-suite.js';
import { runners } from './runners.js';

// The long form runs every mutant of each suite: DIFFERENTIAL_SEEDS=12 npm test -- differential
const seedCount = Number(process.env.DIFFERENTIAL_SEEDS ?? 0);
const shortForm = [
  ['node:test', 0, 12],
  ['node:test', 3, 10],
  ['mocha', 2, 15],
  ['tape', 1, 15],
  ['jest', 3, 4],
  ['vitest', 3, 4],
];
const longForm = Object.keys(runners).flatMap((name) =>
  Array.from({ length: seedCount }, (_, seed) => [name, seed, Infinity]),
);

const variants = {
  default: {},
  'random order': { flags: ['--confirm', '0'], env: { MUTANT_SHUFFLE_SEED: '1' } },
  'no checkpoints': { flags: ['--confirm', '0', '--no-checkpoints'], env: { MUTANT_SHUFFLE_SEED: '2' } },
};

test.each(seedCount > 0 ? longForm : shortForm)(
  'on a generated %s suite with seed %i, the default engine agrees with the plain one',
  { timeout: 1_800_000 },
  async (name, seed, mutantCount) => {
    const { repo, command, mutants } = await generateSuite(
      runners[name],
      seed + 4 * Object.keys(runners).indexOf(name) * 100,
    );
    const plan = mutants.slice(0, mutantCount);
    const plain = await runPlan(repo, plan, ['--test', command, '--engine', 'plain', '--jobs', '1', '--confirm', '0']);
    expect(new Set([...Object.values(plain.statuses), 'caught', 'survived'])).toEqual(new Set(['caught', 'survived']));
    for (const [variant, { flags = [], env }] of Object.entries(variants)) {
      // The first four seeds have every kind of suite. Later ones get only the quickest variant.
      if (seed >= 4 && variant !== 'random order') continue;
      const run = await runPlan(repo, plan, ['--test', command, ...flags], { env });
      expect([variant, run.results.suites[0].engine, run.statuses]).toEqual([variant, name, plain.statuses]);
      const counts = Map.groupBy(run.results.mutants, ({ status, verifiedBy }) => `${status} by ${verifiedBy}`);
      if (seedCount > 0)
        console.log(
          JSON.stringify({
            name,
            seed,
            variant,
            ...Object.fromEntries(counts.entries().map(([key, { length }]) => [key, length])),
          }),
        );
    }
  },
);
