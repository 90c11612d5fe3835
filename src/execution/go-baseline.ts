import fs from 'node:fs';
import { goSitePrefix } from '../core/instrumentation.js';
import { getPatchKey } from '../core/patch.js';
import { wholeSuite } from '../core/run.js';
import type { TraceEvent } from '../runners/hooks/protocol.js';
import type { Instrumentation } from './baseline-record.js';
import type { BaselineRun, BaselineRunner } from './baseline-runner.js';
import { buildBinaries, createBinaryCommand, type GoBinaries } from './go-binaries.js';
import { instrumentSuite } from './instrument-suite.js';
import { Trace } from './trace.js';

export interface GoBaseline {
  run: BaselineRun;
  instrumentation: Instrumentation;
  binaries: GoBinaries;
}

const maxBuildCount = 6;

/** A mutant that does not compile loses its switch, so that the real edit decides. */
async function buildWithSwitches(runner: BaselineRunner): Promise<GoBaseline | undefined> {
  const { suite, worker } = runner;
  let { mutants } = suite;
  for (let buildCount = 0; buildCount < maxBuildCount; buildCount++) {
    const instrumentation = instrumentSuite({ ...suite, mutants }, worker.context, '.go');
    const { run, binaries } = await buildBinaries(runner, instrumentation.texts);
    if (run.hasPassed) {
      const { sites } = instrumentation;
      for (const key of suite.mutants.map(({ patch }) => getPatchKey(patch)))
        sites.set(key, sites.get(key) ?? { kind: 'fixed', actsOnLoad: true, id: -1 });
      return { run, binaries, instrumentation: { ...instrumentation, mutatedFiles: runner.mutatedFiles } };
    }
    const failedSites = new Set(
      run.output.matchAll(new RegExp(`${goSitePrefix}(\\d+)\\.go:`, 'g')).map(([, site]) => Number(site)),
    );
    if (failedSites.size === 0) return undefined;
    mutants = mutants.filter(({ patch }) => !failedSites.has(instrumentation.sites.get(getPatchKey(patch))?.id ?? -1));
  }
  return undefined;
}

/** Compiles every mutant behind a switch, and runs each package's tests once. Returns the reason if that fails. */
export async function runGoBaseline(runner: BaselineRunner): Promise<GoBaseline | string> {
  const { worker, mutatedFiles } = runner;
  const build = await buildWithSwitches(runner);
  if (!build || build.binaries.size === 0) return 'the packages do not build with instrumented code';
  // A mutant without a switch can break the build of any package, so it gets the whole command.
  const events: TraceEvent[] = mutatedFiles.map((file) => ({ type: 'load', unit: wholeSuite, file }));
  const sources = new Map(mutatedFiles.map((file) => [file, worker.context.sources.get(file) ?? '']));
  let { seconds, peakMegabytes } = build.run;
  for (const [unit, invocation] of build.binaries) {
    const { reachFile, ...command } = createBinaryCommand(worker, invocation);

    const run = await runner.runBaseline(command, undefined, sources);
    // A test that reads or builds the source sees no switch. Only the real edit will do for it.
    for (const file of mutatedFiles)
      if (!run.unreadFiles.includes(file)) events.push({ type: 'source-read', unit: wholeSuite, file });
    if (!run.hasPassed) return 'the suite does not pass with instrumented code';
    const sites = fs.readFileSync(reachFile, 'utf8').split('\n').filter(Boolean).map(Number);
    events.push(
      { type: 'initial-checkpoint', unit, toleratesEffects: true },
      { type: 'native-addon', unit },
      ...sites.map((site): TraceEvent => ({ type: 'reach', unit, site, infection: 'unknown', checkpoint: 0 })),
      { type: 'unit-end', unit, seconds: run.seconds },
    );
    seconds += run.seconds;
    peakMegabytes = Math.max(peakMegabytes, run.peakMegabytes);
  }
  return { ...build, run: { ...build.run, seconds, peakMegabytes, trace: new Trace(events) } };
}
