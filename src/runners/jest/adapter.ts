import { matchInstalledProgram, type TestRunnerAdapter } from '../adapter.js';

export const jestAdapter: TestRunnerAdapter = {
  id: 'jest',
  isolation: 'hosted',
  matchCommand: (command) => matchInstalledProgram(command, ['jest'], /\/jest(-cli)?\/bin\/jest\.js$/),
};
