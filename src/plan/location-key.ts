import { type EditSpec, listCrossFileEdits, type Mutant } from '../core/plan.js';
import { locateEdit } from './locate.js';
import { toLf } from './outline.js';
import type { SourceReader } from './sources.js';

/** Equal for entries whose `find` resolves to the same range of the same file. Undefined for a stale entry. */
export function getLocationKey(mutant: EditSpec & { file: string }, readSource: SourceReader): string | undefined {
  const source = readSource(mutant.file);
  const edit = 'stale' in source ? source : locateEdit(mutant, source.text);
  return 'stale' in edit ? undefined : `${edit.start}-${edit.end} ${mutant.file}`;
}

/** Equal for entries that make the same edits outside their own file. Undefined if one of those edits is stale. */
export function getCrossFileKey(mutant: Mutant, readSource: SourceReader): string | undefined {
  const edits = listCrossFileEdits(mutant).map((edit) => [getLocationKey(edit, readSource), toLf(edit.replace)]);
  return edits.every(([key]) => key !== undefined) ? JSON.stringify(edits.toSorted()) : undefined;
}

/** Returns a function that finds those of `mutants` that have the same location as `other`. */
export function indexByLocation(mutants: Mutant[], readSource: SourceReader): (other: Mutant) => Mutant[] {
  const index = Map.groupBy(mutants, (mutant) => getLocationKey(mutant, readSource));
  index.delete(undefined);
  const files = new Set(mutants.map((mutant) => mutant.file));
  return (other) => (files.has(other.file) && index.get(getLocationKey(other, readSource))) || [];
}
