import type { EventEmitter } from 'node:events';
import path from 'node:path';
import type { Agent } from '../hooks/agent.js';
import { type ModuleObserver, observeCalls } from '../hooks/intercept.js';
import { wholeSuite } from '../hooks/protocol.js';

interface TapeTest extends EventEmitter {
  name: string;
}

/** A comment is a string. */
type AssertionResult = string | { ok: boolean; todo?: unknown; skip?: unknown; name?: string; error?: unknown };

/** Tests of the default harness, which alone sets the exit code. A suite may create others to test failures. */
function observeTest(agent: Agent, test: TapeTest, name: string, timedTests: Set<TapeTest>): void {
  let hasAssertion = false;
  let hasFailed = false;
  test.on('prerun', () => agent.startTest(name, timedTests.size === 0));
  observeCalls(test, 'timeoutAfter', () => timedTests.add(test));
  test.on('test', (subtest: TapeTest) => observeTest(agent, subtest, `${name} > ${subtest.name}`, timedTests));
  test.on('result', (result: AssertionResult) => {
    if (typeof result === 'string') return;
    hasAssertion = true;
    if (result.ok || result.todo || result.skip || hasFailed) return;
    hasFailed = true;
    agent.finishTest(name, { error: result.error ?? result.name });
  });
  test.on('end', () => {
    timedTests.delete(test);
    if (hasAssertion && !hasFailed) agent.finishTest(name);
  });
}

export function createTapeObserver(agent: Agent): ModuleObserver {
  return {
    pattern: /\/node_modules\/tape\/lib\/results\.js$/,
    onLoad({ exports }) {
      const timedTests = new Set<TapeTest>();
      let defaultHarness: unknown;
      observeCalls((exports as { prototype: object }).prototype, 'push', ([test], harness) => {
        if (!defaultHarness) {
          agent.startRunner();
          // The adapter has replaced the patterns by the selected files.
          for (const file of process.argv.slice(2))
            agent.emit({ type: 'test-file', file: agent.getRelativePath(path.resolve(file)) });
          if (!agent.isInTestFile) agent.startUnit(wholeSuite);
        }
        defaultHarness ??= harness;
        if (harness === defaultHarness) observeTest(agent, test as TapeTest, (test as TapeTest).name, timedTests);
      });
    },
  };
}
