import type { Mutant, Plan } from '../core/plan.js';
import { hasMatchingChecksum, isUnedited } from './checksum.js';
import { indexByLocation } from './location-key.js';
import { toLf } from './outline.js';
import type { SourceReader } from './sources.js';

/**
 * Merges `previousPlan` into `proposedPlan`. An entry that a user wrote, edited, annotated or decided on is kept even
 * if it is no longer proposed. Only unedited proposals are added and removed.
 */
export function mergePlans(previousPlan: Plan, proposedPlan: Plan, readSource: SourceReader): Plan {
  const byId = new Map(previousPlan.mutants.map((entry) => [entry.id, entry]));
  const proposedIds = new Set(proposedPlan.mutants.map((proposal) => proposal.id));
  // An id changes when its line does, but the anchor still resolves, so match the rest by location.
  const unmatched = new Set(previousPlan.mutants.filter((entry) => !proposedIds.has(entry.id)));
  const findAtLocation = indexByLocation([...unmatched], readSource);

  const merged = proposedPlan.mutants.map((proposal) => {
    const entry =
      byId.get(proposal.id) ??
      findAtLocation(proposal).find((other) => unmatched.has(other) && isSameMutation(other, proposal));
    if (!entry) return proposal;
    unmatched.delete(entry);
    return updateEntry(entry, proposal);
  });
  return { ...previousPlan, mutants: [...merged, ...[...unmatched].filter(hasUserChanges)] };
}

function isSameMutation(entry: Mutant, proposal: Mutant): boolean {
  return (
    entry.operator === proposal.operator && (entry.replace === proposal.replace || hasMatchingChecksum(entry, proposal))
  );
}

function hasUserChanges(entry: Mutant): boolean {
  return entry.decision !== 'accept' || entry.note !== undefined || !isUnedited(entry);
}

function updateEntry(entry: Mutant, proposal: Mutant): Mutant {
  if (toLf(entry.find) !== proposal.find) return entry;
  const { decision, note } = entry.decision === 'accept' && entry.note === undefined ? proposal : entry;
  const userFields = { id: entry.id, decision, note, claim: entry.claim ?? proposal.claim };
  if (isUnedited(entry)) return { ...proposal, ...userFields };
  return { ...entry, ...userFields, line: proposal.line, anchor: proposal.anchor, edited: true };
}
