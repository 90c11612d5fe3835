import { matchInstalledProgram, type TestRunnerAdapter } from '../adapter.js';

export const mochaAdapter: TestRunnerAdapter = {
  id: 'mocha',
  isolation: 'none',
  matchCommand: (command) => matchInstalledProgram(command, ['mocha', '_mocha'], /\/mocha\/bin\/_?mocha(\.js)?$/),
  unsupportedFlagPattern: /^(-p|--parallel)(=|$)/,
};
