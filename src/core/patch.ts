import { hash } from 'node:crypto';
import { applyEdits, type TextEdit } from './text.js';

/** A mutant's edits by path from the git root. The entry's own file is the first key, and its main edit is first. */
export type Patch = ReadonlyMap<string, readonly TextEdit[]>;

const patchKeys = new WeakMap<Patch, string>();

/** Equal for patches with the same edits. */
export function getPatchKey(patch: Patch): string {
  return patchKeys.getOrInsertComputed(patch, () => {
    const edits = [...patch].map(([file, fileEdits]) => [
      file,
      fileEdits.map(({ start, end, text }) => [start, end, text]),
    ]);
    return hash('sha256', JSON.stringify(edits)).slice(0, 32);
  });
}

/** Returns the mutated text of each file in `patch`. Throws if `sources` lacks one of those files. */
export function applyPatch(patch: Patch, sources: ReadonlyMap<string, string>): Map<string, string> {
  return new Map(
    patch.entries().map(([file, edits]) => {
      const text = sources.get(file);
      if (text === undefined) throw new Error(`sources has no text for the patched file ${file}`);
      return [file, applyEdits(text, edits)];
    }),
  );
}
