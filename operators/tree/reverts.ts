import { defineFilter, type TreeNode } from 'diff-mutant/operator';

const minMovedSize = 5;

export const rejectMovedCode = defineFilter(
  'moved-code',
  'The old code has moved into another function or a variable.',
  (oldNodes: TreeNode[], newNodes: TreeNode[]) => {
    const hasLeft = ({ size, current }: TreeNode): boolean =>
      size >= minMovedSize && current?.change === 'same' && !newNodes.some((node) => node.contains(current));
    const isInlined = ({ size, old }: TreeNode): boolean =>
      size >= minMovedSize && old !== undefined && !oldNodes.some((node) => node.contains(old));
    const initializer = newNodes.length === 1 ? newNodes[0]?.binding?.declaration : undefined;
    const isExtracted = (initializer?.child('right') ?? initializer?.child('value'))?.hash === oldNodes[0]?.hash;
    return (
      isExtracted ||
      oldNodes.some((old) => old.findAll(hasLeft).length > 0) ||
      newNodes.some((node) => node.findAll((part) => part.change === 'same' && isInlined(part)).length > 0)
    );
  },
);

export function hasSameSignature(definition: TreeNode | undefined): boolean {
  const getTypes = (node: TreeNode | undefined): string =>
    `${node?.children.filter(({ role }) => /^(result|return_type|type_parameters)$/.test(role)).map(({ hash }) => hash)}`;
  return definition?.old !== undefined && getTypes(definition) === getTypes(definition.old);
}

/** Whether the code around `node` fixes its type, so that the old expression has that type too. */
function hasFixedType(node: TreeNode): boolean {
  const { parent, role } = node;
  if (!parent || role === 'condition' || parent.is('logical', 'not')) return true;
  const isSame = (other: TreeNode): boolean => other === node || other.change === 'same';
  if (parent.is('comparison', 'arithmetic', 'assignment', 'entry', 'index_expression'))
    return role !== 'left' && parent.children.every(isSame) && !parent.isRelabeled;
  if (role === 'arguments')
    return (
      parent.child('function')?.change === 'same' &&
      parent.list('arguments').length === parent.old?.list('arguments').length &&
      (!/^(Ok|Some|Err)$/.test(parent.head ?? '') || hasFixedType(parent))
    );
  if (parent.is('declaration')) return role !== 'left' && role !== 'pattern' && parent.child('type')?.change === 'same';
  if (parent.is('expression_list'))
    return (
      parent.parent?.is('jump') === true &&
      parent.children.length === parent.old?.children.length &&
      hasFixedType(parent)
    );
  if (parent.is('jump') || (parent.is('block') && parent.parent?.is('function')))
    return hasSameSignature(parent.closest((ancestor) => ancestor.is('function')));
  return (
    parent.is('statement') ||
    (parent.is('match_arm') &&
      role === 'value' &&
      parent.parent?.children.some(({ change }) => change === 'same') === true)
  );
}

/** Whether the file compiles, as far as syntax shows, with `was` in place of `node`. */
export function canRevertExpression(node: TreeNode, was: TreeNode): boolean {
  if (
    node.binding?.id === node ||
    node.closest(({ role }) => /^(type|result|return_type|parameters|pattern|type_parameters|receiver)$/.test(role))
  )
    return false;
  if (node.closest((part) => part.is('attribute_item'))) return false;
  if (node.is('keyword_argument') !== was.is('keyword_argument') || node.is('entry') !== was.is('entry')) return false;
  if ([node, was].some((part) => part.findAll((inner) => inner.is('let_condition')).length > 0)) return false;
  if (!node.grammar.isTyped) return true;
  const isSameType =
    node.kind === was.kind &&
    (node.is('literal', 'comparison', 'logical') ||
      (node.is('arithmetic', 'assignment') && node.children.every(({ change }) => change === 'same')));
  return isSameType || (node.is('true', 'false') && was.is('true', 'false')) || hasFixedType(node);
}
