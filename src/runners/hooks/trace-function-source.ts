import type { Agent } from './agent.js';
import { runtimeKey } from './protocol.js';

/** A test that reads a function's source sees a mutant that never runs. Each VM context has its own `Function`. */
export function traceFunctionSource(agent: Agent, { prototype }: FunctionConstructor): void {
  const { baseline } = agent.settings;
  if (!baseline) return;
  const probePattern = new RegExp(`${runtimeKey}(\\d+)`, 'g');
  // A proxy, so that `toString` itself still prints as native code.
  prototype.toString = new Proxy(prototype.toString, {
    apply(target, receiver, args): string {
      const source = Reflect.apply(target, receiver, args) as string;
      if (!source.includes(runtimeKey)) return source;
      for (const [, index] of source.matchAll(probePattern)) {
        agent.emitOnce({ type: 'source-read', file: baseline.mutatedFiles[Number(index)] ?? '' });
      }
      return source;
    },
  });
}
