// Times mutant against StrykerJS on Stryker's own mutants: npm run bench -- [--only NAME] [--runs N] [--untuned] [--no-checkpoints]
// With --verdicts [--reuse-plain], it compares the fast engine's verdicts with the plain engine's instead.
// With --second-run, it times runs that reuse the cache.
import { parseArgs } from 'node:util';
import { benchmarkSecondRun } from './support/second-run.js';
import { benchmarkAgainstStryker } from './support/stryker-comparison.js';
import { compareVerdicts } from './support/verdicts.js';
import { buildWorkloads, selectionFlags } from './support/workload.js';

const { values: flags } = parseArgs({
  options: {
    ...selectionFlags,
    runs: { type: 'string', default: '3' },
    'no-checkpoints': { type: 'boolean' },
    'second-run': { type: 'boolean' },
    verdicts: { type: 'boolean' },
    'reuse-plain': { type: 'boolean', default: false },
  },
});

const workloads = await buildWorkloads(flags);
if (flags.verdicts) process.exitCode = (await compareVerdicts(workloads, flags['reuse-plain'])) > 0 ? 1 : 0;
else if (flags['second-run']) await benchmarkSecondRun(workloads);
else await benchmarkAgainstStryker(workloads, Number(flags.runs), flags['no-checkpoints'] ? ['--no-checkpoints'] : []);
