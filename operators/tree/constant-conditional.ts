import { quote, type TreeMutation, type TreeNode } from 'diff-mutant/operator';
import { createExample, getChangedCondition, isGuard, type TreeRule } from './rule.js';

/** Whether a branch is the only one to give a value to a Python variable that later code reads. */
function bindsLaterName(node: TreeNode): boolean {
  const names =
    node.grammar.isTyped || node.child('alternative') ? [] : node.findAll((name) => name.binding?.id === name);
  return names.some(({ binding }) => binding?.references.some((reference) => !node.contains(reference)));
}

function* removeOperands(node: TreeNode): Iterable<TreeMutation> {
  const isAnd = /and|&&/.test(node.label);
  const isCondition = node.closest(({ parent }) => !parent?.is('logical', 'not'))?.role === 'condition';
  for (const [operand, other] of [node.children, node.children.toReversed()] as [TreeNode, TreeNode][]) {
    const isChain = operand.is('logical') && operand.label === node.label;
    const isNew =
      operand.change === 'added' ||
      (operand.change === 'edited' && node.change === 'added') ||
      (node.change === 'added' && !node.was?.contains(operand.old));
    // Outside a condition, Python's `or` gives a fallback, which is the right operand.
    const isValue = !node.grammar.isTyped && !isCondition && !isAnd && operand.role === 'left';
    if (isChain || !isNew || isValue || operand.findAll((part) => part.is('let_condition')).length > 0) continue;
    yield {
      claim: `${quote(operand)} removed from ${quote(node)}`,
      edit: node.replaceWith(other),
      rank: other.change === 'same' ? 88 : 70,
    };
  }
}

export default {
  *mutateTree(node) {
    if (node.is('logical')) yield* removeOperands(node);
    const isBranch =
      (node.is('if') && !isGuard(node)) || node.is('match_pattern') || (node.is('if_clause') && node.role === 'guard');
    const condition = isBranch ? getChangedCondition(node) : undefined;
    // An edited condition gets its revert, and the removal of each new operand.
    if (!condition || (condition.was && node.change !== 'added')) return;
    const { keywords } = node.grammar;
    for (const value of bindsLaterName(node) ? [keywords.true] : [keywords.true, keywords.false])
      yield { claim: `${quote(condition)} forced to \`${value}\``, edit: condition.replaceWith(value) };
  },
  examples: [
    createExample('Python', 'a new operand', 'if «user¦user and user.active¦user»:\n    greet(user)\n'),
    createExample(
      'Go',
      'a new branch',
      'func run(dry bool) {\n«¦\tif dry {\n\t\tplan()\n\t}\n¦\tif true {\n\t\tplan()\n\t}\n¦\tif false {\n\t\tplan()\n\t}\n»\tfinish()\n}\n',
    ),
    createExample(
      'Rust',
      'a new guard on a match arm',
      'fn f(n: Option<u8>) -> u8 { match n { Some(k)«¦ if k != 9¦ if true¦ if false» => k, _ => 0 } }',
    ),
  ],
} satisfies TreeRule;
