// Builds the workloads in MUTANT_BENCH_DIR and prints their paths: jiti bench/workloads.ts [--only NAME] [--untuned]
import { parseArgs } from 'node:util';
import { buildWorkloads, selectionFlags } from './support/workload.js';

for (const { directory } of await buildWorkloads(parseArgs({ options: selectionFlags }).values)) console.log(directory);
