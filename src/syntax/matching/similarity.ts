import type { SyntaxNode } from '../syntax-node.js';

/** A sorted multiset of the hashes in a subtree. It holds no reference to the tree. */
export type Fingerprint = Int32Array;

// Only the top of a subtree is sampled, which bounds the cost of a comparison.
const maxSampledNodes = 160;

export function getFingerprint<T extends SyntaxNode<T>>(root: T): Fingerprint {
  if (root.fingerprint) return root.fingerprint;
  const nodes = [root];
  for (const node of nodes) {
    if (nodes.length >= maxSampledNodes) break;
    for (const child of node.children) if (nodes.push(child) === maxSampledNodes) break;
  }
  const features: number[] = [];
  for (const node of nodes) {
    features.push(node.tokenHash);
    if (node.children.length === 0) features.push(node.hash + 1);
  }
  root.fingerprint = new Int32Array(features).sort();
  return root.fingerprint;
}

/** Returns 1 for equal multisets and 0 for disjoint ones. */
export function computeDiceCoefficient(a: Fingerprint, b: Fingerprint): number {
  let sharedCount = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const difference = (a[i] as number) - (b[j] as number);
    if (difference === 0) sharedCount++;
    if (difference <= 0) i++;
    if (difference >= 0) j++;
  }
  return (2 * sharedCount) / (a.length + b.length);
}

/** Nodes with the same `head` are more likely to match, and nodes with different ones less likely. */
export function computeHeadBonus<T extends SyntaxNode<T>>(oldNode: T, newNode: T): number {
  if (oldNode.head === undefined || newNode.head === undefined) return 0;
  return oldNode.head === newNode.head ? 0.35 : -0.1;
}

/** Returns about 0.5 or more for an edit of the same code, and more than 1 only for nearly identical nodes. */
export function computeSimilarity<T extends SyntaxNode<T>>(oldNode: T, newNode: T): number {
  if (oldNode.kind !== newNode.kind) return 0;
  if (oldNode.hash === newNode.hash) return 1.5;
  return (
    computeDiceCoefficient(getFingerprint(oldNode), getFingerprint(newNode)) +
    computeHeadBonus(oldNode, newNode) +
    (oldNode.structuralHash === newNode.structuralHash ? 0.1 : 0)
  );
}
