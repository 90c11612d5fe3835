/** The groups of `Map.groupBy`, in the order of their first items and typed as non-empty. */
export function listGroups<T>(items: Iterable<T>, getKey: (item: T) => unknown): [T, ...T[]][] {
  return [...Map.groupBy(items, getKey).values()] as [T, ...T[]][];
}
