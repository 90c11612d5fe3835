import type { SyntaxNode } from '../syntax-node.js';
import { minMoveSize } from './anchors.js';
import { groupBySharedKey } from './grouping.js';
import { computeDiceCoefficient, type Fingerprint, getFingerprint } from './similarity.js';

/** Identifies a declaration across files without retaining its tree. */
export interface DeclarationSummary {
  kind: string;
  name: string | undefined;
  size: number;
  structuralHash: number;
  fingerprint: Fingerprint;
}

export function summarizeDeclaration<T extends SyntaxNode<T>>(node: T): DeclarationSummary {
  return {
    kind: node.kind,
    name: node.name,
    size: node.size,
    structuralHash: node.structuralHash,
    fingerprint: getFingerprint(node),
  };
}

// In a group that needs more comparisons, a declaration that was both moved and edited counts as new.
const maxComparisons = 10_000;

/** Matches declarations that were `removed` from one file with those `added` to another. */
export function matchMoves<F extends DeclarationSummary>(removed: F[], added: F[]): [F, F][] {
  const moves: [F, F][] = [];
  const matched = new Set<F>();
  const isUnmatched = (summary: F): boolean => !matched.has(summary);
  const runPass = (getKey: (summary: F) => string | undefined, minSimilarity: number): void => {
    for (const [oldItems, newItems] of groupBySharedKey(
      removed.filter(isUnmatched),
      added.filter(isUnmatched),
      getKey,
    )) {
      if (oldItems.length * newItems.length > maxComparisons) continue;
      const scoredPairs = oldItems.flatMap((oldNode) =>
        newItems.map((newNode) => ({
          oldNode,
          newNode,
          score: computeDiceCoefficient(oldNode.fingerprint, newNode.fingerprint),
        })),
      );
      for (const { oldNode, newNode, score } of scoredPairs.sort((a, b) => b.score - a.score)) {
        if (score < minSimilarity || !isUnmatched(oldNode) || !isUnmatched(newNode)) continue;
        matched.add(oldNode).add(newNode);
        moves.push([oldNode, newNode]);
      }
    }
  };
  runPass(({ name, structuralHash }) => `${name} ${structuralHash}`, 0);
  runPass(({ kind, name }) => `${kind} ${name}`, 0.5);
  runPass(({ size, structuralHash }) => (size >= minMoveSize ? `${structuralHash}` : undefined), 0);
  runPass(({ size, kind }) => (size >= 2 * minMoveSize ? kind : undefined), 0.8);
  return moves;
}
