import { type ContextHashes, hashLength, type Occurrence, type OccurrenceIndex } from './occurrences.js';

/** Identifies an occurrence by its context at planning time. Duplicates share its `owner`, `block` and `line`. */
export interface Anchor extends ContextHashes {
  /** Its 1-based position among its duplicates, and their count, including itself. */
  ordinal: number;
  duplicateCount: number;
  /**
   * `only`: the only occurrence in its `owner`. `repeated`: a duplicate had the same `around`. Otherwise `distinct`.
   */
  kind: 'only' | 'distinct' | 'repeated';
}

const hashNames = ['owner', 'block', 'line', 'before', 'after', 'around'] as const;
const kinds = { o: 'only', d: 'distinct', r: 'repeated' } as const;
const anchorPattern = new RegExp(`^([0-9a-f]{${hashNames.length * hashLength}})-(\\d+)([odr])(\\d+)(?:-|$)`);

export function createAnchor(occurrences: OccurrenceIndex, offset: number): Anchor {
  const occurrence = occurrences.getAt(offset);
  const duplicates = occurrences.listDuplicates(occurrence);
  const isRepeated = duplicates.some((duplicate) => duplicate !== occurrence && duplicate.around === occurrence.around);
  const kind = isRepeated ? 'repeated' : occurrences.listInOwner(occurrence).length > 1 ? 'distinct' : 'only';
  const { owner, block, line, before, after, around } = occurrence;
  return {
    owner,
    block,
    line,
    before,
    after,
    around,
    ordinal: duplicates.indexOf(occurrence) + 1,
    duplicateCount: duplicates.length,
    kind,
  };
}

export function formatAnchor(anchor: Anchor): string {
  return `${hashNames.map((name) => anchor[name]).join('')}-${anchor.ordinal}${anchor.kind[0]}${anchor.duplicateCount}`;
}

export function parseAnchor(text: string): Anchor | undefined {
  const [, joined, ordinal, kind, duplicateCount] = anchorPattern.exec(text) ?? [];
  if (!joined) return undefined;
  const parts = hashNames.map((name, index) => [name, joined.slice(index * hashLength, (index + 1) * hashLength)]);
  const context = Object.fromEntries(parts) as ContextHashes;
  return {
    ...context,
    ordinal: Number(ordinal),
    duplicateCount: Number(duplicateCount),
    kind: kinds[kind as keyof typeof kinds],
  };
}

/** Returns the fewest fields that identify the occurrence, so that its id is stable under most nearby edits. */
export function getAnchorIdentity(anchor: Anchor): unknown[] {
  const identity = [anchor.block, anchor.line];
  if (anchor.duplicateCount === 1) return identity;
  return anchor.kind === 'repeated'
    ? [...identity, anchor.ordinal, anchor.duplicateCount]
    : [...identity, anchor.around];
}

/** Returns the occurrence that `anchor` was created for, or undefined if it is missing or ambiguous. */
export function resolveAnchor(anchor: Anchor, occurrences: OccurrenceIndex): Occurrence | undefined {
  const duplicates = occurrences.listDuplicates(anchor);
  if (duplicates.length === 0) return resolveAfterContextEdit(anchor, occurrences);
  if (anchor.duplicateCount === 1 && duplicates.length === 1) return duplicates[0];

  const sameContext = duplicates.filter((occurrence) => occurrence.around === anchor.around);
  const sameOrdinal = duplicates.length === anchor.duplicateCount ? duplicates[anchor.ordinal - 1] : undefined;
  if (anchor.kind === 'repeated')
    return sameContext.length > 1 ? sameContext.find((other) => other === sameOrdinal) : undefined;
  // After one of several nearby duplicates is deleted, another can have the context of the deleted one.
  if (duplicates.length < anchor.duplicateCount && sameContext.some((occurrence) => occurrence.hasNearbyDuplicate))
    return undefined;
  if (sameContext.length > 0) return getOnlyOccurrence(sameContext);

  const countMatchingNeighbours = (occurrence: Occurrence): number =>
    Number(occurrence.before === anchor.before) + Number(occurrence.after === anchor.after);
  const bestMatch =
    getOnlyOccurrence(duplicates.filter((occurrence) => countMatchingNeighbours(occurrence) === 2)) ??
    getOnlyOccurrence(duplicates.filter(countMatchingNeighbours));
  // A duplicate may always have had the same neighbours, so the ordinal must match too.
  return anchor.duplicateCount === 1 || bestMatch === sameOrdinal ? bestMatch : undefined;
}

/** Handles a changed line or enclosing condition. That is safe only for the only occurrence in its `owner`. */
function resolveAfterContextEdit(anchor: Anchor, occurrences: OccurrenceIndex): Occurrence | undefined {
  const occurrence = anchor.kind === 'only' ? getOnlyOccurrence(occurrences.listInOwner(anchor)) : undefined;
  const hasSameNeighbours = occurrence?.before === anchor.before && occurrence.after === anchor.after;
  return occurrence?.line === anchor.line || hasSameNeighbours ? occurrence : undefined;
}

function getOnlyOccurrence(occurrences: Occurrence[]): Occurrence | undefined {
  return occurrences.length === 1 ? occurrences[0] : undefined;
}
