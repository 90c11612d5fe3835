import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BaseSequencer, Reporter, TestSpecification, Vitest } from 'vitest/node';
import { vitePluginName } from '../../core/instrumentation.js';
import type { Agent } from '../hooks/agent.js';
import { forkableArguments, settingsVariable, testFilePattern, wholeSuite } from '../hooks/protocol.js';

const builtInReporterPattern =
  /^(default|basic|agent|minimal|verbose|tree|dot|json|junit|tap|tap-flat|html|blob|github-actions|hanging-process)$/;

function findUnsupportedReason({ config, projects }: Vitest): string | undefined {
  if (config.changed) return 'it selects test files by changes';
  if (projects.some((project) => project.config.browser.enabled)) return 'it runs tests in a browser';
  if (projects.some((project) => project.config.typecheck.enabled)) return 'it checks types';
  return projects.some((project) => project.config.runner) ? 'its config sets `runner`' : undefined;
}

function reportFeatures(agent: Agent, { config, projects }: Vitest): void {
  const configs = [config, ...projects.map((project) => project.config)];
  const hasCustomReporter = config.reporters.some(
    (reporter) => !(Array.isArray(reporter) && builtInReporterPattern.test(reporter[0])),
  );
  if (hasCustomReporter || configs.some(({ globalSetup, onConsoleLog }) => globalSetup?.length > 0 || onConsoleLog)) {
    agent.emit({ type: 'global-hooks' });
  }
  const isShared = ({
    isolate,
    pool,
    poolOptions,
  }: (typeof configs)[number] & { poolOptions?: Record<string, { isolate?: boolean }> }): boolean =>
    !(poolOptions?.[pool]?.isolate ?? isolate) && !pool.startsWith('vm');
  if (projects.some((project) => isShared(project.config))) agent.emit({ type: 'shared-modules' });
}

/** Vite reads a file in the same way for `import text from './file.ts?raw'`, for a test file, and for any other import. */
function reportImports(agent: Agent, { projects }: Vitest): void {
  const environments = projects.flatMap((project) => Object.values(project.vite.environments ?? {}));
  for (const [id, { importers }] of environments.flatMap(({ moduleGraph }) => [...moduleGraph.idToModuleMap])) {
    const file = agent.getRelativePath(id.replace(/\?.*/, ''));
    if (/[?&](raw|inline)\b/.test(id) && agent.settings.baseline?.mutatedFiles.includes(file)) {
      agent.emitOnce({ type: 'source-read', file });
    }
    if (importers.size > 0 && testFilePattern.test(file))
      agent.emitOnce({ type: 'dependency', kind: 'file', name: file });
  }
}

function createReporter(agent: Agent, vitest: Vitest): Reporter {
  return {
    onTestCaseResult(test) {
      const { state, errors } = test.result();
      const unit = agent.getRelativePath(test.module.moduleId);
      if (state === 'passed' || state === 'failed') {
        agent.finishTest(test.fullName, state === 'failed' ? { error: errors[0] } : undefined, unit);
      }
    },
    onTestModuleEnd(module) {
      const errors = [module, ...module.children.allSuites()].flatMap((suite) => suite.errors());
      for (const error of errors) agent.reportFailure(error, agent.getRelativePath(module.moduleId));
    },
    onTestRunEnd(_, unhandledErrors) {
      reportImports(agent, vitest);
      for (const error of vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : unhandledErrors) {
        const testFile = error.VITEST_TEST_PATH as string | undefined;
        agent.reportFailure(error, testFile ? agent.getRelativePath(testFile) : wholeSuite);
      }
    },
  };
}

/** Written below a node_modules directory, so that Vitest imports it natively instead of transforming it. */
function writeRunnerModule(agent: Agent, version: string, packageDirectory: string): string {
  const [entryPoint, name] = /^(3|4\.0)\./.test(version) ? ['runners', 'VitestTestRunner'] : ['index', 'TestRunner'];
  const quoteUrl = (...segments: string[]): string => JSON.stringify(pathToFileURL(path.join(...segments)).href);
  const file = path.join(path.dirname(agent.settings.eventFile), `node_modules/mutant/runner-${process.pid}.mjs`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(
    file,
    `import { ${name} } from ${quoteUrl(packageDirectory, `dist/${entryPoint}.js`)};
     import hooks from ${quoteUrl(__dirname, 'vitest-runner.cjs')};
     export default hooks.extendRunner(${name});`,
  );
  return file;
}

/** Filters after the user's sequencer, so that their filters, shards and order still apply. */
function selectTestFiles(agent: Agent, { config: { sequence } }: Vitest, testFiles: readonly string[]): void {
  sequence.sequencer = class extends (sequence.sequencer as typeof BaseSequencer) {
    override async sort(specifications: TestSpecification[]): Promise<TestSpecification[]> {
      return (await super.sort(specifications)).filter(({ moduleId }) =>
        testFiles.includes(agent.getRelativePath(moduleId)),
      );
    }
  };
}

function makeWorkersForkable({ version, config, projects }: Vitest): void {
  if (!version.startsWith('3.')) {
    for (const project of projects) project.config.execArgv = [...project.config.execArgv, ...forkableArguments];
    return;
  }
  const { poolOptions } = config as { poolOptions?: { forks?: { execArgv?: string[] } } };
  const execArgv = [...(poolOptions?.forks?.execArgv ?? []), ...forkableArguments];
  Object.assign(config, { poolOptions: { ...poolOptions, forks: { ...poolOptions?.forks, execArgv } } });
}

function raiseConcurrency(agent: Agent, vitest: Vitest, concurrency: number): void {
  const isConfigured = [vitest, ...vitest.projects].some(({ config }) => config.maxWorkers);
  if (!isConfigured) {
    vitest.config.maxWorkers = concurrency;
    return;
  }
  // The run stays as the user has it, so it need not stop at a side effect. Workers read the settings when they start.
  agent.settings.concurrency = undefined;
  fs.writeFileSync(process.env[settingsVariable] ?? '', JSON.stringify(agent.settings));
}

function addHooks(agent: Agent, vitest: Vitest, packageDirectory: string): void {
  const { isDirect, baseline, session, testFiles, concurrency } = agent.settings;
  agent.startRunner(true);
  reportFeatures(agent, vitest);
  const unsupportedReason = findUnsupportedReason(vitest);
  if (unsupportedReason) agent.reportUnsupported(unsupportedReason);
  if (session) makeWorkersForkable(vitest);
  else vitest.config.reporters.push(createReporter(agent, vitest));
  if (concurrency) raiseConcurrency(agent, vitest, concurrency);
  if (testFiles) selectTestFiles(agent, vitest, testFiles);
  if (unsupportedReason || !(isDirect || baseline)) return;
  const runner = writeRunnerModule(agent, vitest.version, packageDirectory);
  for (const project of vitest.projects) project.config.runner = runner;
}

/** The plug-in is inherited by some projects and not by others, so its first call configures them all. */
export function createPlugin(
  agent: Agent,
  packageDirectory: string,
): { name: string; configureVitest(context: { vitest: Vitest }): void } {
  let isConfigured = false;
  return {
    name: vitePluginName,
    configureVitest({ vitest }) {
      if (!isConfigured) addHooks(agent, vitest, packageDirectory);
      isConfigured = true;
    },
  };
}
