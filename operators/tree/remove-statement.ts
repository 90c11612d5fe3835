import { quote, type TreeNode } from 'diff-mutant/operator';
import { createExample, isAbort, isGuard, type TreeRule, unwrapStatement } from './rule.js';

/** Without it, an attribute or a variable would have no value at all. */
function isInitialization(assignment: TreeNode): boolean {
  const target = assignment.child('left');
  if (assignment.grammar.isTyped)
    return target?.binding?.declaration.is('let_declaration') === true && !target.binding.declaration.child('value');
  const owner = assignment.closest((node) => node.is('function', 'type'));
  const isAttribute = target?.is('member') && /^__(init|new|post_init)__$/.test(owner?.name ?? '');
  return (
    assignment.kind === 'assignment' &&
    Boolean(isAttribute || target?.binding?.id === target || (!owner?.is('function') && target?.is('name')))
  );
}

function isRemovable(statement: TreeNode): boolean {
  const node = unwrapStatement(statement);
  if (node.is('break_statement', 'continue_statement', 'break_expression', 'continue_expression')) {
    const loop = node.closest((ancestor) => ancestor.is('loop'));
    const isEndless =
      loop?.is('loop_expression') || loop?.children.length === 1 || loop?.child('condition')?.is('literal');
    const mustDiverge = node.grammar.id === 'rust' && statement.parent?.role !== 'consequence';
    return !isEndless && !mustDiverge && !node.children.length;
  }
  if (node.is('assignment')) return !isInitialization(node) && node.child('left')?.text !== '_';
  if (node.is('if', 'loop', 'jump', 'match_expression', 'block', 'unsafe_block', 'yield') || isAbort(node))
    return false;
  // In Rust, an expression without a semicolon is the value of its block.
  return (
    statement.is('statement') &&
    (node.grammar.id !== 'rust' || statement.text.endsWith(';')) &&
    !/^super\(\)\.__init__/.test(node.text)
  );
}

export default {
  *mutateTree(node) {
    if (node.category !== 'statement' || node.change !== 'added' || node.was || !isRemovable(node)) return;
    const branch = node.parent?.role === 'consequence' ? node.parent.parent : undefined;
    const isWholeBranch =
      branch?.change === 'added' &&
      !branch.child('alternative') &&
      !branch.child('condition')?.is('let_condition') &&
      node.parent?.children.length === 1;
    // Forcing the condition to false has the same effect.
    if (isWholeBranch || (branch?.change === 'added' && isGuard(branch) && unwrapStatement(node).is('jump'))) return;
    const claim = `${quote(node)} removed`;
    const disabled = { claim, edit: node.replaceWith('if false { ', node, ' }') };
    // Rust infers the type of a variable from its later uses.
    const infersType =
      node.grammar.id === 'rust' &&
      node.findAll(({ binding }) => binding?.declaration.is('let_declaration')).length > 0;
    yield infersType
      ? disabled
      : { claim, edit: node.remove(), alternative: node.grammar.isTyped ? disabled : undefined };
  },
  examples: [
    createExample(
      'Python',
      'an empty block gets `pass`',
      'def close(s):\n«    return None¦    with s:\n        s.flush()¦    with s:\n        pass»\n',
    ),
    createExample('Go', 'a new defer', 'func read(f *File) {\n«¦\tdefer f.Close()\n¦»\tf.Read()\n}\n'),
    createExample('Rust', 'a new call', 'fn close(s: &mut S) { «¦s.flush(); ¦»s.end(); }'),
  ],
} satisfies TreeRule;
