import fs from 'node:fs';
import path from 'node:path';
import { listAncestors } from '../core/paths.js';
import { wholeSuite } from '../core/run.js';
import type { Trace } from './trace.js';

/** How the hooks report the random suffix of a temporary directory. */
const randomSuffix = 'XXXXXX';

function indexUnitsByPath(events: { unit: string; path: string }[]): Map<string, Set<string>> {
  const index = new Map<string, Set<string>>();
  for (const event of events) if (event.unit !== wholeSuite) index.getOrInsert(event.path, new Set()).add(event.unit);
  return index;
}

/** Which test files can observe each other through the disk, according to the baseline. */
export class DiskDependencies {
  /** Units that read a file which a global set-up or an untraced process made, perhaps from a mutated file. */
  readonly generatedFileReaders = new Set<string>();
  readonly #groups = new Map<string, Set<string>>();
  /** By path, the units that access it or something below it. */
  readonly #accessorsBelow = new Map<string, Set<string>>();
  readonly #readers: Map<string, Set<string>>;
  readonly #listers: Map<string, Set<string>>;

  /** The sandbox in `baseDirectory` must have been restored. */
  constructor(
    trace: Trace,
    private readonly baseDirectory: string,
  ) {
    const writes = trace.select('write').filter((write) => !write.path.endsWith(randomSuffix));
    this.#readers = indexUnitsByPath(trace.select('read'));
    this.#listers = indexUnitsByPath(trace.select('directory-read'));
    for (const [file, units] of indexUnitsByPath([...trace.select('read', 'directory-read'), ...writes])) {
      for (const ancestor of listAncestors(file)) {
        const accessors = this.#accessorsBelow.getOrInsert(ancestor, new Set());
        for (const unit of units) accessors.add(unit);
      }
    }
    const writers = indexUnitsByPath(writes);
    for (const [file, units] of writers) this.#mergeGroups([...units, ...this.#findObservers(file)]);

    const temporaryDirectories = trace.select('write').filter((write) => write.path.endsWith(randomSuffix));
    const untracedWriters = trace.select('spawn', 'native-addon').map(({ unit }) => unit);
    for (const { unit, path: file } of trace.select('generated-read')) {
      const hasTracedWriter =
        listAncestors(file).some((ancestor) => writers.has(ancestor)) ||
        temporaryDirectories.some(
          (write) => write.unit === unit && file.startsWith(write.path.slice(0, -randomSuffix.length)),
        );
      if (hasTracedWriter) continue;
      this.generatedFileReaders.add(unit);
      this.#mergeGroups([unit, ...untracedWriters.filter((writer) => writer !== wholeSuite)]);
    }
  }

  /** Returns the units that must run together with `unit`, itself included, in a stable order. */
  getGroup(unit: string): string[] {
    return [...(this.#groups.get(unit) ?? [unit])].sort();
  }

  /** Returns true if a run of `units`, in the sandbox in `baseDirectory`, wrote where another unit would see it. */
  affectsOtherUnits(trace: Trace, units: readonly string[], baseDirectory: string): boolean {
    return trace.select('write').some(({ path: file }) => {
      const baselinePath = file.startsWith(baseDirectory)
        ? this.baseDirectory + file.slice(baseDirectory.length)
        : file;
      return !file.endsWith(randomSuffix) && this.#findObservers(baselinePath).some((unit) => !units.includes(unit));
    });
  }

  #findObservers(file: string): string[] {
    // A write can also create the missing directories above its file.
    const createdPaths = listAncestors(file).filter((ancestor) => ancestor === file || !fs.existsSync(ancestor));
    const observerSets = createdPaths.flatMap((created) => [
      this.#readers.get(created),
      this.#listers.get(path.dirname(created)),
    ]);
    return [this.#accessorsBelow.get(file), ...observerSets].flatMap((units) => [...(units ?? [])]);
  }

  #mergeGroups(units: string[]): void {
    const merged = new Set(units.flatMap((unit) => [...(this.#groups.get(unit) ?? [unit])]));
    for (const unit of merged) this.#groups.set(unit, merged);
  }
}
