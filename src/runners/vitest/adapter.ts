import { matchInstalledProgram, type TestRunnerAdapter } from '../adapter.js';

export const vitestAdapter: TestRunnerAdapter = {
  id: 'vitest',
  isolation: 'hosted',
  leavesCoreIdle: ({ args }) => !args.some((argument) => /^--(max-?workers|(no-)?file-?parallelism)/i.test(argument)),
  matchCommand: (command) => matchInstalledProgram(command, ['vitest'], /\/vitest\/vitest\.mjs$/),
  unsupportedFlagPattern: /^(bench|list|init|--ui|--merge-?reports)(=|$)/i,
};
