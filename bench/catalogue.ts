// What the operators find on the registry workloads, under default settings: npm run bench:catalogue -- [--only NAME]
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { coverageGaps, revealsGap } from './support/coverage-gaps.js';
import { runMutants } from './support/mutant.js';
import { findNewlyCaught } from './support/old-tests.js';
import { type Assessment, isBroken, type Labels, printQuality } from './support/quality.js';
import { readJson, saveJson } from './support/scratch.js';
import { formatPercent, printTable } from './support/statistics.js';
import { countStrykerMutants } from './support/stryker-count.js';
import { buildWorkloads, selectionFlags, type Workload } from './support/workload.js';

async function assessWorkload(workload: Workload): Promise<Assessment> {
  console.error(`Running ${workload.name}`);
  const { results } = await runMutants(workload.directory, ['--accept-all', '--base', 'main']);
  saveJson(`${workload.name}.results.json`, results);
  return {
    name: workload.name,
    mutants: results.mutants,
    strykerMutants: await countStrykerMutants(workload),
    broken: results.mutants.filter(isBroken).map(({ id }) => id),
    newlyCaught: (await findNewlyCaught(workload, results.mutants))?.id,
  };
}

const assessments: Assessment[] = [];
for (const workload of await buildWorkloads(parseArgs({ options: selectionFlags }).values)) {
  assessments.push(await assessWorkload(workload));
}

const gapResults = assessments.flatMap(({ name, mutants }) =>
  coverageGaps
    .filter(({ workload }) => workload === name)
    .map((gap) => ({ gap, survivor: mutants.find((mutant) => revealsGap(gap, mutant)) })),
);
printTable(
  ['Known gap', 'Effect', 'Stryker finds it', 'Our survivor'],
  gapResults.map(({ gap, survivor }) => [
    `${gap.workload} ${gap.file}:${survivor?.location?.start.line ?? gap.lines[0]}`,
    gap.effect,
    gap.strykerFinds ? 'yes' : 'no',
    survivor ? `${survivor.id} ${survivor.operator}` : 'MISSED',
  ]),
);
const foundCount = gapResults.filter(({ survivor }) => survivor).length;
console.log(`\nKnown gaps found: ${formatPercent(foundCount, gapResults.length)}`);

printQuality(assessments, readJson<Labels>(fileURLToPath(new URL('model-labels.json', import.meta.url))));
process.exitCode = foundCount < gapResults.length ? 1 : 0;
