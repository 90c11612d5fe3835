import type { Node } from '@babel/types';

/** A node with the text that its offsets count in. */
export interface NodeWithText {
  node: Node;
  text: string;
}

/** One step on the way down to where two trees differ. */
export interface NodePair {
  original: Node;
  mutated: Node;
  /** The property of the level above that holds these nodes. */
  key: string;
}

export const getSourceText = (node: Node, text: string): string => text.slice(node.start ?? 0, node.end ?? 0);

const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === 'string';
const nonSyntaxKeys = new Set(['start', 'end', 'loc', 'range', 'extra']);
const getFields = (node: Node): Record<string, unknown> => node as unknown as Record<string, unknown>;

export function listChildren(node: Node): Node[] {
  return Object.values(node).flat().filter(isNode);
}

export function hasSameSource(a: NodeWithText, b: NodeWithText): boolean {
  return a.node.type === b.node.type && getSourceText(a.node, a.text) === getSourceText(b.node, b.text);
}

/** The one pair of children in which two nodes differ, if they are alike in all else. */
function findOnlyDifferingChild(a: NodeWithText, b: NodeWithText): NodePair | undefined {
  if (a.node.type !== b.node.type) return undefined;
  const differing: NodePair[] = [];
  for (const key of new Set([...Object.keys(a.node), ...Object.keys(b.node)])) {
    if (nonSyntaxKeys.has(key)) continue;
    const [originalNodes, mutatedNodes] = [[getFields(a.node)[key]].flat(), [getFields(b.node)[key]].flat()];
    if (originalNodes.length !== mutatedNodes.length) return undefined;
    for (const [index, original] of originalNodes.entries()) {
      const mutated = mutatedNodes[index];
      if (!isNode(original) || !isNode(mutated)) {
        if (original !== mutated) return undefined;
      } else if (!hasSameSource({ node: original, text: a.text }, { node: mutated, text: b.text })) {
        differing.push({ original, mutated, key });
      }
    }
  }
  return differing.length === 1 ? differing[0] : undefined;
}

/**
 * From the two roots down to the smallest pair of nodes that holds the whole difference.
 * It compares parsed trees, so an edit that changes precedence widens the pair by itself.
 */
export function findPathToDifference(original: NodeWithText, mutated: NodeWithText): NodePair[] {
  const path: NodePair[] = [];
  let level: NodePair | undefined = { original: original.node, mutated: mutated.node, key: '' };
  while (level) {
    path.push(level);
    level = findOnlyDifferingChild({ ...original, node: level.original }, { ...mutated, node: level.mutated });
  }
  return path;
}
