import { executionAsyncResource } from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';
import path from 'node:path';
import { isMainThread } from 'node:worker_threads';
import type { Agent } from '../hooks/agent.js';
import { wholeSuite } from '../hooks/protocol.js';

/** A message of the `node.test` tracing channel. The start and the end of a test publish the same object. */
interface TestMessage {
  name: string;
  type: 'test' | 'suite';
  file?: string;
  error?: unknown;
}

/** The async resource in which a test runs. The channel does not say whether a failure is expected, as for TODO. */
interface TestResource {
  name: string;
  parent?: TestResource | null;
  timeout?: number | null;
  passed?: boolean;
  skipped?: boolean;
  isTodo?: boolean;
  error?: { cause?: unknown };
}

const listAncestry = (test: TestResource): TestResource[] => (test.parent ? [...listAncestry(test.parent), test] : []);
const getFullName = (test: TestResource): string =>
  listAncestry(test)
    .map(({ name }) => name)
    .join(' > ');

/** In the parent process of `node --test`, each file is a test without a `file` of its own. */
function observeTestFiles(agent: Agent): void {
  agent.startRunner();
  if (process.execArgv.some((option) => /^--test-(global-setup|reporter=.*\.[cm]?[jt]s$)/.test(option))) {
    agent.emit({ type: 'global-hooks' });
  }
  subscribe('tracing:node.test:error', (message) => {
    const { name, error } = message as TestMessage;
    agent.reportFailure(error, agent.getRelativePath(path.resolve(name)));
  });
}

function observeTests(agent: Agent, onFirstTest: () => void): void {
  const resources = new WeakMap<object, TestResource>();
  const runningTests = new Set<TestResource>();
  let hasStarted = false;
  subscribe('tracing:node.test:start', (message) => {
    const test = executionAsyncResource() as TestResource;
    if (!hasStarted) onFirstTest();
    hasStarted = true;
    if (!test.parent) return;
    resources.set(message as object, test);
    if ((message as TestMessage).type !== 'test') return;
    const ancestry = listAncestry(test);
    const isAlone = runningTests.isSubsetOf(new Set(ancestry));
    runningTests.add(test);
    agent.startTest(getFullName(test), isAlone && !ancestry.some(({ timeout }) => Number.isFinite(timeout)));
  });
  subscribe('tracing:node.test:end', (message) => {
    const test = resources.get(message as object);
    if (!test) return;
    runningTests.delete(test);
    if (test.skipped || listAncestry(test).some(({ isTodo }) => isTodo)) return;
    if (test.error && test.passed === false)
      agent.finishTest(getFullName(test), { error: test.error.cause ?? test.error });
    else if ((message as TestMessage).type === 'test') agent.finishTest(getFullName(test));
  });
}

function startTestFile(agent: Agent, file: string): void {
  const unit = agent.getRelativePath(file);
  // Node reads a file name as a glob, so the adapter passes the user's patterns where a name has special characters.
  if (agent.settings.testFiles?.includes(unit) === false) process.exit(0);
  agent.startUnit(unit);
  observeTests(agent, () => {});
  process.on('exit', (exitCode) => {
    // Node counts a script that does not use node:test as one test.
    const usesRunner = (process as { moduleLoadList?: string[] }).moduleLoadList?.includes('NativeModule test');
    if (!usesRunner && exitCode === 0) agent.finishTest(path.basename(file));
    agent.emit({ type: 'unit-end', seconds: process.uptime() });
  });
}

export function attachToNodeTest(agent: Agent): void {
  if (!isMainThread) return;
  const { execArgv, argv, env } = process;
  const isIsolated = !/--(experimental-)?test-isolation[= ]none/.test(`${execArgv.join(' ')} ${env.NODE_OPTIONS}`);
  if (env.NODE_TEST_CONTEXT && argv[1] && isIsolated) startTestFile(agent, argv[1]);
  else if (execArgv.includes('--test') && isIsolated) observeTestFiles(agent);
  else {
    observeTests(agent, () => {
      agent.startRunner();
      agent.startUnit(wholeSuite);
    });
  }
}
