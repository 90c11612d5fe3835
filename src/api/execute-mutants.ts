import { ProjectCache } from '../cache/project-cache.js';
import type { Project } from '../core/config.js';
import type { Results, Verdict } from '../core/results.js';
import { ResultCollector, type ResultListener } from '../execution/result-collector.js';
import { runSuites } from '../execution/run-suites.js';
import type { RunnableMutant } from '../execution/suite.js';
import type { GitStatus, Repository } from '../git/repository.js';
import { runnerAdapters } from '../runners/index.js';
import { Workspace } from '../sandbox/workspace.js';
import { SuiteDiscovery } from '../suites/discover-suites.js';
import { searchSurvivors } from './examples.js';
import { findImporters, instrumentFile, loadInstrumenters } from './language-services.js';
import { assignSuites, noSuiteAdvice } from './suites.js';

interface ExecutionOptions extends ResultListener {
  repository: Repository;
  status: GitStatus;
  /** The unmutated text of at least every patched file. */
  sources: ReadonlyMap<string, string>;
  ownFiles: string[];
  signal: AbortSignal;
  deadline: number;
}

interface Execution extends Pick<Results, 'suites' | 'problems' | 'notes' | 'flakyTests' | 'unloadedFiles' | 'tree'> {
  verdicts: ReadonlyMap<RunnableMutant, Verdict | undefined>;
  secondsAfterBaseline: number;
  logDirectory: string;
}

/** Returns a verdict that says why `mutant` has none, if that is particular to the mutant. */
function explainMissingVerdict(mutant: RunnableMutant, collector: ResultCollector): Verdict | undefined {
  const suites = collector.listSurvivedSuites(mutant);
  const files = [...mutant.patch.keys()].join(', ');
  if (!suites) return { status: 'not-run', detail: `No test suite covers ${files}. ${noSuiteAdvice}` };
  const detail = 'It survived some suites, but another suite that can see it did not run.';
  return suites.length > 0 ? { status: 'not-run', suites, detail } : undefined;
}

async function explainUnloadedFiles(project: Project, files: string[]): Promise<string[]> {
  const discovery = files.length > 0 ? await SuiteDiscovery.open(project).catch(() => undefined) : undefined;
  const filesByCause = Map.groupBy(files, (file) => discovery?.explainUnloadedFile(file));
  return [...filesByCause].flatMap(([cause, names]) => (cause ? `No test loads ${names.join(', ')}. ${cause}` : []));
}

/** Connects the sandboxes, languages and runners to the execution engine, and tests `mutants`. */
export async function executeMutants(
  project: Project,
  mutants: RunnableMutant[],
  options: ExecutionOptions,
): Promise<Execution> {
  const startTime = performance.now();
  const { config } = project;
  const { repository, status, ownFiles, signal, deadline } = options;
  const suites = await assignSuites(mutants, project);
  const collector = new ResultCollector(suites, options);
  const patchedFiles = new Set(mutants.values().flatMap(({ patch }) => patch.keys()));
  const sources = new Map(options.sources.entries().filter(([file]) => patchedFiles.has(file)));
  await loadInstrumenters(patchedFiles);
  const inPlace = config.inPlace ?? false;
  const workspace = await Workspace.open({ repository, status, sources, ownFiles, signal, inPlace });
  // In place, the tests change the very files that a stored run is keyed on.
  const cache = config.cache === false || inPlace ? undefined : new ProjectCache(workspace, config, signal);
  const services = { adapters: runnerAdapters, instrument: instrumentFile, findImporters, cache };
  const execution = await runSuites(suites, { workspace, config, sources, signal, deadline, ...services }, collector);
  const { runId, scratchDirectory } = workspace;
  const shouldSearch = config.examples !== false && !signal.aborted && performance.now() < deadline;
  const examples = await searchSurvivors(
    shouldSearch ? collector.verdicts : new Map(),
    { root: repository.root, files: workspace.files, sources, scratchDirectory, runId, signal },
    {
      cache,
      jobs: config.jobs,
      runSeconds: (performance.now() - startTime) / 1000,
      onStart: () => collector.reportPhase('Searching for an input that shows each survivor'),
    },
  );
  const getVerdict = (mutant: RunnableMutant): Verdict | undefined => {
    const verdict = collector.verdicts.get(mutant);
    return verdict ? { ...verdict, ...examples.get(mutant) } : explainMissingVerdict(mutant, collector);
  };
  const { tree, notes } = await workspace.close();
  await cache?.close(tree.identical);

  if (inPlace && signal.aborted) notes.push('If your tests build, build again: the output may hold a mutant.');
  if (config.related && execution.suites.some(({ related, baseline }) => !related && baseline.status !== 'not-run')) {
    notes.push('The whole suite ran in spite of --related, which needs a runner that mutant can start by itself.');
  }
  const { unloadedFiles } = collector;
  notes.push(...(await explainUnloadedFiles(project, unloadedFiles)));
  return {
    verdicts: new Map(mutants.map((mutant) => [mutant, getVerdict(mutant)])),
    secondsAfterBaseline: execution.secondsAfterBaseline,
    logDirectory: workspace.logDirectory,
    suites: execution.suites.map((suite) => ({ ...suite, baseline: { ...suite.baseline, output: undefined } })),
    problems: [...collector.problems],
    notes: [...collector.notes, ...notes],
    flakyTests: execution.flakyTests,
    unloadedFiles,
    tree,
  };
}
