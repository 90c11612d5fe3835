import { combineHashes, type SyntaxNode, walkTree } from '../syntax-node.js';
import { groupBySharedKey, zip } from './grouping.js';
import type { NodeMapping } from './node-mapping.js';

const minAnchorSize = 3;
/** Smaller subtrees recur by chance, so their equality is no evidence of a move or a rename. */
export const minMoveSize = 8;

/** Returns the outermost named declarations below `root`. */
export function findDeclarations<T extends SyntaxNode<T>>(root: T): T[] {
  const nodes: T[] = [];
  walkTree(root, (node) => {
    if (node === root || node.name === undefined) return true;
    nodes.push(node);
    return false;
  });
  return nodes;
}

export function matchByName<T extends SyntaxNode<T>>(oldNode: T, newNode: T, mapping: NodeMapping<T>): void {
  mapping.link(oldNode, newNode);
  if (mapping.isIdenticalSubtree(newNode)) return;
  const getName = (node: T): string => `${node.kind} ${node.name}`;
  for (const [oldItems, newItems] of groupBySharedKey(findDeclarations(oldNode), findDeclarations(newNode), getName)) {
    if (oldItems.length === 1 && newItems.length === 1) matchByName(oldItems[0] as T, newItems[0] as T, mapping);
  }
}

interface Subtree<T> {
  node: T;
  /** The innermost named declaration that contains `node`, or the root. */
  declaration: T;
}

function findUnmatchedSubtrees<T extends SyntaxNode<T>>(
  roots: T[],
  minSize: number,
  mapping: NodeMapping<T>,
): Subtree<T>[] {
  const nodes: Subtree<T>[] = [];
  const visitNode = (node: T, declaration: T): void => {
    if (node.size < minSize || mapping.isIdenticalSubtree(node)) return;
    if (node.category !== 'block' && mapping.isUnmatched(node)) nodes.push({ node, declaration });
    for (const child of node.children) visitNode(child, node.name === undefined ? declaration : node);
  };
  for (const root of roots) visitNode(root, root);
  return nodes;
}

/**
 * Matches equal subtrees, largest first, and returns their roots in the new tree (the anchors). Duplicates match in
 * order if both trees have the same number of them; otherwise a later pass matches them by context.
 */
export function matchEqualSubtrees<T extends SyntaxNode<T>>(oldRoots: T[], newRoot: T, mapping: NodeMapping<T>): T[] {
  const anchors: T[] = [];
  const covered = new Set<T>();
  const declarationIds = new Map<T | undefined, number>();
  const getDeclarationId = (declaration: T): number => {
    if (!declarationIds.has(declaration))
      declarationIds.set(mapping.getMatch(declaration), declarationIds.size).set(declaration, declarationIds.size - 1);
    return declarationIds.get(declaration) as number;
  };
  const isAvailable = ({ node }: Subtree<T>): boolean => mapping.isUnmatched(node) && !covered.has(node);
  // Code that moves between two matched declarations changes both of them, so it is not matched.
  const canMove = ({ declaration: from }: Subtree<T>, { declaration: to }: Subtree<T>): boolean =>
    mapping.getMatch(from) === to || mapping.isUnmatched(from) || mapping.isUnmatched(to);

  const runPass = (minSize: number, getKey: (subtree: Subtree<T>) => number): void => {
    const groups = groupBySharedKey(
      findUnmatchedSubtrees(oldRoots, minSize, mapping),
      findUnmatchedSubtrees([newRoot], minSize, mapping),
      (subtree) => getKey(subtree) + subtree.node.size * 2 ** 30,
    );
    const getSize = ([oldItems]: [Subtree<T>[], Subtree<T>[]]): number => oldItems[0]?.node.size ?? 0;
    for (const group of groups.sort((a, b) => getSize(b) - getSize(a))) {
      const [oldItems, newItems] = [group[0].filter(isAvailable), group[1].filter(isAvailable)];
      if (oldItems.length !== newItems.length) continue;
      for (const [oldNode, newNode] of zip(oldItems, newItems)) {
        if (!canMove(oldNode, newNode)) continue;
        mapping.link(oldNode.node, newNode.node);
        anchors.push(newNode.node);
        if (!mapping.isIdenticalSubtree(newNode.node))
          for (const root of [oldNode.node, newNode.node]) walkTree(root, (node) => covered.add(node));
      }
    }
  };
  runPass(minAnchorSize, ({ node, declaration }) => combineHashes(node.hash, getDeclarationId(declaration)));
  runPass(minMoveSize, ({ node }) => node.hash);
  runPass(minMoveSize, ({ node, declaration }) => combineHashes(node.structuralHash, getDeclarationId(declaration)));
  runPass(2 * minMoveSize, ({ node }) => node.structuralHash);
  return anchors;
}
