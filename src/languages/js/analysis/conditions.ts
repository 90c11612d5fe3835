import type { Code } from '../tree/code.js';

const jumpKinds = ['ReturnStatement', 'ThrowStatement', 'ContinueStatement', 'BreakStatement'] as const;

export function isJump(code: Code | undefined): boolean {
  return code?.is(...jumpKinds) ?? false;
}

function isIfWithoutElse(code: Code | undefined): boolean {
  return code?.is('IfStatement') === true && !code.child('alternate');
}

/** Whether `code` is an `if` without `else` whose branch ends in a jump. */
export function isGuard(code: Code | undefined): boolean {
  return isIfWithoutElse(code) && isJump(code?.child('consequent')?.children.at(-1));
}

/** Flattens a chain of one logical operator: returns `a`, `b` and `c` for `a && b && c`. */
export function getOperands(code: Code, operator = code.label): Code[] {
  const isChain = code.is('LogicalExpression') && code.label === operator;
  return isChain ? code.children.flatMap((child) => getOperands(child, operator)) : [code];
}

function isConnective(code: Code | undefined): boolean {
  if (code?.is('UnaryExpression')) return code.label === '!' && isConnective(code.children[0]);
  return code?.is('LogicalExpression') === true && code.label !== '??';
}

/** Returns the clauses of `condition`: its operands below every `&&`, `||` and `!(…)`. */
export function getAtomicConditions(condition: Code): Code[] {
  return isConnective(condition) ? condition.children.flatMap(getAtomicConditions) : [condition];
}

/** Whether `code` appears to evaluate to a boolean, judging by its operator or callee. */
export function isBoolean(code: Code): boolean {
  if (code.is('LogicalExpression'))
    return code.children.every(isBoolean) || (code.label === '&&' && code.children.some(isBoolean));
  if (code.is('CallExpression'))
    return /^(is|has|can|should)[A-Z]|^(includes|has|test|some|every|startsWith|endsWith)$/.test(code.head ?? '');
  return code.is('BinaryExpression', 'UnaryExpression') && /^(!|[!=]==?|[<>]=?|in|instanceof)$/.test(code.label);
}

/** Whether only the truthiness of `code` is used. */
export function isInBooleanContext(code: Code): boolean {
  const { parent } = code;
  if (!parent) return false;
  if (code.role === 'test') return !parent.is('SwitchCase');
  if (parent.is('UnaryExpression')) return parent.label === '!';
  if (!parent.is('LogicalExpression') || parent.label === '??') return false;
  return (
    isInBooleanContext(parent) ||
    (code.role === 'left' && (parent.label === '&&' || !!parent.parent?.is('ExpressionStatement')))
  );
}

/** Returns the callback of a `.filter(…)` call, if `result` is its return value. */
export function getFilterPredicate(result: Code): Code | undefined {
  const predicate = result.parent?.is('ReturnStatement') ? result.enclosingFunction : undefined;
  return predicate?.role === 'arguments' && predicate.parent?.head === 'filter' ? predicate : undefined;
}

/** Returns the identity element of the operator above `clause`: false for `||`, otherwise true. */
export function getIdentityElement(clause: Code): boolean {
  return clause.parent?.label !== '||';
}

/** Constant folding: returns the outermost condition whose value follows from forcing `condition` to `to`. */
export function foldCondition(condition: Code, to: boolean): { condition: Code; to: boolean } {
  const { parent } = condition;
  if (parent?.is('UnaryExpression') && parent.label === '!') return foldCondition(parent, !to);
  // An `if` that contains only another `if` has no effect when the inner condition is false.
  const outerNode =
    !to && isIfWithoutElse(parent) && !parent?.previous && !parent?.next ? parent?.parent?.parent : undefined;
  if (isIfWithoutElse(outerNode)) return foldCondition(outerNode?.child('test') as Code, to);
  const shortCircuits = parent?.is('LogicalExpression') && parent.label === (to ? '||' : '&&');
  return parent && shortCircuits && (isInBooleanContext(parent) || isBoolean(parent))
    ? foldCondition(parent, to)
    : { condition, to };
}

/** Forcing such a condition to a constant would also remove the assignment. */
export function containsAssignment(condition: Code): boolean {
  return (
    condition.find(
      (code) =>
        code.is('AssignmentExpression', 'UpdateExpression') && code.enclosingFunction === condition.enclosingFunction,
    ) !== undefined
  );
}

/** Returns `x` for a truthiness, null or type check such as `!x`, `x != null` or `typeof x === 'object'`. */
export function getNullCheckedValue(clause: Code): Code | undefined {
  if (clause.is('Identifier', 'MemberExpression')) return clause;
  if (clause.is('UnaryExpression')) return getNullCheckedValue(clause.children[0] as Code);
  if (!clause.is('BinaryExpression') || !/^[!=]=/.test(clause.label)) return undefined;
  const isNullish = (code: Code): boolean => code.is('NullLiteral') || /^(undefined|void 0)$/.test(code.text);
  const operand = clause.children.some(isNullish)
    ? clause.children.find((code) => !isNullish(code))
    : clause.children.find((code) => code.is('UnaryExpression') && code.label === 'typeof');
  return operand && getNullCheckedValue(operand);
}

/** Whether `clause` is a null or type check of a value that a later clause reads, as `x` is in `x && x.ok`. */
export function isNullGuard(clause: Code): boolean {
  const subject = getNullCheckedValue(clause);
  const condition = subject && clause.closest((code) => !code.parent?.is('LogicalExpression'));
  return !!condition?.find((code) => code.start >= clause.end && code.hash === subject?.hash);
}
