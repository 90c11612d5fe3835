// What mutant costs apart from the tests: jiti bench/overhead.ts [--only start|plan|sandboxes|memory] [--runs N] [--size F]
// --size scales the generated repositories; 0.1 is a quick check of the script itself.
import { parseArgs } from 'node:util';
import { buildBigRepo, buildManyMutants, createList } from './support/generated.js';
import { type Measurement, measureNode } from './support/measure.js';
import { cli, describeEngine, planMutants, runMutants } from './support/mutant.js';
import { createTemporaryDirectory } from './support/scratch.js';
import { computeMedian, printTable, repeatSequentially } from './support/statistics.js';
import { workerCount } from './support/stryker-comparison.js';
import { buildWorkloads } from './support/workload.js';

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', multiple: true },
    runs: { type: 'string', default: '5' },
    size: { type: 'string', default: '1' },
  },
});
const runs = Number(flags.runs);
const size = Number(flags.size);
const acceptAll = ['--accept-all', '--base', 'main', '--jobs', `${workerCount}`];

type Row = [measure: string, result: string];

async function measureMedianSeconds(run: () => Promise<Measurement>, times: number = runs): Promise<number> {
  return computeMedian((await repeatSequentially(times, run)).map(({ seconds }) => seconds));
}

async function measureStartup(): Promise<Row[]> {
  const measureSeconds = (args: string[]): Promise<number> =>
    measureMedianSeconds(() => measureNode(args, { cwd: '.' }), 5 * runs);
  const bare = await measureSeconds(['-e', '']);
  const help = await measureSeconds([cli, '--help']);
  const result = `${(1000 * help).toFixed(0)} ms against ${(1000 * bare).toFixed(0)} ms: ${(help / bare).toFixed(2)}x`;
  return [['`mutant --help` against a bare `node`', result]];
}

async function measurePlanning(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { name, directory } of await buildWorkloads({})) {
    rows.push([
      `\`mutant plan\` on ${name}`,
      `${(await measureMedianSeconds(() => planMutants(directory))).toFixed(2)} s`,
    ]);
  }
  return rows;
}

async function measureSandboxes(): Promise<Row[]> {
  const directory = await buildBigRepo(5000 * size, size);
  const home = createTemporaryDirectory();
  const runOneMutant = (): Promise<Measurement> =>
    runMutants(directory, [...acceptAll, '--test', 'node fee.test.js'], home);
  const firstRun = await runOneMutant();
  const laterSeconds = await measureMedianSeconds(runOneMutant);
  const suiteSeconds = await measureMedianSeconds(() => measureNode(['fee.test.js'], { cwd: directory }));
  return [
    [`A first one-mutant run: ${5000 * size} files, ${size} GB of node_modules`, `${firstRun.seconds.toFixed(2)} s`],
    ['A later one', `${laterSeconds.toFixed(2)} s, with a suite of ${suiteSeconds.toFixed(2)} s`],
  ];
}

async function measureMemory(): Promise<Row[]> {
  const { megabytes, results } = await runMutants(await buildManyMutants(1000 * size), acceptAll);
  const quarter = megabytes.length / 4;
  const peaks = createList(4, (index) => Math.max(0, ...megabytes.slice(index * quarter, (index + 1) * quarter)));
  return [
    [
      `Peak memory in each quarter of a run of ${results.mutants.length} mutants on ${describeEngine(results)}`,
      `${peaks.map((peak) => peak.toFixed(0)).join(', ')} MB`,
    ],
  ];
}

const parts: Record<string, () => Promise<Row[]>> = {
  start: measureStartup,
  plan: measurePlanning,
  sandboxes: measureSandboxes,
  memory: measureMemory,
};
const rows: Row[] = [];
for (const name of flags.only ?? Object.keys(parts)) {
  const part = parts[name];
  if (!part) throw new Error(`No part "${name}". There are: ${Object.keys(parts).join(', ')}.`);
  rows.push(...(await part()));
}
printTable(['Measure', 'Result'], rows);
