import type { SyntaxNode } from '../syntax-node.js';
import { minMoveSize } from './anchors.js';
import type { NodeMapping } from './node-mapping.js';
import { computeHeadBonus } from './similarity.js';

const maxContainerDepth = 6;

function findUnmatchedContainers<T extends SyntaxNode<T>>(node: T, mapping: NodeMapping<T>): T[] {
  const nodes: T[] = [];
  for (
    let ancestor = node.parent;
    ancestor && mapping.isUnmatched(ancestor) && nodes.length < maxContainerDepth;
    ancestor = ancestor.parent
  ) {
    if (ancestor.category === 'statement' || ancestor.category === 'function') nodes.push(ancestor);
  }
  return nodes;
}

/** The links of an `else if` chain share most of their size, so one is matched by its own condition, `anchor`. */
function matchChainLink<T extends SyntaxNode<T>>(anchor: T, mapping: NodeMapping<T>): void {
  const match = mapping.getMatch(anchor);
  const [oldNode, newNode] = [match?.parent, anchor.parent];
  const isLink = (node: T, first: T | undefined): boolean =>
    node.category === 'statement' &&
    node.children[0] === first &&
    node.children.filter(({ category }) => category === 'block').length === 2;
  if (!oldNode || !newNode || oldNode.kind !== newNode.kind || !isLink(oldNode, match) || !isLink(newNode, anchor))
    return;
  if (mapping.isUnmatched(oldNode) && mapping.isUnmatched(newNode)) mapping.link(oldNode, newNode);
}

/** Matches statements and functions by the size of the anchors that they share, highest score first. */
export function matchContainers<T extends SyntaxNode<T>>(anchors: T[], mapping: NodeMapping<T>): void {
  for (const anchor of anchors) matchChainLink(anchor, mapping);
  const sharedSizes = new Map<T, Map<T, number>>();
  for (const anchor of anchors) {
    const match = mapping.getMatch(anchor);
    const oldContainers = match ? findUnmatchedContainers(match, mapping) : [];
    for (const newNode of findUnmatchedContainers(anchor, mapping)) {
      const sizes = sharedSizes.getOrInsertComputed(newNode, () => new Map());
      for (const oldNode of oldContainers)
        if (oldNode.kind === newNode.kind) sizes.set(oldNode, (sizes.get(oldNode) ?? 0) + anchor.size);
    }
  }
  const scoredPairs = [...sharedSizes].flatMap(([newNode, sizes]) =>
    [...sizes].map(([oldNode, size]) => ({
      oldNode,
      newNode,
      score: (2 * size) / (oldNode.size + newNode.size) + computeHeadBonus(oldNode, newNode),
    })),
  );
  for (const { oldNode, newNode, score } of scoredPairs.sort((a, b) => b.score - a.score)) {
    if (score >= 0.5 && mapping.isUnmatched(oldNode) && mapping.isUnmatched(newNode)) mapping.link(oldNode, newNode);
  }
}

function getEnclosingStatement<T extends SyntaxNode<T>>(node: T): T {
  return node.category === 'statement' || !node.parent ? node : getEnclosingStatement(node.parent);
}

/** Unmatches expressions that are equal only by chance, so that each can match within its own statement. */
export function removeSpuriousMatches<T extends SyntaxNode<T>>(anchors: T[], mapping: NodeMapping<T>): void {
  for (const anchor of anchors) {
    const match = mapping.getMatch(anchor);
    if (!match || anchor.category !== 'expression' || anchor.name !== undefined) continue;
    const [from, to] = [getEnclosingStatement(match), getEnclosingStatement(anchor)];
    if (mapping.getMatch(from) === to) continue;
    const isMove = mapping.isIdenticalSubtree(anchor) && (mapping.isUnmatched(from) || mapping.isUnmatched(to));
    if (!isMove || anchor.size < minMoveSize) mapping.unlinkSubtree(anchor);
  }
}
