import path from 'node:path';
import type { TestRunnerAdapter } from '../adapter.js';

const omittedOptionPattern = /^--(watch$|experimental-test-coverage$|test-coverage-\w+=)/;

export const nodeTestAdapter: TestRunnerAdapter = {
  id: 'node:test',
  isolation: 'process',
  leavesCoreIdle: ({ execArgv }) => !execArgv.some((option) => /^--test-(concurrency|isolation)/.test(option)),
  matchCommand: ({ program, args }) =>
    /^(node|tsx)$/.test(program) && args.includes('--test') ? { nodeOption: '--test' } : undefined,
  unsupportedFlagPattern: /^--test-(shard|rerun-failures)(=|$)/,
  getArguments({ execArgv, args }, { root, testFiles, isSuperset, concurrency }) {
    const options = execArgv.filter((option) => !omittedOptionPattern.test(option));
    if (concurrency) options.push(`--test-concurrency=${concurrency}`);
    const files = testFiles?.map((file) => path.join(root, file));
    // Node reads each name as a glob. Otherwise it starts every file, and the hooks end those that are not selected.
    const canNameFiles = files && !isSuperset && files.every((file) => !/[*?[\]{}()!\\]/.test(file));
    return [...options, ...(canNameFiles ? files : args)];
  },
};
