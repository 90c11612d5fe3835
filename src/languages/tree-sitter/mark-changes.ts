import { matchTrees } from '../../syntax/matching/match-trees.js';
import { walkTree } from '../../syntax/syntax-node.js';
import type { TreeNode } from './tree-node.js';

const isIdentifier = (node: TreeNode): boolean => node.kind.endsWith('identifier') && node.children.length === 0;

/** `renames` maps the new name of each declaration that the diff renames to its old name. */
function isRename(old: TreeNode, node: TreeNode, renames: ReadonlyMap<string, string>): boolean {
  if (!isIdentifier(node)) return false;
  const isSameBinding =
    old.binding && node.binding && old.binding.id.current === node.binding.id && !node.binding.id.is('import');
  return isSameBinding || renames.get(node.label) === old.label;
}

function markReplacedNodes(node: TreeNode, old: TreeNode): void {
  for (const child of node.children)
    child.was = child.isListItem ? (child.old?.parent === old ? child.old : undefined) : old.child(child.role);
  for (const role of new Set(node.children.filter(({ isListItem }) => isListItem).map((child) => child.role))) {
    for (const { olds, news } of node.gaps(role)) {
      for (const [index, item] of news.entries()) {
        const wrapped =
          item.category === 'expression' ? olds.slice(0, 20).find((other) => item.contains(other.current)) : undefined;
        const replaced = olds.length === news.length ? olds[index] : undefined;
        item.was ??= wrapped ?? (replaced?.current?.parent === node ? undefined : replaced);
      }
    }
  }
}

/** Sets `old` and `current`. `moves` holds the old and the new node of each function that came from another file. */
export function linkVersions(oldRoot: TreeNode, root: TreeNode, moves: [TreeNode, TreeNode][]): void {
  const { getMatch } = matchTrees(oldRoot, root, moves);
  for (const subtree of [oldRoot, ...moves.map(([from]) => from)]) {
    walkTree(subtree, (node) => {
      const current = getMatch(node);
      if (!current) return;
      node.current = current;
      current.old = node;
    });
  }
}

/** Sets `change`, `was` and `isRelabeled`, once every file of the diff is linked. */
export function markChanges(node: TreeNode, renames: ReadonlyMap<string, string>): void {
  for (const child of node.children) markChanges(child, renames);
  const { old } = node;
  if (!old) return;
  node.isRelabeled = old.label !== node.label && !isRename(old, node, renames);
  const isSame =
    !node.isRelabeled &&
    old.children.length === node.children.length &&
    node.children.every((child, index) => child.change === 'same' && child.old === old.children[index]);
  node.change = isSame ? 'same' : 'edited';
  if (isSame) for (const child of node.children) child.was = child.old;
  else markReplacedNodes(node, old);
}
