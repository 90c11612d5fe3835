// NODE_OPTIONS loads this into every Node process of a test run.
import fs from 'node:fs';
import { enableCompileCache, syncBuiltinESMExports } from 'node:module';
import { Agent } from './hooks/agent.js';
import { waitForPendingIo } from './hooks/fork-safety.js';
import { observeModules, wrapMethod } from './hooks/intercept.js';
import {
  type HookSettings,
  naturalExitArguments,
  type ProcessPattern,
  runtimeKey,
  settingsVariable,
} from './hooks/protocol.js';
import { serializeError } from './hooks/serialize-error.js';
import { traceDependencies } from './hooks/trace-dependencies.js';
import { traceFiles } from './hooks/trace-files.js';
import { traceFunctionSource } from './hooks/trace-function-source.js';
import { traceNetwork } from './hooks/trace-network.js';
import { traceProcesses } from './hooks/trace-processes.js';
import { disableWatchMode } from './hooks/watch-mode.js';
import { createJestObserver } from './jest/hook.js';
import { createMochaObserver } from './mocha/hook.js';
import { attachToNodeTest } from './node-test/hook.js';
import { createTapeObserver } from './tape/hook.js';
import { attachToVitest } from './vitest/hook.js';

/** These only start the runner. Their logs, caches and update checks are not the tests' side effects. */
const launcherPattern = /\/(np[mx]-cli|pnp[mx]|yarn(-[\d.]+)?)\.[cm]?js$|\/node_modules\/(corepack|cross-env|c8|nyc)\//;

function getScriptPath(): string {
  const [, script = ''] = process.argv;
  return fs.existsSync(script) ? fs.realpathSync(script) : script;
}

/** Lets the package manager and any wrapper do their work, then reports what they started instead of running it. */
function recordInvocation(agent: Agent, pattern: ProcessPattern): void {
  const { execPath, execArgv, argv, env } = process;
  const isMatch =
    'script' in pattern ? new RegExp(pattern.script).test(getScriptPath()) : execArgv.includes(pattern.nodeOption);
  if (!isMatch) return;
  agent.emit({ type: 'invocation', invocation: { execPath, execArgv, args: argv.slice(1), cwd: process.cwd(), env } });
  process.exit(0);
}

function observeProcessExit(agent: Agent): void {
  process.on('uncaughtExceptionMonitor', (error) => {
    if (process.listenerCount('uncaughtException') === 0)
      agent.emit({ type: 'uncaught', error: serializeError(error) });
  });
  // Runners set their exit code in listeners of their own, so it is read after all of those.
  wrapMethod(process, 'emit', (callOriginal, [name, exitCode]) => {
    const result = callOriginal();
    if (name === 'exit') agent.reportExit(Number(process.exitCode ?? exitCode));
    return result;
  });
  wrapMethod(process, 'reallyExit', (callOriginal, [exitCode]) => {
    agent.reportExit(Number(exitCode ?? 0));
    return callOriginal();
  });
}

function installHooks(agent: Agent): void {
  const { settings } = agent;
  // Every run loads the same runner and packages again. The cache is in the sandbox's TMPDIR, and is keyed on content.
  if (settings.isDirect && !agent.isNested) enableCompileCache();
  Object.assign(process, {
    [runtimeKey]: Object.assign(() => agent.runtime, { getAgent: () => agent, waitForPendingIo }),
  });
  // Hidden from the tests. `node --test` passes them on to its children.
  if (settings.session && !process.execArgv.includes('--test')) {
    process.execArgv = process.execArgv.filter((option) => !naturalExitArguments.includes(option));
  }
  if (!agent.isNested) {
    observeProcessExit(agent);
    observeModules([createJestObserver(agent), createMochaObserver(agent), createTapeObserver(agent)]);
    attachToNodeTest(agent);
    attachToVitest(agent, getScriptPath());
  }
  if (!settings.tracesEffects || launcherPattern.test(getScriptPath())) return;
  traceFiles(agent);
  traceProcesses(agent);
  traceNetwork(agent);
  traceFunctionSource(agent, Function);
  if (settings.tracesDependencies) traceDependencies(agent);
  syncBuiltinESMExports();
}

const settingsFile = process.env[settingsVariable];
if (settingsFile && !(runtimeKey in process)) {
  const agent = new Agent(JSON.parse(fs.readFileSync(settingsFile, 'utf8')) as HookSettings);
  if (!agent.isNested) disableWatchMode(getScriptPath());
  if (agent.settings.record) recordInvocation(agent, agent.settings.record);
  else installHooks(agent);
}
