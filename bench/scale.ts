// The cost of planning a big diff, and one ten times as big: jiti bench/scale.ts [--files N] [--runs N]
import { parseArgs } from 'node:util';
import { buildBigDiff } from './support/generated.js';
import { planMutants } from './support/mutant.js';
import { runGit } from './support/scratch.js';
import { computeMedian, printTable, repeatSequentially } from './support/statistics.js';

const { values: flags } = parseArgs({
  options: { files: { type: 'string', default: '200' }, runs: { type: 'string', default: '3' } },
});

const rows: (string | number)[][] = [];
for (const fileCount of [Number(flags.files), 10 * Number(flags.files)]) {
  const directory = await buildBigDiff(fileCount);
  const runs = await repeatSequentially(Number(flags.runs), async () => {
    const { seconds, peakMegabytes, plan } = await planMutants(directory);
    return { seconds, peakMegabytes, mutants: plan.mutants.length };
  });
  rows.push([
    (await runGit(directory, 'diff', '--shortstat', 'main')).trim(),
    computeMedian(runs.map(({ mutants }) => mutants)),
    computeMedian(runs.map(({ seconds }) => seconds)).toFixed(2),
    computeMedian(runs.map(({ peakMegabytes }) => peakMegabytes)).toFixed(0),
  ]);
}
printTable(['Diff', 'Mutants', 'Seconds', 'Peak memory, MB'], rows);
