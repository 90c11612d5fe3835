import path from 'node:path';
import { listAncestors } from '../../core/paths.js';
import { settingsVariable, unitVariable } from '../hooks/protocol.js';

/** Replaces the directory `from` by `to`, wherever it is a whole path or the start of one. */
export function rebasePaths(text: string, from: string, to: string): string {
  return text.replace(new RegExp(`(?<=^|[\\s:="']|file://)${RegExp.escape(from)}(?=$|[\\s/:;"'])`, 'g'), () => to);
}

export function rebaseEnvironment(environment: NodeJS.ProcessEnv, from: string, to: string): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(environment).map(([name, value]) => [name, value && rebasePaths(value, from, to)]),
  );
}

const overrides = {
  // A task runner's cache would replay an earlier pass.
  TURBO_FORCE: 'true',
  TURBO_DAEMON: 'false',
  NX_SKIP_NX_CACHE: 'true',
  NX_DAEMON: 'false',
  WIREIT_CACHE: 'none',
  // pnpm would reinstall a node_modules that has moved.
  pnpm_config_verify_deps_before_run: 'false',
};

/** Set if mutant itself runs inside a test. With NODE_TEST_CONTEXT, a failing `node --test` exits 0. */
const outerTestVariables = ['NODE_TEST_CONTEXT', settingsVariable, unitVariable];

/** Set if `npx` started mutant. An `npx` in the test command would inherit them as its own arguments. */
const launcherVariables = ['npm_config_package', 'npm_config_call', 'npm_config_yes'];

/** Returns the user's environment, changed only where it would hide a mutant or reach the user's repository. */
export function createTestEnvironment(gitVariables: string[]): NodeJS.ProcessEnv {
  const removedNames = new Set([
    ...gitVariables.filter((name) => name !== 'GIT_CONFIG_COUNT'),
    ...outerTestVariables,
    ...launcherVariables,
  ]);
  const inherited = Object.entries(process.env).filter(([name]) => !removedNames.has(name));
  // Vitest would add its own report to the job's summary for every mutant.
  const summary = process.env.GITHUB_STEP_SUMMARY ? { GITHUB_STEP_SUMMARY: '/dev/null' } : {};
  return { ...Object.fromEntries(inherited), ...overrides, ...summary };
}

/** Puts the project's installed programs on the PATH, as a package manager does for a script. */
export function addInstalledPrograms(environment: NodeJS.ProcessEnv, cwd: string, root: string): NodeJS.ProcessEnv {
  const directories = listAncestors(cwd, root).map((directory) => path.join(directory, 'node_modules/.bin'));
  return { ...environment, PATH: [...directories, environment.PATH].join(':') };
}
