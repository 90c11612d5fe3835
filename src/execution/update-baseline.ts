import { existsSync } from 'node:fs';
import path from 'node:path';
import { wholeSuite } from '../core/run.js';
import type { TraceEvent } from '../runners/hooks/protocol.js';
import type { BaselineRecord } from './baseline-record.js';
import type { BaselineRunner } from './baseline-runner.js';
import { DiskDependencies } from './disk-dependencies.js';
import { passesWithoutInstrumentation, runUnits } from './fast-baseline.js';
import type { DirectRunner } from './prepared-suite.js';
import type { StoredBaseline } from './run-cache.js';
import { SharedResources } from './shared-resources.js';
import { Trace } from './trace.js';

const listUnits = (trace: Trace): Set<string> => new Set(trace.select('unit-end').map(({ unit }) => unit));

/** Returns true if one of `units` can affect another unit, through the disk, a server or shared modules. */
function hasCoupledUnit(trace: Trace, units: string[], baseDirectory: string): boolean {
  const dependencies = new DiskDependencies(trace, baseDirectory);
  const { statefulUnits } = new SharedResources(trace, baseDirectory);
  const isStateful = (unit: string): boolean => statefulUnits.has(unit) && !statefulUnits.isSubsetOf(new Set(units));
  const hasOtherMember = (unit: string): boolean => dependencies.getGroup(unit).some((other) => !units.includes(other));
  return trace.has('shared-modules') || units.some((unit) => hasOtherMember(unit) || isStateful(unit));
}

/** Runs only the stale test files of a stored baseline again. Returns undefined if the whole suite must run. */
export async function updateBaseline(
  baselineRunner: BaselineRunner,
  runner: DirectRunner,
  { record, staleFiles }: StoredBaseline,
): Promise<BaselineRecord | undefined> {
  const { root, baseDirectory } = baselineRunner.worker.sandbox;
  const { instrumentation } = record;
  const previousTrace = new Trace(record.events);
  const previousUnits = listUnits(previousTrace);
  if (!instrumentation || hasCoupledUnit(previousTrace, staleFiles, baseDirectory)) return undefined;
  const files = staleFiles.filter(
    (file) => existsSync(path.join(root, file)) && runner.relatedFiles?.includes(file) !== false,
  );
  let newEvents: TraceEvent[] = [];
  if (files.length > 0) {
    // The runner decides whether a new file is a test.
    const selection = files.every((file) => previousUnits.has(file)) ? files : [wholeSuite];
    const narrowedRunner = { ...runner, relatedFiles: files };
    const run = await runUnits(baselineRunner, narrowedRunner, selection, instrumentation.texts);
    const { originalFiles, unknownServerPort } = run.visibility;
    const isUsable =
      run.hasPassed && originalFiles.length === 0 && unknownServerPort === record.visibility.unknownServerPort;
    if (!isUsable || !listUnits(run.trace).isSupersetOf(new Set(files)) || run.trace.has('failure')) return undefined;
    if (run.trace.select('test').some(({ error }) => error)) return undefined;
    if (!(await passesWithoutInstrumentation(baselineRunner, narrowedRunner, run, instrumentation))) return undefined;
    newEvents = run.trace.events;
  }
  const newLines = new Set(newEvents.map((event) => JSON.stringify(event)));
  const isKept = (event: TraceEvent): boolean =>
    event.unit === wholeSuite ? !newLines.has(JSON.stringify(event)) : !staleFiles.includes(event.unit);
  const trace = new Trace([...record.events.filter(isKept), ...newEvents]);
  if (!trace.has('test') || hasCoupledUnit(trace, files, baseDirectory)) return undefined;
  return { ...record, events: trace.events, related: record.related && [...listUnits(trace)].sort() };
}
