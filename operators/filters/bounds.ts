import { type Code, defineFilter, getOperands, isGuard } from 'diff-mutant/operator';

/** Returns the whole `&&` chain that `clause` belongs to. */
function getConjunction(clause: Code): Code | undefined {
  return clause.closest((ancestor) => ancestor.parent?.label !== '&&');
}

export const rejectEmptinessCheck = defineFilter(
  'emptiness-check',
  'The comparison tests for "empty" or "not found", not for a bound.',
  ({ text }: Code) => /(\.length|\.size) ?(> ?0|< ?1|>= ?1)$|> ?-1$|[iI]ndex(Of)?(\(.*\))? ?(>= ?0|< ?0)$/s.test(text),
);

export const rejectLoopBound = defineFilter(
  'loop-bound',
  'One more iteration of a counting loop only reads past the end.',
  (bound: Code) => {
    const test = getConjunction(bound);
    const loop = test?.role === 'test' ? test.parent : undefined;
    return loop?.is('ForStatement') || (loop?.is('WhileStatement') && /len(gth)?$/.test(bound.text));
  },
);

/** Matches `a > b ? a : b` and `if (a > b) a = b`. */
export const rejectClamp = defineFilter(
  'clamp',
  'For equal operands, both branches give the same value.',
  ({ parent, role, children }: Code) => {
    if (role !== 'test' || !parent) return false;
    const [statement, ...rest] = parent.child('consequent')?.children ?? [];
    const effect = rest.length === 0 && !parent.child('alternate') ? statement?.children[0] : undefined;
    const assigned = effect?.label === '=' ? effect.children : [];
    const values = parent.is('ConditionalExpression') ? parent.children.slice(1) : assigned;
    return children.every((operand) => values.some((value) => value.hash === operand.hash));
  },
);

export const rejectHandledTie = defineFilter(
  'handled-tie',
  'An earlier branch handles equal operands, or a sort accepts them in either order.',
  (bound: Code) => {
    const testsEquality = (branch: Code): boolean =>
      getOperands(branch.child('test') as Code, '||').some(
        ({ label, children }) =>
          /^===?$/.test(label) && bound.children.every((operand) => children.some(({ hash }) => hash === operand.hash)),
      );
    const followsEqualityTest = ({ role, parent, previous }: Code): boolean =>
      role === 'alternate' ? testsEquality(parent as Code) : isGuard(previous) && testsEquality(previous as Code);
    const owner = bound.enclosingFunction;
    const isComparator = owner?.role === 'arguments' && /^(sort|toSorted)$/.test(owner.parent?.head ?? '');
    return isComparator || bound.closest((ancestor) => ancestor === owner || followsEqualityTest(ancestor)) !== owner;
  },
);

/** Matches `if (n > 0) skip(n)` and `if (i < text.length) add(text.slice(i))`. */
export const rejectNoOpAtBound = defineFilter(
  'no-op-at-bound',
  'At the bound itself, the branch has no effect.',
  (bound: Code) => {
    const [amount, limit] = bound.children as [Code, Code];
    const branch = getConjunction(bound)?.parent;
    if (!branch?.is('IfStatement') || branch.child('alternate') || isGuard(branch)) return false;
    const isEdge = bound.label === '>' ? limit.text === '0' : bound.label === '<' && limit.lastName === 'length';
    return isEdge && branch.child('consequent')?.find((code) => code.role === 'arguments' && code.hash === amount.hash);
  },
);
