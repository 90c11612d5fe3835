import type { MutationSite } from '../core/instrumentation.js';
import { getPatchKey } from '../core/patch.js';
import { maxNamedTestCount } from '../core/results.js';
import { getTargetKey, type TestTarget, wholeSuite } from '../core/run.js';
import type { TestSelection } from '../verdict/test-selection.js';
import type { PreparedSuite, SuiteAnalysis } from './prepared-suite.js';
import { prioritizeTests } from './prioritize-tests.js';
import type { RunnableMutant } from './suite.js';

type NumberedSite = MutationSite & { id: number };
type TargetSelection = Omit<TestSelection, 'checks'>;

const unionAll = (sets: Iterable<string>[]): Set<string> => new Set(sets.flatMap((set) => [...set]));
const createUnitsTarget = (units: Iterable<string>): TestTarget => {
  const sorted = [...units].sort();
  return { kind: 'units', units: sorted.includes(wholeSuite) ? [wholeSuite] : sorted };
};
const hasSwitch = ({ kind }: MutationSite): boolean => kind === 'value' || kind === 'effect';

function explainSurvival(
  site: NumberedSite,
  loadingUnits: ReadonlyMap<string, unknown>,
  { coverage }: SuiteAnalysis,
): Pick<TestSelection, 'reason' | 'defaultReason' | 'reachedBy'> {
  const reaches = coverage.getReaches(site.id);
  if (hasSwitch(site) ? reaches.length === 0 : loadingUnits.size === 0) return { reason: 'not-reached' };
  const names = hasSwitch(site)
    ? coverage.listReachingTests(site.id)
    : [...loadingUnits.keys()].filter((unit) => unit !== wholeSuite);
  const reachedBy = names.length > 0 ? names.slice(0, maxNamedTestCount) : undefined;
  if (site.kind === 'fixed') return { reachedBy };
  if (site.kind === 'constant' || reaches.some(({ infection }) => infection === 'different'))
    return { reason: 'unnoticed', reachedBy };
  if (reaches.every(({ infection }) => infection === 'same')) return { reason: 'no-effect', reachedBy };
  return { defaultReason: site.kind === 'effect' ? 'unnoticed' : undefined, reachedBy };
}

/** A unit is left out only on evidence that the mutant cannot affect it. */
function selectUnits(mutant: RunnableMutant, suite: PreparedSuite, analysis: SuiteAnalysis): TargetSelection {
  const { coverage, dependencies, usesCheckpoints } = analysis;
  const files = [...mutant.patch.keys()];
  const site = analysis.sites.get(getPatchKey(mutant.patch));
  const loadingUnits = coverage.getLoadingUnits(files);
  // These can see the edit without running it, so only the real edit in a new process will do.
  const opaqueUnits = unionAll([
    ...files.flatMap((file) => [coverage.getReadingUnits(file), coverage.getSpawningUnits(file)]),
    dependencies.generatedFileReaders,
    !site || coverage.isTypeChecked ? coverage.units : [],
  ]);
  const usesSwitch = site && hasSwitch(site) && !site.actsOnLoad;
  const infectedUnits = usesSwitch ? coverage.getInfectedUnits(site.id) : loadingUnits;
  // Outside test files, the mutant can change what every test file starts from. A mere reader there feeds only the result.
  const isGloballyOpaque = opaqueUnits.has(wholeSuite) && !coverage.unitSeconds.has(wholeSuite);
  const isGloballyInfected = infectedUnits.has(wholeSuite) && !coverage.unitSeconds.has(wholeSuite);
  if (isGloballyOpaque) opaqueUnits.delete(wholeSuite);
  const affectedUnits = isGloballyInfected ? new Set([wholeSuite]) : unionAll([infectedUnits.keys(), opaqueUnits]);

  const createTarget = (unit: string): TestTarget => {
    const group = dependencies.getGroup(unit);
    const checkpoint = infectedUnits.get(unit);
    const isForkable = coverage.isForkable(unit);
    if (!usesCheckpoints || !isForkable || checkpoint === undefined || opaqueUnits.has(unit) || group.length > 1) {
      return createUnitsTarget(group);
    }
    const isUntraced = suite.resources.untracedUnits.has(unit) || undefined;
    return { kind: 'checkpoint', unit, checkpoint, activation: usesSwitch ? 'switch' : 'edit', isUntraced };
  };
  const targets = new Map(
    affectedUnits
      .values()
      .map(createTarget)
      .map((target) => [getTargetKey(target), target]),
  );

  const { statefulUnits } = suite.resources;
  const finalUnits = unionAll(
    [
      isGloballyOpaque ? [wholeSuite] : [],
      coverage.hasGlobalHooks ? affectedUnits : [],
      statefulUnits.size > 1 && !statefulUnits.isDisjointFrom(affectedUnits) ? statefulUnits : [],
    ].map((units) => [...units].flatMap((unit) => dependencies.getGroup(unit))),
  );
  // A child process may be reading the user's copy of the file.
  const canBeSeen = opaqueUnits.size > 0 || isGloballyOpaque || coverage.hasSpawningUnits;
  return {
    targets: prioritizeTests([...targets.values()], mutant, suite),
    finalTargets: finalUnits.size > 0 ? [createUnitsTarget(finalUnits)] : [],
    visibility: loadingUnits.size > 0 ? 'loaded' : canBeSeen ? 'unknown' : 'unloaded',
    ...(site && explainSurvival(site, loadingUnits, analysis)),
  };
}

const describeServer = (port: number): string =>
  `The tests connect to a server on port ${port} that was running before them, and that does not have the mutant. ` +
  'Stop that server and let the test command start its own.';

/** `findPathMention` returns a project file that holds the project's absolute path. */
export function selectTests(
  mutant: RunnableMutant,
  suite: PreparedSuite,
  findPathMention: () => string | undefined,
): TestSelection {
  const { originalFiles, projectServerPort, unknownServerPort } = suite.visibility;
  const selection: TargetSelection = suite.analysis
    ? selectUnits(mutant, suite, suite.analysis)
    : { targets: [{ kind: 'command' }], finalTargets: [], visibility: 'unknown' };
  const describeMention = (file?: string): string | undefined =>
    file &&
    `No test loads the sandbox's copy of this file, and ${file} holds the project's absolute path, so the tests may be loading your original. Run with --in-place.`;
  return {
    ...selection,
    checks: suite.checks,
    error: originalFiles.some((file) => mutant.patch.has(file))
      ? 'The tests load the original. Run with --in-place.'
      : undefined,
    errorIfPassed: projectServerPort ? describeServer(projectServerPort) : undefined,
    errorIfUnloaded: unknownServerPort
      ? describeServer(unknownServerPort)
      : describeMention(selection.visibility === 'unknown' ? findPathMention() : undefined),
  };
}
