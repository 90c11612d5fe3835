import type { Agent } from './agent.js';
import { runtimeKey } from './protocol.js';

/** Returns the agent that the preload created. Each entry point is a separate bundle, so they share it via `process`. */
export function getAgent(): Agent {
  const agent = (process as unknown as Record<string, { getAgent(): Agent } | undefined>)[runtimeKey]?.getAgent();
  if (!agent) throw new Error('mutant: the hooks were not preloaded. Something has removed them from NODE_OPTIONS.');
  return agent;
}
