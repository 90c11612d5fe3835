import type { Agent } from './agent.js';
import { isCalledByRunner } from './call-stack.js';
import { optionalFilePattern, testFilePattern } from './protocol.js';
import { isDevice, observeReads, type ReadKind, resolvePath } from './trace-files.js';

/** This package lists the variables only to find those with its own prefix, which are always dependencies. */
const prefixFilterPattern = /\/node_modules\/debug\//;

/** Returns `environment` behind a proxy that reports each variable that is read. */
export function traceEnvironment(agent: Agent, environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (!agent.settings.tracesDependencies) return environment;
  let seenNames = new Set<string>();
  let unit = agent.unit;
  // A runner copies the environment for its workers, in the order of the listing. Their reads are traced there.
  let namesToCopy: (string | symbol)[] = [];
  // A listing asks for each name's descriptor, to see whether it is enumerable.
  let namesToDescribe: (string | symbol)[] = [];
  const traceName = (name: string | symbol): void => {
    if (typeof name !== 'string') return;
    if (unit !== agent.unit) [unit, seenNames] = [agent.unit, new Set()];
    if (seenNames.has(name)) return;
    seenNames.add(name);
    agent.emit({ type: 'dependency', kind: 'variable', name });
  };
  return new Proxy(environment, {
    get(target, name): unknown {
      if (namesToCopy.pop() !== name) {
        namesToCopy = [];
        traceName(name);
      }
      return Reflect.get(target, name);
    },
    has(target, name): boolean {
      traceName(name);
      return Reflect.has(target, name);
    },
    getOwnPropertyDescriptor(target, name): PropertyDescriptor | undefined {
      if (namesToDescribe.pop() !== name) traceName(name);
      return Reflect.getOwnPropertyDescriptor(target, name);
    },
    set: (target, name, value): boolean => Reflect.set(target, name, value),
    ownKeys(target): (string | symbol)[] {
      const names = Reflect.ownKeys(target);
      namesToDescribe = names.toReversed();
      if (isCalledByRunner(agent.isInTestFile, prefixFilterPattern)) namesToCopy = names.toReversed();
      else agent.emitOnce({ type: 'dependency', kind: 'variable-listing' });
      return names;
    },
  });
}

function traceRead(agent: Agent, argument: unknown, kind: ReadKind): void {
  if (typeof argument === 'string' && argument.includes('/node_modules/')) return;
  const file = resolvePath(argument);
  if (!file || isDevice(file)) return;
  const { root } = agent.settings;
  const isInProject = `${file}/`.startsWith(`${root}/`);
  const name = isInProject ? file.slice(root.length + 1) : file;
  if (isInProject && kind !== 'directory' && !optionalFilePattern.test(name)) return;
  // Outside a unit, a runner reads a test file for that file's own unit.
  const isLoadedModule = isInProject && kind === 'content' && (agent.isInTestFile || !testFilePattern.test(name));
  if (!isLoadedModule && isCalledByRunner(agent.isInTestFile)) return;
  agent.emitOnce({ type: 'dependency', kind: 'file', name: kind === 'directory' ? `${name || '.'}/` : name });
}

export function traceDependencies(agent: Agent): void {
  process.env = traceEnvironment(agent, process.env);
  observeReads((argument, kind) => traceRead(agent, argument, kind));
}
