import type { TestRunnerAdapter } from './adapter.js';
import { jestAdapter } from './jest/adapter.js';
import { mochaAdapter } from './mocha/adapter.js';
import { nodeAdapter } from './node/adapter.js';
import { nodeTestAdapter } from './node-test/adapter.js';
import { pytestAdapter } from './pytest/adapter.js';
import { tapeAdapter } from './tape/adapter.js';
import { vitestAdapter } from './vitest/adapter.js';

/** The first adapter that matches a command is used. */
export const runnerAdapters: readonly TestRunnerAdapter[] = [
  nodeTestAdapter,
  vitestAdapter,
  jestAdapter,
  mochaAdapter,
  tapeAdapter,
  pytestAdapter,
  nodeAdapter,
];
