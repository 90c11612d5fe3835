import fs from 'node:fs';
import path from 'node:path';
import { quote } from 'shell-quote';
import { getPreloadOption } from '../hook-environment.js';

/** Puts a `node` first on the PATH that preloads the hooks, even if a script or `.npmrc` replaces NODE_OPTIONS. */
export function addNodeShim(environment: NodeJS.ProcessEnv, shimDirectory: string): NodeJS.ProcessEnv {
  const { PATH = '' } = environment;
  const script = `#!/bin/sh
export NODE_OPTIONS=${quote([getPreloadOption()])}" $NODE_OPTIONS"
exec "$(PATH=${quote([PATH])}; command -v node)" "$@"
`;
  fs.mkdirSync(shimDirectory);
  fs.writeFileSync(path.join(shimDirectory, 'node'), script, { mode: 0o700 });
  return { ...environment, PATH: `${shimDirectory}:${PATH}` };
}

export function removeNodeShim(environment: NodeJS.ProcessEnv, shimDirectory: string): NodeJS.ProcessEnv {
  return { ...environment, PATH: environment.PATH?.replace(`${shimDirectory}:`, '') };
}
