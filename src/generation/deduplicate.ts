import type { Candidate, DropReason } from '../syntax/mutant.js';
import { SpanSet } from './span-set.js';

const tooFewSites: DropReason = { name: 'too-few-sites', reason: 'Too few sites in the diff lead to this mutant.' };
const duplicate: DropReason = { name: 'duplicate', reason: 'Another mutant has the same effect.' };
const superseded: DropReason = { name: 'superseded', reason: 'A more specific mutant tests the same code.' };

type DropListener = (candidate: Candidate, cause: DropReason) => void;

/** Ordinary candidates come first, then fallbacks from the narrowest scope to the widest, then supplementary ones. */
function getPrecedence({ fallbackScope, isSupplementary }: Candidate): number {
  if (isSupplementary) return Number.MAX_SAFE_INTEGER;
  return fallbackScope ? 1 + fallbackScope.end - fallbackScope.start : 0;
}

/** In order of precedence and rank, keeps each candidate unless a kept one shares a key or lies in its scope. */
function deduplicateFile(candidates: Candidate[], onDrop?: DropListener): Candidate[] {
  const occurrences = Map.groupBy(candidates, ({ keys }) => keys[0]);
  const kept: Candidate[] = [];
  const keptByKey = new Map<string, Candidate>();
  const keptSpans = new SpanSet([]);
  // The fallbacks of one operator for one scope do not supersede each other.
  const ownScopes = new Set<string>();
  for (const candidate of candidates.toSorted((a, b) => getPrecedence(a) - getPrecedence(b) || b.rank - a.rank)) {
    const { keys, fallbackScope, minOccurrences = 1, helper } = candidate;
    const original = keys.map((key) => keptByKey.get(key)).find(Boolean);
    const scopeKey = fallbackScope && `${candidate.operator} ${fallbackScope.start} ${fallbackScope.end}`;
    if ((occurrences.get(keys[0])?.length ?? 0) < minOccurrences) {
      onDrop?.(candidate, tooFewSites);
    } else if (original) {
      original.helper ??= helper;
      onDrop?.(candidate, duplicate);
    } else if (scopeKey && !ownScopes.has(scopeKey) && keptSpans.hasSpanWithin(fallbackScope)) {
      onDrop?.(candidate, superseded);
    } else {
      if (scopeKey) ownScopes.add(scopeKey);
      for (const key of keys) keptByKey.set(key, candidate);
      keptSpans.add(candidate.span);
      kept.push(candidate);
    }
  }
  return kept.sort(
    (a, b) =>
      a.edits[0].start - b.edits[0].start || a.span.start - b.span.start || b.span.end - a.span.end || b.rank - a.rank,
  );
}

/** Returns the candidates that stay, in file and offset order. */
export function deduplicateCandidates(candidates: Candidate[], onDrop?: DropListener): Candidate[] {
  return [...Map.groupBy(candidates, ({ file }) => file)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, fileCandidates]) => deduplicateFile(fileCandidates, onDrop));
}
