// Runs one project's mutants under both engines: npx jiti bench/engines.ts DIRECTORY [arguments for mutant…]
import { describeEngine, describeMutant, runMutants } from './support/mutant.js';
import { printTable } from './support/statistics.js';

const [directory = '.', ...args] = process.argv.slice(2);
const fast = await runMutants(directory, [...args, '--no-cache']);
const plain = await runMutants(directory, [...args, '--no-cache', '--engine', 'plain']);
const { mutants } = fast.results;
const differing = mutants.filter(({ status }, index) => status !== plain.results.mutants[index]?.status);
const seconds = [plain, fast].map((run) => run.seconds.toFixed(1)).join(' / ');
printTable(
  ['Engine', 'Mutants', 'Plain / fast, s', 'Ratio', 'Verdicts that differ'],
  [
    [
      describeEngine(fast.results),
      mutants.length,
      seconds,
      `${(plain.seconds / fast.seconds).toFixed(1)}x`,
      differing.length,
    ],
  ],
);
for (const mutant of differing) console.log(`${describeMutant(mutant)}: ${mutant.status}`);
process.exitCode = differing.length > 0 ? 1 : 0;
