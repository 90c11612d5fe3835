import fs from 'node:fs';
import path from 'node:path';
import { runMutants } from './mutant.js';
import { createTemporaryDirectory } from './scratch.js';
import { printTable } from './statistics.js';
import type { Workload } from './workload.js';

const addedTests: Record<string, string> = {
  tap: "\nrequire('node:test')('added', () => {});\n",
  vitest: "\n(await import('vitest')).test('added', () => {});\n",
  jest: "\ntest('added', () => {});\n",
};

/** Times a first run of the workload's own mutants, then runs that can reuse it, and a first run without the cache. */
export async function benchmarkSecondRun(workloads: Workload[]): Promise<void> {
  const rows: string[][] = [];
  for (const { name, directory, runner, flags = [] } of workloads) {
    const home = createTemporaryDirectory();
    const args = ['--accept-all', '--base', 'main', '--allow-dirty', '--jobs', '2', ...flags];
    const uncached = await runMutants(directory, [...args, '--no-cache']);
    const first = await runMutants(directory, args, home);
    const formatRun = ({ seconds }: { seconds: number }): string =>
      `${seconds.toFixed(1)} (${(first.seconds / seconds).toFixed(1)}x)`;
    const row = [name, first.seconds.toFixed(1), `${((first.seconds / uncached.seconds - 1) * 100).toFixed(0)}%`];
    row.push(formatRun(await runMutants(directory, args, home)));
    // The file that a user would edit: one whose tests reach a survivor.
    const testNames = first.results.mutants.flatMap(({ reachedBy = [] }) => reachedBy);
    const testFile = path.join(directory, testNames[0]?.split(' > ')[0] ?? 'none');
    const addedTest = addedTests[runner];
    if (addedTest && fs.existsSync(testFile)) {
      const text = fs.readFileSync(testFile, 'utf8');
      fs.writeFileSync(testFile, text + addedTest);
      row.push(formatRun(await runMutants(directory, args, home).finally(() => fs.writeFileSync(testFile, text))));
    } else row.push('one unit');
    console.error(row.join('  '));
    rows.push(row);
  }
  printTable(['Workload', 'First run, s', 'Cost of tracing', 'Nothing changed, s', 'One test added, s'], rows);
}
