import { describeEngine, runMutants } from './mutant.js';
import { saveJson } from './scratch.js';
import { computeGeometricMean, computeMedian, printTable, repeatSequentially } from './statistics.js';
import { runStryker } from './stryker.js';
import { getStrykerPlanFile, saveStrykerPlan } from './stryker-plan.js';
import type { Workload } from './workload.js';

export const workerCount = 2;

const measures = ['whole', 'afterBaseline', 'megabytes'] as const;
type Metrics = Record<(typeof measures)[number], number>;

interface Comparison {
  stryker: Metrics;
  ours: Metrics;
  mutants: number;
  engine: string;
  undetected: string;
}

async function runBothTools(workload: Workload, flags: string[]): Promise<Comparison> {
  const stryker = await runStryker(workload, workerCount);
  saveStrykerPlan(workload.name, stryker.report);
  const ours = await runMutants(workload.directory, [
    'run',
    getStrykerPlanFile(workload.name),
    '--jobs',
    `${workerCount}`,
    ...(workload.flags ?? []),
    ...flags,
  ]);
  saveJson(`${workload.name}.results.json`, ours.results);
  const { mutants, seconds } = ours.results;
  const mutantsWithoutVerdict = mutants.filter(({ status }) => ['stale', 'error', 'not-run'].includes(status));
  if (mutantsWithoutVerdict.length > 0)
    throw new Error(`Not the same work: no verdict for ${mutantsWithoutVerdict.map(({ id }) => id).join(', ')}`);
  const strykerMissed = Object.values(stryker.report.files)
    .flatMap((file) => file.mutants)
    .filter(({ status }) => status === 'Survived' || status === 'NoCoverage');
  console.error(`${workload.name}: Stryker ${stryker.seconds.toFixed(1)} s, mutant ${ours.seconds.toFixed(1)} s`);
  return {
    stryker: { whole: stryker.seconds, afterBaseline: stryker.afterBaseline, megabytes: stryker.peakMegabytes },
    ours: { whole: ours.seconds, afterBaseline: seconds.afterBaseline, megabytes: ours.peakMegabytes },
    mutants: mutants.length,
    engine: describeEngine(ours.results),
    undetected: `${strykerMissed.length} / ${mutants.filter(({ status }) => status === 'survived').length}`,
  };
}

/** Times both tools in turn on Stryker's mutants, and prints the medians. */
export async function benchmarkAgainstStryker(workloads: Workload[], runs: number, flags: string[]): Promise<void> {
  const rows: (string | number)[][] = [];
  const ratios: Record<keyof Metrics, number[]> = { whole: [], afterBaseline: [], megabytes: [] };
  for (const workload of workloads) {
    const comparisons = await repeatSequentially(runs, () => runBothTools(workload, flags));
    const cells = measures.flatMap((measure) => {
      const stryker = computeMedian(comparisons.map((comparison) => comparison.stryker[measure]));
      const ours = computeMedian(comparisons.map((comparison) => comparison.ours[measure]));
      const digits = measure === 'megabytes' ? 0 : 1;
      ratios[measure].push(stryker / ours);
      return [`${stryker.toFixed(digits)} / ${ours.toFixed(digits)}`, `${(stryker / ours).toFixed(2)}x`];
    });
    const { engine, mutants, undetected } = comparisons[0] as Comparison;
    rows.push([workload.name, engine, mutants, undetected, ...cells]);
  }
  const means = measures.flatMap((measure) => ['', `${computeGeometricMean(ratios[measure]).toFixed(2)}x`]);
  printTable(
    [
      'Workload',
      'Engine',
      'Mutants',
      'Survivors',
      'Whole run, s',
      'Ratio',
      'After the baseline, s',
      'Ratio',
      'Peak memory, MB',
      'Ratio',
    ],
    [...rows, ['Geometric mean', '', '', '', ...means]],
  );
  console.log(`\nPairs are Stryker / mutant. Medians of ${runs}, with ${workerCount} workers.`);
}
