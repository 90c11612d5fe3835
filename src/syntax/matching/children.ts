import { type SyntaxNode, walkTree } from '../syntax-node.js';
import { groupBySharedKey, zip } from './grouping.js';
import { diffLists, type ListDifference } from './list-diff.js';
import type { NodeMapping } from './node-mapping.js';
import { computeSimilarity } from './similarity.js';

/**
 * Minimum similarity for a match: as the only node of its kind, among siblings, next to moved code, or at another
 * depth.
 */
const thresholds = { onlyChild: 0.3, sibling: 0.55, adjacentToMove: 0.7, nested: 0.9 };
// Long lists are compared only near the diagonal, which keeps the cost linear.
const bandWidth = 25;
const maxWrapperDepth = 6;

/** Matches the remaining children of matched nodes, by role, head and order. */
export class ChildMatcher<T extends SyntaxNode<T>> {
  readonly #mapping: NodeMapping<T>;
  readonly #visited = new Set<T>();

  constructor(mapping: NodeMapping<T>) {
    this.#mapping = mapping;
  }

  matchDescendants(root: T): void {
    walkTree(root, (node) => {
      const oldNode = this.#mapping.getMatch(node);
      if (oldNode) this.#matchChildren(oldNode, node);
      return !this.#mapping.isIdenticalSubtree(node);
    });
  }

