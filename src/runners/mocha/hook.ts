import type { EventEmitter } from 'node:events';
import type { Agent } from '../hooks/agent.js';
import { type ModuleObserver, observeCalls } from '../hooks/intercept.js';
import { wholeSuite } from '../hooks/protocol.js';

interface Runnable {
  titlePath(): string[];
}

interface Mocha {
  files: string[];
  options: { parallel?: boolean };
}

interface MochaConstructor {
  prototype: Mocha;
  Runner: { prototype: EventEmitter };
}

const getFullName = (test: Runnable): string => test.titlePath().join(' > ');

function observeRunner(agent: Agent, runner: EventEmitter): void {
  agent.startUnit(wholeSuite);
  // 'test' is emitted before the hooks and the timeout of the test start.
  runner.on('test', (test: Runnable) => agent.startTest(getFullName(test), true));
  runner.on('pass', (test: Runnable) => agent.finishTest(getFullName(test)));
  runner.on('fail', (test: Runnable, error: unknown) => agent.finishTest(getFullName(test), { error }));
}

function selectFiles(agent: Agent, mocha: Mocha): void {
  const { testFiles } = agent.settings;
  agent.startRunner();
  if (testFiles) mocha.files = mocha.files.filter((file) => testFiles.includes(agent.getRelativePath(file)));
  for (const file of mocha.files) agent.emitOnce({ type: 'test-file', file: agent.getRelativePath(file) });
}

export function createMochaObserver(agent: Agent): ModuleObserver {
  return {
    pattern: /\/node_modules\/mocha\/lib\/mocha\.c?js$/,
    onLoad({ exports }) {
      const { prototype, Runner } = exports as MochaConstructor;
      observeCalls<Mocha>(prototype, 'loadFilesAsync', (_, mocha) => selectFiles(agent, mocha));
      observeCalls<EventEmitter>(Runner.prototype, 'run', (_, runner) => observeRunner(agent, runner));
    },
  };
}
