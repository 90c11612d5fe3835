import os from 'node:os';
import path from 'node:path';
import { isInside, listAncestors } from '../core/paths.js';
import { tryReadText } from './file-system.js';
import type { Layout } from './layout.js';
import type { PathRebaser } from './rebase-paths.js';

export interface EnvironmentOptions {
  layout: Layout;
  rebaser: PathRebaser;
  temporaryDirectory: string;
  /** For build caches that are configured outside the project. It lasts for one run. */
  cacheDirectory: string;
}

const pathVariables = ['PATH', 'NODE_PATH', 'PYTHONPATH', 'VIRTUAL_ENV', 'UV_PROJECT_ENVIRONMENT'];

/** Each setting with its variables, in cargo's order of precedence. */
const cargoSettings = [
  { key: 'target-dir', variables: ['CARGO_TARGET_DIR', 'CARGO_BUILD_TARGET_DIR'] },
  { key: 'build-dir', variables: ['CARGO_BUILD_BUILD_DIR'] },
];

function listCargoConfigFiles({ projectRoot, cargoDirectories }: Layout, environment: NodeJS.ProcessEnv): string[] {
  const directories = [
    ...cargoDirectories,
    ...listAncestors(path.dirname(projectRoot)).map((ancestor) => path.join(ancestor, '.cargo')),
    environment.CARGO_HOME || path.join(environment.HOME || os.homedir(), '.cargo'),
  ];
  return directories.flatMap((directory) => [`${directory}/config.toml`, `${directory}/config`]);
}

/** Returns true if `configFile` sets `key` to a directory that does not move with the project. */
function setsExternalDirectory(configFile: string, key: string, projectRoot: string): boolean {
  const value = new RegExp(`^[^#\\n]*\\b${key}["']?\\s*=\\s*["']([^"']+)`, 'm').exec(tryReadText(configFile))?.[1];
  if (value === undefined) return false;
  const isMovable = isInside(projectRoot, configFile) && !/^[/{]/.test(value);
  return !isMovable || !isInside(projectRoot, path.resolve(configFile, '../..', value));
}

function getCargoVariables(environment: NodeJS.ProcessEnv, options: EnvironmentOptions): NodeJS.ProcessEnv {
  const { layout, rebaser, cacheDirectory } = options;
  const root = rebaser.getCopyPath(layout.projectRoot);
  const configFiles = listCargoConfigFiles(layout, environment);
  const overrides: NodeJS.ProcessEnv = {};
  for (const { key, variables } of cargoSettings) {
    const value = variables.map((name) => environment[name]).find(Boolean);
    const isExternal = value
      ? !isInside(root, path.resolve(root, value))
      : configFiles.some((file) => setsExternalDirectory(file, key, layout.projectRoot));
    if (isExternal) for (const name of variables) overrides[name] = path.join(cacheDirectory, `cargo-${key}`);
  }
  return overrides;
}

/** Returns the variables that keep the tests' tools from writing outside the sandbox. */
export function getSandboxVariables(environment: NodeJS.ProcessEnv, options: EnvironmentOptions): NodeJS.ProcessEnv {
  const { rebaser, temporaryDirectory, cacheDirectory } = options;
  const overrides: NodeJS.ProcessEnv = { TMPDIR: temporaryDirectory, ...getCargoVariables(environment, options) };
  for (const name of ['TMP', 'TEMP']) if (environment[name]) overrides[name] = temporaryDirectory;
  for (const name of pathVariables) {
    const value = environment[name]
      ?.split(path.delimiter)
      .map((file) => (path.isAbsolute(file) && rebaser.findCopyPath(file)) || file)
      .join(path.delimiter);
    if (value !== environment[name]) overrides[name] = value;
  }
  // A system prefix is not copied, so `uv run` must not install the sandbox's project into it.
  const uvEnvironment = environment.UV_PROJECT_ENVIRONMENT;
  if (uvEnvironment && path.isAbsolute(uvEnvironment) && !rebaser.findCopyPath(uvEnvironment))
    overrides.UV_NO_SYNC = '1';
  // The user's bytecode directory would carry a mutant into the next run, which has the same paths.
  if (environment.PYTHONPYCACHEPREFIX && environment.PYTHONPYCACHEPREFIX === process.env.PYTHONPYCACHEPREFIX) {
    overrides.PYTHONPYCACHEPREFIX = path.join(cacheDirectory, 'python');
  }
  return overrides;
}