  /** Matches small statements that moved into a new function together with an anchor. */
  matchSiblingsOfAnchors(anchors: T[]): void {
    const { isUnmatched, getMatch } = this.#mapping;
    const seen = new Set<T>();
    for (const anchor of anchors) {
      const [from, to] = [getMatch(anchor)?.parent, anchor.parent];
      if (!from || to?.category !== 'block' || !to.parent || !isUnmatched(to.parent) || seen.has(to)) continue;
      seen.add(to);
      if (to.parent.category !== 'function' && !(from.parent?.category === 'function' && isUnmatched(from.parent)))
        continue;
      this.#matchMostSimilar(
        from.children.filter(isUnmatched),
        to.children.filter(isUnmatched),
        () => thresholds.adjacentToMove,
      );
    }
  }

  #link(oldNode: T, newNode: T): void {
    this.#mapping.link(oldNode, newNode);
    this.#matchChildren(oldNode, newNode);
  }

  #matchChildren(oldNode: T, newNode: T): void {
    if (this.#mapping.isIdenticalSubtree(newNode) || this.#visited.has(newNode)) return;
    this.#visited.add(newNode);
    // Match swapped operands first.
    const isOperand = (child: T): boolean =>
      !child.isListItem && child.category === 'expression' && this.#mapping.isUnmatched(child);
    const [oldOperands, newOperands] = [oldNode.children.filter(isOperand), newNode.children.filter(isOperand)];
    this.#matchByKey(oldOperands, newOperands, (child) => `${child.role} ${child.hash}`);
    this.#matchByKey(oldOperands, newOperands, (child) => child.hash);
    for (const [oldItems, newItems] of groupBySharedKey(
      [...oldNode.children],
      [...newNode.children],
      (child) => child.role,
    )) {
      if (newItems[0]?.isListItem) this.#matchLists(oldItems, newItems);
      else this.#matchField(oldItems[0] as T, newItems[0] as T);
    }
  }

  #matchByKey(oldItems: T[], newItems: T[], getKey: (node: T) => unknown, onlyUnique = false): void {
    const { isUnmatched } = this.#mapping;
    for (const [oldGroup, newGroup] of groupBySharedKey(
      oldItems.filter(isUnmatched),
      newItems.filter(isUnmatched),
      getKey,
    )) {
      if (onlyUnique && oldGroup.length + newGroup.length > 2) continue;
      for (const [oldNode, newNode] of zip(oldGroup, newGroup))
        if (oldNode.kind === newNode.kind) this.#link(oldNode, newNode);
    }
  }

  #matchLists(oldItems: T[], newItems: T[]): void {
    const getDifferences = (): ListDifference<T>[] => diffLists(oldItems, newItems, this.#mapping.getMatch);
    const getHash = (node: T): number => node.hash;
    const getHead = (node: T): string | undefined => node.head && `${node.kind} ${node.head}`;
    for (const difference of getDifferences()) this.#matchByKey(difference.olds, difference.news, getHash);
    this.#matchByKey(oldItems, newItems, getHash);
    if (newItems[0]?.category !== 'statement') this.#matchByKey(oldItems, newItems, getHead, true);
    for (const difference of getDifferences()) {
      const [oldSiblings, newSiblings] = [new Set(difference.olds), new Set(difference.news)];
      const kindCounts = Map.groupBy([...difference.olds, ...difference.news], (node) => node.kind);
      const isShort = difference.olds.length + difference.news.length <= 4;
      this.#matchMostSimilar(
        this.#collectUnmatched(difference.olds),
        this.#collectUnmatched(difference.news),
        (oldNode, newNode) => {
          if (!oldSiblings.has(oldNode) || !newSiblings.has(newNode)) return thresholds.nested;
          const isOnlyChild = isShort && kindCounts.get(newNode.kind)?.length === 2;
          return isOnlyChild && newNode.category === 'statement' ? thresholds.onlyChild : thresholds.sibling;
        },
      );
    }
    // Declarations that were renamed and reordered at once.
    if (newItems[0]?.category !== 'expression')
      this.#matchByKey(oldItems, newItems, (node) => (node.size > 3 ? node.structuralHash : undefined), true);
    for (const difference of getDifferences()) {
      if (difference.olds.length !== difference.news.length && difference.next) continue;
      for (const [oldNode, newNode] of zip(difference.olds, difference.news))
        if (newNode.category === 'expression' || newNode.name === undefined) this.#matchByPosition(oldNode, newNode);
    }
  }

  /** Returns the unmatched `items` and their nested statements, which may have been wrapped or unwrapped. */
  #collectUnmatched(items: T[]): T[] {
    const nodes: T[] = [];
    for (const item of items) {
      if (item.category === 'function' && this.#mapping.isUnmatched(item)) nodes.push(item);
      if (item.category !== 'statement') continue;
      walkTree(item, (node) => {
        if (node.name !== undefined || !this.#mapping.isUnmatched(node)) return false;
        if (node.category === 'statement') nodes.push(node);
        return true;
      });
    }
    const isContainer = (item: T): boolean => item.children.length > 0 && item.head === undefined;
    return [
      ...nodes,
      ...items.filter((item) => item.category === 'expression' && isContainer(item) && this.#mapping.isUnmatched(item)),
    ];
  }

  #matchMostSimilar(oldItems: T[], newItems: T[], getThreshold: (oldNode: T, newNode: T) => number): void {
    const scoredPairs: { oldNode: T; newNode: T; weight: number }[] = [];
    for (const [index, oldNode] of oldItems.entries()) {
      const middle = Math.round((index * newItems.length) / oldItems.length);
      for (const newNode of newItems.slice(Math.max(0, middle - bandWidth), middle + bandWidth)) {
        const score = computeSimilarity(oldNode, newNode);
        // Weight by size, because matching a large pair also matches its descendants.
        if (score >= getThreshold(oldNode, newNode))
          scoredPairs.push({ oldNode, newNode, weight: score * Math.log(1 + Math.min(oldNode.size, newNode.size)) });
      }
    }
    for (const { oldNode, newNode } of scoredPairs.sort((a, b) => b.weight - a.weight)) {
      if (this.#mapping.isUnmatched(oldNode) && this.#mapping.isUnmatched(newNode)) this.#link(oldNode, newNode);
    }
  }

  #matchByPosition(oldNode: T, newNode: T): void {
    if (newNode.category !== 'statement') this.#matchField(oldNode, newNode);
    // One expression may have moved into another kind of statement.
    else if (this.#mapping.isUnmatched(oldNode) && this.#mapping.isUnmatched(newNode))
      this.#matchByKey([...oldNode.children], [...newNode.children], (child) =>
        child.size > 1 ? child.structuralHash : undefined,
      );
  }

  /** Either node may be a wrapper around the other, so descendants are compared too. */
  #matchField(oldNode: T, newNode: T): void {
    const { isUnmatched } = this.#mapping;
    if (newNode.category === 'block' && oldNode.category === 'block') {
      this.#link(oldNode, newNode);
      return;
    }
    let best: { oldNode: T; newNode: T; score: number } | undefined;
    const scorePair = (from: T, to: T, minSimilarity: number): void => {
      const score = from.kind === to.kind && isUnmatched(from) && isUnmatched(to) ? computeSimilarity(from, to) : -1;
      if (score >= minSimilarity && (!best || score > best.score)) best = { oldNode: from, newNode: to, score };
    };
    scorePair(
      oldNode,
      newNode,
      oldNode.children.length === 0 || newNode.category === 'function' ? 0 : thresholds.onlyChild,
    );
    if (isUnmatched(oldNode))
      for (const descendant of listDescendants(newNode)) scorePair(oldNode, descendant, thresholds.nested);
    if (isUnmatched(newNode))
      for (const descendant of listDescendants(oldNode)) scorePair(descendant, newNode, thresholds.nested);
    if (best) this.#link(best.oldNode, best.newNode);
  }
}

function listDescendants<T extends SyntaxNode<T>>(node: T, depth = maxWrapperDepth, nodes: T[] = []): T[] {
  if (depth === 0) return nodes;
  for (const child of node.children.slice(0, bandWidth)) {
    if (child.category === 'block' && child.children.length > 1) continue;
    nodes.push(child);
    listDescendants(child, depth - 1, nodes);
  }
  return nodes;
}
