import type { SyntaxNode } from '../syntax-node.js';
import { findDeclarations, matchByName, matchEqualSubtrees } from './anchors.js';
import { ChildMatcher } from './children.js';
import { matchContainers, removeSpuriousMatches } from './containers.js';
import { NodeMapping } from './node-mapping.js';

/**
 * Matches old nodes to new nodes, after GumTree. `moves` lists declarations that came from other files. An unmatched
 * node was added or removed.
 */
export function matchTrees<T extends SyntaxNode<T>>(oldRoot: T, newRoot: T, moves: [T, T][] = []): NodeMapping<T> {
  const mapping = new NodeMapping<T>();
  matchByName(oldRoot, newRoot, mapping);
  for (const [oldNode, newNode] of moves) matchByName(oldNode, newNode, mapping);

  const namedDeclarations = findDeclarations(newRoot).filter((node) => !mapping.isUnmatched(node));
  const anchors = matchEqualSubtrees([oldRoot, ...moves.map(([oldNode]) => oldNode)], newRoot, mapping);
  matchContainers([...namedDeclarations, ...anchors], mapping);
  removeSpuriousMatches(anchors, mapping);

  const childMatcher = new ChildMatcher(mapping);
  childMatcher.matchSiblingsOfAnchors(anchors);
  childMatcher.matchDescendants(newRoot);
  return mapping;
}
