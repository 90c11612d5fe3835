import path from 'node:path';
import type { TestRunnerAdapter } from '../adapter.js';

const installedPrograms = ['tsx', 'ts-node', 'ava', 'uvu', 'jasmine', 'qunit'];

/** Any other Node program that runs the source files themselves, so that their probes run. */
export const nodeAdapter: TestRunnerAdapter = {
  id: 'node',
  isolation: 'none',
  matchCommand({ program, args }) {
    if (installedPrograms.includes(program)) return { script: `/node_modules/${program}/` };
    const script = program === 'node' ? args.findLast((argument) => /\.[cm]?[jt]s$/.test(argument)) : undefined;
    // With several such arguments, one is the script and the others are preloads or its own arguments.
    const names = args
      .filter((argument) => !argument.startsWith('-'))
      .map((argument) => RegExp.escape(path.basename(argument)));
    return script ? { script: `/(${names.join('|')})$` } : undefined;
  },
  canFork: ({ args: [script = ''] }) => !/\/ava(\/|$)/.test(script),
};
