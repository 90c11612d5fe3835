import { isInside } from '../core/paths.js';
import { wholeSuite } from '../core/run.js';
import type { Trace } from './trace.js';

/** Which units use something outside their sandbox, according to the baseline. */
export class SharedResources {
  /** Units that write a file outside the sandbox, bind a fixed address, or connect to a server that the run did not start. */
  readonly externalUnits: Set<string>;
  /** Units that run code which cannot be traced, and so may do the same. */
  readonly untracedUnits: Set<string>;
  /** Units that may pass state to each other through a server or a native database. */
  readonly statefulUnits: Set<string>;
  /** One of the external resources, for a message. */
  readonly example: string | undefined;

  constructor(trace: Trace, baseDirectory: string) {
    const listeners = Map.groupBy(trace.select('listen'), ({ address }) => address);
    const connections = trace.select('connect');
    const externalUses = [
      ...trace.select('write').map(({ unit, path }) => ({ unit, resource: path })),
      ...[...trace.select('bind'), ...connections.filter(({ address }) => !listeners.has(address))].map(
        ({ unit, address }) => ({
          unit,
          resource: /^\d+$/.test(address) ? `port ${address}` : address,
        }),
      ),
    ].filter(({ resource }) => !isInside(baseDirectory, resource));
    const addonUnits = trace.select('native-addon').map(({ unit }) => unit);
    const clientUnits = connections
      .filter(({ unit, address }) => !listeners.get(address)?.some((listener) => listener.unit === unit))
      .map(({ unit }) => unit);
    this.externalUnits = new Set(externalUses.map(({ unit }) => unit));
    this.untracedUnits = new Set([
      ...addonUnits,
      ...trace.select('spawn').flatMap(({ unit, isNode }) => (isNode ? [] : unit)),
    ]);
    this.statefulUnits = new Set([...addonUnits, ...clientUnits].filter((unit) => unit !== wholeSuite));
    this.example = externalUses[0]?.resource;
  }
}

/** Every run includes what happens outside test files, and a run of the whole suite includes every unit. */
export function includesAnyUnit(targetUnits: readonly string[], units: ReadonlySet<string>): boolean {
  return (
    units.size > 0 && (units.has(wholeSuite) || targetUnits.some((unit) => unit === wholeSuite || units.has(unit)))
  );
}
