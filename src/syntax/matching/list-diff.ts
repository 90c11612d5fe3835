/** A range of a list that differs, between two items that kept their order. */
export interface ListDifference<T> {
  /** The old items, which were removed or moved elsewhere. */
  olds: T[];
  /** The new items, which were added or moved here. */
  news: T[];
  /** The adjacent items in the new list. */
  previous: T | undefined;
  next: T | undefined;
}

type IndexPair = { oldIndex: number; newIndex: number; predecessor: IndexPair | undefined };

/** Patience sorting: finds the longest sequence of matched items that has the same order in both lists. */
function findLongestCommonSubsequence<T>(
  olds: readonly T[],
  news: readonly T[],
  getMatch: (node: T) => T | undefined,
): IndexPair[] {
  const oldIndexes = new Map<T | undefined, number>(olds.map((oldNode, index) => [oldNode, index]));
  const tails: IndexPair[] = [];
  for (const [newIndex, newNode] of news.entries()) {
    const oldIndex = oldIndexes.get(getMatch(newNode));
    if (oldIndex === undefined) continue;
    let low = 0;
    for (let high = tails.length; low < high;) {
      const middle = (low + high) >> 1;
      if ((tails[middle] as IndexPair).oldIndex < oldIndex) low = middle + 1;
      else high = middle;
    }
    tails[low] = { oldIndex, newIndex, predecessor: tails[low - 1] };
  }
  const chain: IndexPair[] = [];
  for (let pair = tails.at(-1); pair; pair = pair.predecessor) chain.push(pair);
  return chain.reverse();
}

export function diffLists<T>(
  olds: readonly T[],
  news: readonly T[],
  getMatch: (node: T) => T | undefined,
): ListDifference<T>[] {
  const differences: ListDifference<T>[] = [];
  let oldStart = 0;
  let newStart = 0;
  const end = { oldIndex: olds.length, newIndex: news.length };
  for (const { oldIndex, newIndex } of [...findLongestCommonSubsequence(olds, news, getMatch), end]) {
    if (oldIndex > oldStart || newIndex > newStart) {
      differences.push({
        olds: olds.slice(oldStart, oldIndex),
        news: news.slice(newStart, newIndex),
        previous: news[newStart - 1],
        next: news[newIndex],
      });
    }
    oldStart = oldIndex + 1;
    newStart = newIndex + 1;
  }
  return differences;
}
