import path from 'node:path';
import type { Agent } from '../hooks/agent.js';
import type { ModuleObserver } from '../hooks/intercept.js';

export interface ProjectConfig {
  runner: string;
  runtime?: string;
  testRunner: string;
  globalSetup?: string;
  globalTeardown?: string;
  /** The modules that `runner` and `runtime` named before the hooks replaced them. */
  delegates: Pick<ProjectConfig, 'runner' | 'runtime'>;
}

interface GlobalConfig extends Pick<ProjectConfig, 'globalSetup' | 'globalTeardown'> {
  reporters?: [string, unknown][];
  testResultsProcessor?: string;
  detectLeaks?: boolean;
  onlyChanged?: boolean;
  onlyFailures?: boolean;
}

interface ResolvedConfigs {
  configs: ProjectConfig[];
  globalConfig: GlobalConfig;
}

const hasDefaultRunner = ({ runner }: ProjectConfig): boolean => /\/jest-runner\/build\/index\.js$/.test(runner);
const getEntryPoint = (name: string): string => path.join(__dirname, `jest-${name}.cjs`);

function reportFeatures(agent: Agent, { configs, globalConfig }: ResolvedConfigs): void {
  const hasCustomReporter = globalConfig.reporters?.some(([name]) => path.isAbsolute(name));
  const hasSetup = [globalConfig, ...configs].some((config) => config.globalSetup || config.globalTeardown);
  if (hasCustomReporter || hasSetup || globalConfig.testResultsProcessor || globalConfig.detectLeaks) {
    agent.emit({ type: 'global-hooks' });
  }
  if (!configs.every(hasDefaultRunner)) agent.reportUnsupported('its config sets `runner`');
  if (globalConfig.onlyChanged || globalConfig.onlyFailures) {
    agent.reportUnsupported('it selects test files by changes or by earlier failures');
  }
}

/** Sets config options on the configs that Jest has resolved, so that the user's files and flags apply first. */
function addHooks(agent: Agent, resolved: ResolvedConfigs): ResolvedConfigs {
  const { isDirect, forceExit, session } = agent.settings;
  agent.startRunner(true);
  reportFeatures(agent, resolved);
  const configs = resolved.configs.map((config) =>
    hasDefaultRunner(config)
      ? {
          ...config,
          runner: getEntryPoint('runner'),
          runtime: getEntryPoint('runtime'),
          delegates: { runner: config.runner, runtime: config.runtime },
        }
      : config,
  );
  // A session reports nothing, and the default reporter would keep a timer running and buffer the output.
  const reporters = session ? [] : (resolved.globalConfig.reporters ?? [['default', {}]]);
  const globalConfig: GlobalConfig = {
    ...resolved.globalConfig,
    reporters: [...reporters, [getEntryPoint('reporter'), {}]],
    ...(isDirect && { collectCoverage: false, watchman: false }),
    ...(forceExit && { forceExit }),
    ...(session && { bail: 0 }),
  };
  return { ...resolved, configs, globalConfig: Object.freeze(globalConfig) };
}

export function createJestObserver(agent: Agent): ModuleObserver {
  return {
    pattern: /\/node_modules\/jest-config\/build\/index\.js$/,
    onLoad(module) {
      const original = module.exports as { readConfigs(...args: unknown[]): Promise<ResolvedConfigs> };
      const readConfigs = async (...args: unknown[]): Promise<ResolvedConfigs> =>
        addHooks(agent, await original.readConfigs(...args));
      module.exports = Object.create(original, { readConfigs: { value: readConfigs } });
    },
  };
}
