import { hash } from 'node:crypto';
import path from 'node:path';
import { getTargetKey, type TestTarget } from '../core/run.js';
import { getExpectedSeconds, getTargetUnits, type PreparedSuite } from './prepared-suite.js';
import type { RunnableMutant } from './suite.js';

const getStem = (file: string): string => path.basename(file).replace(/\..*/, '');

/**
 * Orders `targets` so that a catch comes early: the last catcher, a test file named after the mutated file, the quickest.
 * The order never decides a verdict. MUTANT_SHUFFLE_SEED makes it random, to test that.
 */
export function prioritizeTests(targets: TestTarget[], mutant: RunnableMutant, suite: PreparedSuite): TestTarget[] {
  const seed = process.env.MUTANT_SHUFFLE_SEED;
  const stems = [...mutant.patch.keys()].map(getStem);
  const lastCatchingUnit = suite.cache?.findLastCatchingUnit(mutant);
  const computeCost = (target: TestTarget): number => {
    if (seed) return hash('sha1', `${seed} ${mutant.id} ${getTargetKey(target)}`, 'buffer').readUInt32LE();
    if (getTargetUnits(target).some((unit) => unit === lastCatchingUnit)) return 0;
    const isNamesake = getTargetUnits(target).some((unit) =>
      stems.some((stem) => path.basename(unit).startsWith(stem)),
    );
    return getExpectedSeconds(suite, target) * (isNamesake ? 0.01 : 1);
  };
  return targets
    .map((target) => ({ target, cost: computeCost(target) }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ target }) => target);
}
