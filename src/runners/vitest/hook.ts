import fs from 'node:fs';
import { registerHooks } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import type { Agent } from '../hooks/agent.js';
import { interceptWorkerRpc } from './worker-rpc.js';

/** The `configureVitest` plug-in hook exists from 3.1. */
function hasPluginApi(script: string): boolean {
  const { version } = JSON.parse(fs.readFileSync(path.join(path.dirname(script), 'package.json'), 'utf8'));
  return !/^([012]\.|3\.0\.)/.test(version);
}

/** Replaces the `vitest` command by the host, which passes the same arguments to Vitest's Node API. */
export function attachToVitest(agent: Agent, script: string): void {
  if (agent.settings.session && process.send && /\/(vitest|tinypool)\/dist\//.test(script)) interceptWorkerRpc(agent);
  if (!isMainThread || !script.endsWith('/vitest/vitest.mjs')) return;
  const isOtherCommand = /^(bench|list|init|doctor|complete|-[hv]|--help|--version)$/.test(process.argv[2] ?? '');
  if (isOtherCommand || !hasPluginApi(script)) return;
  const hostUrl = pathToFileURL(path.join(__dirname, 'vitest-host.cjs')).href;
  const hooks = registerHooks({
    load(url, context, nextLoad) {
      if (url !== pathToFileURL(script).href) return nextLoad(url, context);
      hooks.deregister();
      const source = `import host from ${JSON.stringify(hostUrl)}; host.runVitest(await import('vitest/node'), import.meta.dirname);`;
      return { format: 'module', source, shortCircuit: true };
    },
  });
}
