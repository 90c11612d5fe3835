import { hash } from 'node:crypto';

export function computeDigest(length: number, ...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, length);
}

/** Returns an id derived from `parts` that is not in `usedIds`, and adds it to that set. */
export function allocateId(usedIds: Set<string>, ...parts: unknown[]): string {
  let id = computeDigest(8, ...parts);
  while (usedIds.has(id)) id = computeDigest(8, id, usedIds.size);
  usedIds.add(id);
  return id;
}
