import fs from 'node:fs';
import path from 'node:path';
import { type RunDependencies, testFilePattern, wholeSuite } from '../core/run.js';
import { computeFingerprint } from '../sandbox/fingerprint.js';
import { computeDigest } from './digest.js';
import type { EnvironmentDigest } from './environment-digest.js';
import type { FileInventory } from './file-inventory.js';

/** The current state of everything that a run can depend on. */
export interface ProjectState {
  inventory: FileInventory;
  environment: EnvironmentDigest;
  /** Of the toolchains. Absent if no untraced run may be reused. */
  untracedDigest: string | undefined;
}

export const getSnapshotFile = (unit: string): string =>
  path.join(path.dirname(unit), '__snapshots__', `${path.basename(unit)}.snap`);

/** A name that ends in a slash stands for the listing of that directory. */
function fingerprintExternalFile(name: string): string {
  try {
    return name.endsWith('/') ? fs.readdirSync(name).join('\0') : computeFingerprint(fs.realpathSync(name));
  } catch (error) {
    return String((error as NodeJS.ErrnoException).code);
  }
}

/** Computes, for a run of some units, a digest that changes with anything that the run depends on. */
export class DependencyDigests {
  /** Each is read only by its own unit, unless a trace shows otherwise. */
  readonly #unitFiles: Set<string>;
  readonly #supportDigest: string;
  readonly #externalFingerprints = new Map<string, string>();

  /** `unitDependencies` is from the baseline. `newFiles` may turn out to be units. */
  constructor(
    private readonly state: ProjectState,
    private readonly unitDependencies: ReadonlyMap<string, RunDependencies>,
    newFiles: string[] = [],
  ) {
    this.#unitFiles = new Set(
      [...unitDependencies.keys(), ...newFiles].flatMap((unit) => [unit, getSnapshotFile(unit)]),
    );
    this.#supportDigest = computeDigest([...state.inventory.testFiles].filter(([file]) => !this.#unitFiles.has(file)));
  }

  /** Returns undefined if the run cannot be reused. A run with a mutant adds its `own` dependencies to the baseline's. */
  getDigest(units: readonly string[], own: RunDependencies = {}): string | undefined {
    const { inventory, environment, untracedDigest } = this.state;
    const allUnits = units.includes(wholeSuite) ? [...this.unitDependencies.keys()] : [wholeSuite, ...units];
    const parts = [own, ...allUnits.map((unit) => this.unitDependencies.get(unit) ?? { isExternal: true })];
    const hasFlag = (flag: keyof RunDependencies): boolean => parts.some((part) => part[flag]);
    if (hasFlag('isExternal') || (hasFlag('isUntraced') && !untracedDigest)) return undefined;
    const files = [...new Set(parts.flatMap((part) => part.files ?? []))].sort();
    const ownFiles = units.includes(wholeSuite)
      ? [...inventory.testFiles.keys()]
      : units.flatMap((unit) => [unit, getSnapshotFile(unit)]);
    const projectFiles = files.filter((file) => !path.isAbsolute(file) && !file.endsWith('/'));
    // A test file that is no unit is in the support digest.
    const isOtherFile = (file: string): boolean =>
      !ownFiles.includes(file) && (this.#unitFiles.has(file) || !testFilePattern.test(file));
    const directories = files.filter((file) => !path.isAbsolute(file) && file.endsWith('/'));
    const isListed = (file: string): boolean =>
      directories.some((directory) => directory === './' || file.startsWith(directory));
    const readsAnyFile = hasFlag('isUntraced') || hasFlag('readsAnyFile') || projectFiles.some(isOtherFile);
    const variables = hasFlag('isUntraced') ? undefined : parts.flatMap((part) => part.variables ?? []);
    return computeDigest(
      readsAnyFile
        ? inventory.wholeDigest
        : [inventory.sharedDigest, this.#supportDigest, ownFiles.map((file) => [file, inventory.testFiles.get(file)])],
      directories.length > 0 && [...inventory.testFiles.keys(), ...inventory.optionalFiles].filter(isListed),
      files
        .filter((file) => path.isAbsolute(file))
        .map((file) => this.#externalFingerprints.getOrInsertComputed(file, fingerprintExternalFile)),
      environment.getDigest(variables, hasFlag('listsVariables')),
      hasFlag('isUntraced') && untracedDigest,
    );
  }
}
