import { listCrossFileEdits, type Mutant } from '../core/plan.js';
import { computeDigest } from './digest.js';
import { toLf } from './outline.js';

function computeChecksum(mutant: Mutant): string {
  return computeDigest(
    6,
    [mutant, ...(mutant.edits ?? [])].map((editSpec) => [toLf(editSpec.find), toLf(editSpec.replace)]),
    ...listCrossFileEdits(mutant).map(({ file }) => file),
  );
}

/** Appends a checksum of the edits to `anchor`, so that a manual change is detected even if `edited` is not set. */
export function appendChecksum(mutant: Mutant): Mutant {
  return { ...mutant, anchor: `${mutant.anchor}-${computeChecksum(mutant)}` };
}

/** False for an entry that someone wrote or edited. */
export function isUnedited(mutant: Mutant): boolean {
  return !mutant.edited && mutant.anchor?.endsWith(`-${computeChecksum(mutant)}`) === true;
}

/** True if the edits of `entry` were originally those of `proposed`. */
export function hasMatchingChecksum(entry: Mutant, proposed: Mutant): boolean {
  return entry.anchor?.endsWith(`-${computeChecksum(proposed)}`) === true;
}
