import type { TreeNode } from './tree-node.js';

export const getCalleeText = (call: TreeNode): string => (call.child('function') ?? call.child('macro'))?.text ?? '';

/** Whether `node` is a logging call, or a statement that holds nothing else. */
function isLoggingStatement(node: TreeNode): boolean {
  if (node.is('call', 'macro_invocation'))
    return (
      node.grammar.loggingPattern.test(getCalleeText(node)) && !node.grammar.abortPattern.test(getCalleeText(node))
    );
  if (node.is('statement', 'block', 'else_clause'))
    return node.children.length > 0 && node.children.every(isLoggingStatement);
  const branches = node.children.filter(({ role }) => role === 'consequence' || role === 'alternative');
  return node.is('if') && !node.child('initializer') && branches.every(isLoggingStatement);
}

/** Whether `node` only feeds a log, directly or through a variable. */
export function isInLogging(node: TreeNode): boolean {
  const isLogged = (part: TreeNode): boolean =>
    Boolean(part.closest((ancestor) => ancestor.parent && isLoggingStatement(ancestor)));
  const target = (node.is('expression_statement') ? node.children[0] : node)?.closest(
    (ancestor) => ancestor.is('declaration', 'assignment') || ancestor.category !== 'expression',
  );
  const binding = target?.is('declaration', 'assignment')
    ? (target.child('left') ?? target.child('pattern'))?.binding
    : undefined;
  const reads = binding?.scope.parent ? binding.references.filter(({ role }) => role !== 'left') : [];
  return isLogged(node) || (reads.length > 0 && reads.every(isLogged));
}
