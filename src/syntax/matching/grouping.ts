/** Returns the old and new items of each key that both sides have. Items whose key is undefined are omitted. */
export function groupBySharedKey<T, K>(oldItems: T[], newItems: T[], getKey: (item: T) => K | undefined): [T[], T[]][] {
  if (oldItems.length === 0 || newItems.length === 0) return [];
  const oldGroups = Map.groupBy(oldItems, getKey);
  const groups: [T[], T[]][] = [];
  for (const [key, newGroup] of Map.groupBy(newItems, getKey)) {
    const oldGroup = key === undefined ? undefined : oldGroups.get(key);
    if (oldGroup) groups.push([oldGroup, newGroup]);
  }
  return groups;
}

export function zip<T>(oldItems: readonly T[], newItems: readonly T[]): [T, T][] {
  return oldItems.slice(0, newItems.length).map((oldItem, index) => [oldItem, newItems[index] as T]);
}
