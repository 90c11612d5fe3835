// Runs after mutant has been killed. Usage: node watchdog.js RUN_ID
import { killMarked } from './process-table.js';

killMarked(`${process.argv[2]}:`);
