import { computeDigest } from './digest.js';
import type { Outline } from './outline.js';

/** Short hashes of the context of a code fragment. None depends on line numbers, indentation or comment lines. */
export interface ContextHashes {
  /** The enclosing declarations. */
  owner: string;
  /** The enclosing declarations and control flow. */
  block: string;
  /** The rest of its own line. */
  line: string;
  before: string;
  after: string;
  /** `contextLineCount` lines on each side. */
  around: string;
}

export interface Occurrence extends ContextHashes {
  offset: number;
  /** One of the context lines contains the same code. */
  hasNearbyDuplicate: boolean;
}

export const hashLength = 6;
const contextLineCount = 4;

// The occurrences in a file share most of their context, so the hashes are cached.
const hashCache = new Map<string | undefined, string>();
const maxCachedHashes = 2000;

function hashContext(part: string | undefined | (string | string[])[]): string {
  if (hashCache.size >= maxCachedHashes) hashCache.clear();
  return hashCache.getOrInsertComputed(JSON.stringify(part), () => computeDigest(hashLength, part));
}

/** Every occurrence of `find` in a file. */
export class OccurrenceIndex {
  readonly #byOffset = new Map<number, Occurrence>();
  readonly #groups = new Map<string, Occurrence[]>();

  constructor(outline: Outline, find: string) {
    const firstLine = find.trim().replace(/\s*\n.*/s, '');
    for (const offset of outline.findOffsets(find)) {
      const end = offset + find.length;
      const { owner, block } = outline.getBlockHeaders(offset);
      const [before, after] = outline.getContextLines(offset, end, contextLineCount);
      const occurrence: Occurrence = {
        offset,
        hasNearbyDuplicate: [...before, ...after].some((line) => line.includes(firstLine)),
        owner: hashContext(owner),
        block: hashContext(block),
        line: hashContext(outline.getRestOfLine(offset, end)),
        before: hashContext(before.at(-1)),
        after: hashContext(after[0]),
        around: hashContext([before, after]),
      };
      this.#byOffset.set(offset, occurrence);
      for (const key of [occurrence.owner, getDuplicateKey(occurrence)])
        this.#groups.getOrInsert(key, []).push(occurrence);
    }
  }

  get count(): number {
    return this.#byOffset.size;
  }

  getAt(offset: number): Occurrence {
    const occurrence = this.#byOffset.get(offset);
    if (!occurrence) throw new Error(`No occurrence starts at offset ${offset}`);
    return occurrence;
  }

  listInOwner(context: ContextHashes): Occurrence[] {
    return this.#groups.get(context.owner) ?? [];
  }

  /** Returns the occurrences with the same `owner`, `block` and `line`, in file order. */
  listDuplicates(context: ContextHashes): Occurrence[] {
    return this.#groups.get(getDuplicateKey(context)) ?? [];
  }
}

function getDuplicateKey({ owner, block, line }: ContextHashes): string {
  return owner + block + line;
}

const indexCache = new WeakMap<Outline, Map<string, OccurrenceIndex>>();

export function getOccurrences(outline: Outline, find: string): OccurrenceIndex {
  const byCode = indexCache.getOrInsertComputed(outline, () => new Map());
  return byCode.getOrInsertComputed(find, () => new OccurrenceIndex(outline, find));
}
