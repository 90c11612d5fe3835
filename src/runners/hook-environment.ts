import { createRequire } from 'node:module';
import { settingsVariable } from './hooks/protocol.js';

export const resolveEntryPoint = (name: string): string => createRequire(import.meta.url).resolve(`#hooks/${name}`);

export const getPreloadOption = (): string => `--require ${JSON.stringify(resolveEntryPoint('preload'))}`;

/** Makes every Node process load the hooks, before any preload of the user's. */
export function addHookVariables(environment: NodeJS.ProcessEnv, settingsFile: string): NodeJS.ProcessEnv {
  const NODE_OPTIONS = [getPreloadOption(), environment.NODE_OPTIONS].filter(Boolean).join(' ');
  return { ...environment, NODE_OPTIONS, [settingsVariable]: settingsFile };
}

export function removeHookVariables(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const NODE_OPTIONS = environment.NODE_OPTIONS?.replaceAll(getPreloadOption(), '').trim() || undefined;
  return { ...environment, NODE_OPTIONS, [settingsVariable]: undefined };
}
