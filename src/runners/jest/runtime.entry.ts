// Jest's `runtime` option. It is the first hook that sees a test file's environment, before any set-up file runs.
import { createRequire } from 'node:module';
import path from 'node:path';
import { getAgent } from '../hooks/get-agent.js';
import { traceEnvironment } from '../hooks/trace-dependencies.js';
import { traceFunctionSource } from '../hooks/trace-function-source.js';
import type { ProjectConfig } from './hook.js';

interface CircusTask {
  name: string;
  parent?: CircusTask;
  mode?: string;
  concurrent?: boolean;
  errors: unknown[];
}

interface CircusState {
  describeRetryOptions?: Map<unknown, unknown>;
}

interface Environment {
  global: typeof globalThis & Record<symbol, unknown>;
  handleTestEvent?(event: { name: string; test?: CircusTask }, state: CircusState): unknown;
  teardown(): Promise<void>;
}

interface Transformer {
  transformSource(file: string, text: string, options: object): unknown;
}

const agent = getAgent();

const listTitles = (task: CircusTask): string[] => (task.parent ? [...listTitles(task.parent), task.name] : []);

function observeTests(environment: Environment): void {
  const handleEvent = (name: string, test: CircusTask, state: CircusState): void => {
    const fullName = listTitles(test).join(' > ');
    if (name === 'test_start' && agent.checkpoints.isUnitAbandoned) test.mode = 'skip';
    if (name === 'test_started') agent.startTest(fullName, !test.concurrent);
    if (name !== 'test_done') return;
    const canRetry = environment.global[Symbol.for('RETRY_TIMES')] || state.describeRetryOptions?.size;
    // The reporter has the final result of a test that is retried.
    if (test.errors.length === 0) agent.finishTest(fullName);
    else if (!canRetry) agent.finishTest(fullName, { error: [test.errors[0]].flat()[0] });
  };
  const ownHandler = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    const result = ownHandler?.(event, state) as Promise<void> | undefined;
    const { name, test } = event;
    if (!test || !/^test_(start|started|done)$/.test(name)) return result;
    return result?.then ? result.then(() => handleEvent(name, test, state)) : handleEvent(name, test, state);
  };
}

function observeUnit(environment: Environment, testFile: string): void {
  agent.checkpoints.isHosted = true;
  agent.startUnit(agent.getRelativePath(testFile), !agent.isRunner);
  agent.checkpoints.addRandomGenerator(environment.global.Math.random);
  traceFunctionSource(agent, environment.global.Function);
  environment.global.process.env = traceEnvironment(agent, environment.global.process.env);
  observeTests(environment);
  // In a session the reporter runs in this process, and ends the unit once it has seen the file's result.
  if (agent.settings.session) return;
  const teardown = environment.teardown.bind(environment);
  environment.teardown = () => Promise.try(teardown).finally(() => agent.endUnit());
}

let isCompilerLoaded = false;

/** The baseline has filled Jest's cache, so a session would otherwise never compile anything itself. */
function warmUpCompiler(transformer: Transformer, file: string): void {
  if (isCompilerLoaded) return;
  isCompilerLoaded = true;
  try {
    transformer.transformSource(
      path.join(agent.settings.root, file),
      `// ${process.pid} ${process.hrtime.bigint()}`,
      {},
    );
  } catch {
    // An asynchronous transformer cannot be called here. The children then load it themselves.
  }
}

/** Jest calls this with `new`. */
export default function createRuntime(config: ProjectConfig, environment: Environment, ...args: unknown[]): object {
  const { runner, runtime = 'jest-runtime' } = config.delegates;
  const exported = createRequire(runner)(runtime);
  const [, transformer, , , testFile] = args as [unknown, Transformer, unknown, unknown, string];
  observeUnit(environment, testFile);
  agent.checkpoints.warmUpCompiler = (file) => warmUpCompiler(transformer, file);
  return new (exported.default ?? exported)(config, environment, ...args);
}
