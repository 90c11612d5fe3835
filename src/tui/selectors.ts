import type { Mutant } from '../core/plan.js';
import type { MutantResult, Results, Status } from '../core/results.js';
import { type LocatedMutant, locateMutant } from '../plan/locate.js';
import { getOutline } from '../plan/outline.js';
import type { Stale } from '../plan/sources.js';
import { memoizeLast } from './memoize.js';
import type { State } from './state.js';

/** The mutants of one file, or, with `helper`, that helper's call sites in one file. */
export interface MutantGroup {
  file: string;
  helper: string | undefined;
  mutants: Mutant[];
}

export interface MutantList {
  groups: MutantGroup[];
  /** In display order. */
  mutants: Mutant[];
  rows: (MutantGroup | Mutant)[];
}

const minCallSitesPerHelperGroup = 3;
export const resolvedStatuses: readonly Status[] = ['caught', 'skipped'];

const indexVerdicts = memoizeLast(
  (results: Results | undefined) => new Map(results?.mutants.map((verdict) => [verdict.id, verdict])),
);

/** Returns undefined if the replacement was edited after the run. */
export function getVerdict(state: Pick<State, 'results'>, mutant: Mutant): MutantResult | undefined {
  const verdict = indexVerdicts(state.results).get(mutant.id);
  return verdict?.replace === mutant.replace ? verdict : undefined;
}

/** Keeps the items whose text contains every word of `query`, ignoring case. */
export function filterByQuery<Item>(items: Item[], query: string, getText: (item: Item) => string): Item[] {
  const words = query.toLowerCase().match(/\S+/g);
  if (!words) return items;
  return items.filter((item) => {
    const text = getText(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function getSearchText({ file, line, operator, claim, find, replace, id, decision, note, helper }: Mutant): string {
  return [`${file}:${line}`, operator, claim, find, replace, id, decision, note, helper?.name].join('\n');
}

const excludeMutants = memoizeLast((mutants: Mutant[], ids: ReadonlySet<string>) =>
  mutants.filter(({ id }) => !ids.has(id)),
);

/** The mutants that --only does not exclude, regardless of the search query. */
export function getIncludedMutants(state: State): Mutant[] {
  return excludeMutants(state.mutants, state.settings.excludedIds);
}

const filterForTriage = memoizeLast(
  (mutants: Mutant[], results: Results | undefined, showAllVerdicts: boolean, retainedIds: ReadonlySet<string>) =>
    mutants.filter((mutant) => {
      if (mutant.decision !== 'accept') return mutant.decision === 'known-gap';
      const status = getVerdict({ results }, mutant)?.status ?? 'skipped';
      return showAllVerdicts || retainedIds.has(mutant.id) || !resolvedStatuses.includes(status);
    }),
);

const buildMutantList = memoizeLast((allMutants: Mutant[], screenMutants: Mutant[], query: string): MutantList => {
  const callSites = Map.groupBy(allMutants, ({ helper }) => helper?.name);
  const groupsByKey = new Map<string, MutantGroup>();
  for (const mutant of filterByQuery(screenMutants, query, getSearchText)) {
    const { file } = mutant;
    const callSiteCount = callSites.get(mutant.helper?.name)?.length ?? 0;
    const helper = callSiteCount >= minCallSitesPerHelperGroup ? mutant.helper?.name : undefined;
    const key = helper ? `${helper}\0${file}` : file;
    groupsByKey.getOrInsertComputed(key, () => ({ file, helper, mutants: [] })).mutants.push(mutant);
  }
  // Helper groups come first, by name. The sort is stable, so file groups keep the plan's order.
  const groups = [...groupsByKey.values()].sort((a, b) =>
    a.helper && b.helper ? a.helper.localeCompare(b.helper) : Number(!a.helper) - Number(!b.helper),
  );
  return {
    groups,
    mutants: groups.flatMap((group) => group.mutants),
    rows: groups.flatMap((group) => [group, ...group.mutants]),
  };
});

export function getMutantList(state: State): MutantList {
  const includedMutants = getIncludedMutants(state);
  const screenMutants =
    state.screen === 'triage'
      ? filterForTriage(includedMutants, state.results, state.showAllVerdicts, state.retainedIds)
      : includedMutants;
  return buildMutantList(state.mutants, screenMutants, state.query);
}

/** Falls back to the first listed mutant if `selectedId` is not listed. */
export function getSelectedMutant(state: State): Mutant | undefined {
  const { mutants } = getMutantList(state);
  return mutants.find(({ id }) => id === state.selectedId) ?? mutants[0];
}

export function locateInSources({ sources }: State, mutant: Mutant): LocatedMutant | Stale {
  return locateMutant(mutant, (file) => sources.get(file) ?? { stale: 'Its file was not read.' });
}

/** The line number in the current source, or the recorded one if `mutant` is stale. */
export function getLineNumber(state: State, mutant: Mutant): number | undefined {
  const located = locateInSources(state, mutant);
  if ('stale' in located) return mutant.line;
  return getOutline(located.text).sourceLines.getPosition(located.edits[0].start).line;
}

export function formatLocation(state: State, mutant: Mutant): string {
  const line = getLineNumber(state, mutant);
  return line === undefined ? mutant.file : `${mutant.file}:${line}`;
}
