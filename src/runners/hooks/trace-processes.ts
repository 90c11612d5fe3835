import childProcess from 'node:child_process';
import path from 'node:path';
import workerThreads from 'node:worker_threads';
import type { Agent } from './agent.js';
import { isCalledByRunner } from './call-stack.js';
import { observeCalls } from './intercept.js';

/** The native parts of resolvers and compilers. They keep no state that a test can observe. */
const toolAddonPattern =
  /\/node_modules\/(@(unrs|swc|rollup|rolldown|oxc-[\w-]+|tailwindcss)\/|@next\/swc|@parcel\/watcher|lightningcss|fsevents)/;

/** Traces the ways in which a test runs code outside this thread's JavaScript. */
export function traceProcesses(agent: Agent): void {
  const traceSpawn = (program: unknown): void => {
    // A forked child must not start even a compiler's service, since it lacks the threads that talk to it.
    if (!agent.checkpoints.child && isCalledByRunner(agent.isInTestFile)) return;
    agent.reportSideEffect({ type: 'spawn', isNode: path.basename(String(program)) === 'node' });
  };
  observeCalls(childProcess.ChildProcess.prototype, 'spawn', ([options]) =>
    traceSpawn((options as { file?: string })?.file),
  );
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    observeCalls(childProcess, name, ([program]) => traceSpawn(program));
  }
  workerThreads.Worker = new Proxy(workerThreads.Worker, {
    construct(target, args, newTarget): object {
      traceSpawn('node');
      return Reflect.construct(target, args, newTarget);
    },
  });
  observeCalls(process, 'dlopen', ([, file]) => {
    if (!toolAddonPattern.test(String(file))) agent.reportSideEffect({ type: 'native-addon' });
  });
}
