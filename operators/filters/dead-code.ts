import { type Code, defineFilter, isLoggingOnly } from 'diff-mutant/operator';

/** Whether the function around `target` gained a statement or a condition elsewhere. */
function hasOtherNewLogic(target: Code): boolean {
  const enclosingFunction = target.closest((ancestor) => ancestor.name !== undefined);
  const isNewLogic = (code: Code): boolean =>
    code.change === 'added' && (code.category === 'statement' ? !isLoggingOnly(code) : code.role === 'test');
  return !!enclosingFunction?.find((code) => isNewLogic(code) && !code.contains(target));
}

const deadCodeReason = 'New code in the same function has probably made the removed condition redundant.';

export const rejectDeadClause = defineFilter('dead-code', deadCodeReason, (code: Code, was: Code) => {
  const isBranching = (old: Code): boolean =>
    old.is('LogicalExpression', 'ConditionalExpression') && old.label !== '??';
  const hasOperand = (old: Code): boolean =>
    isBranching(old) &&
    old.children.some((operand) => operand.role !== 'test' && (operand.hash === code.hash || hasOperand(operand)));
  return hasOperand(was) && hasOtherNewLogic(code);
});

export const rejectDeadStores = defineFilter(
  'dead-code',
  'The restored statements only write to objects that they create, and that nothing reads.',
  (oldItems: Code[], newItems: Code[]) => {
    const getRoot = (code: Code | undefined): Code | undefined =>
      code?.is('MemberExpression') ? getRoot(code.child('object')) : code;
    const isDeadStore = (old: Code): boolean => {
      const target = old.is('ExpressionStatement') ? old.children[0]?.child('left') : undefined;
      const root = getRoot(target);
      const isLocal = root?.binding && !root.binding.declaration.current && !root.binding.isParameter;
      const isCreated = root?.binding?.declaration.child('init')?.is('NewExpression', 'ObjectExpression');
      return old.is('VariableDeclaration') || Boolean(root !== target && isLocal && isCreated);
    };
    return newItems.length === 0 && oldItems.every(isDeadStore);
  },
);

/** Matches an `if` that was removed while its body stayed. */
export const rejectDeadBranch = defineFilter(
  'dead-code',
  deadCodeReason,
  (oldItems: Code[], newItems: Code[], list: Code) => {
    const isRemovedIf = (old: Code): boolean => old.is('IfStatement') && !old.current;
    const wasInside = (item: Code): boolean => oldItems.some((old) => old.contains(item.old));
    return newItems.length > 0 && oldItems.every(isRemovedIf) && newItems.every(wasInside) && hasOtherNewLogic(list);
  },
);
