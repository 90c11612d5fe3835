import path from 'node:path';
import { isInside } from '../core/paths.js';
import type { RunDependencies } from '../core/run.js';
import type { TraceEvent } from '../runners/hooks/protocol.js';
import type { Trace } from './trace.js';

/** Summarises `events`, which are all or some of those of `trace`, from a run in the sandbox in `baseDirectory`. */
export function collectDependencies(
  trace: Trace,
  baseDirectory: string,
  events: TraceEvent[] = trace.events,
): RunDependencies {
  const ownAddresses = new Set(trace.select('listen').map(({ address }) => address));
  const isExternalPath = (file: string): boolean => path.isAbsolute(file) && !isInside(baseDirectory, file);
  const dependencies: RunDependencies = {};
  const [variables, files] = [new Set<string>(), new Set<string>()];
  for (const event of events) {
    if (event.type === 'spawn' || event.type === 'native-addon') dependencies.isUntraced = true;
    // A type checker or a reporter can give a result that depends on every test file.
    if (event.type === 'type-check' || event.type === 'global-hooks') dependencies.readsAnyFile = true;
    if (event.type === 'write' && isExternalPath(event.path)) dependencies.isExternal = true;
    if (event.type === 'connect' && !ownAddresses.has(event.address)) dependencies.isExternal = true;
    if (event.type !== 'dependency') continue;
    const { kind, name = '' } = event;
    if (kind === 'variable-listing') dependencies.listsVariables = true;
    else if (kind === 'variable') variables.add(name);
    else if (!path.isAbsolute(name) || isExternalPath(name)) files.add(name);
  }
  return { ...dependencies, variables: [...variables], files: [...files] };
}
