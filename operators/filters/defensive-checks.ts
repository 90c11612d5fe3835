import {
  type Code,
  defineFilter,
  getAtomicConditions,
  getConstantValue,
  getNullCheckedValue,
  isAssignmentTarget,
  isNullGuard,
} from 'diff-mutant/operator';

/** Matches `i < list.length` where a later clause reads the list at `i`, and so fails past the end anyway. */
function isBoundsCheck(clause: Code): boolean {
  const [index, length] = clause.label === '<' ? clause.children : [];
  const condition = length?.lastName === 'length' ? clause.closest((code) => code.parent?.label !== '&&') : undefined;
  return !!condition?.find(
    (code) => code.start >= clause.end && code.hash === index?.hash && /^(property|arguments)$/.test(code.role),
  );
}

/** Matches `typeof WeakRef === 'function'`, `Object.hasOwn`, or a constant that is computed from such checks. */
function isFeatureDetection(condition: Code): boolean {
  return getAtomicConditions(condition).every((clause) => {
    const subject = getNullCheckedValue(clause);
    const root = subject?.find((code) => code.is('Identifier', 'ThisExpression'));
    if (!root?.binding) return /^([A-Z][a-z]|(window|document|self|globalThis|navigator)$)/.test(root?.label ?? '');
    if (/supported$/i.test(root.label) && !root.binding.id.enclosingFunction) return true;
    const value = getConstantValue(subject);
    return !!value && value.end <= clause.start && isFeatureDetection(value);
  });
}

/** Returns `x` for `x.length > 0`, `Array.isArray(x)`, or a null or type check of `x`. */
function getCheckedValue(clause: Code): Code | undefined {
  const call = clause.label === '!' ? clause.children[0] : clause;
  if (call?.head === 'isArray') return call.child('arguments');
  const subject = /\.(length|size) ?> ?0$/.test(clause.text) ? clause.children[0] : getNullCheckedValue(clause);
  return /^(length|size)$/.test(subject?.lastName ?? '') ? (subject?.child('object') ?? subject) : subject;
}

/** Returns true if `value` is rooted in a function parameter or a global, so that a test can make it undefined. */
function isCallerSupplied(value: Code): boolean {
  const root = value.find((code) => code.is('Identifier', 'ThisExpression'));
  return root?.binding ? root.binding.isParameter && !!root.binding.declaration.name : !root?.is('ThisExpression');
}

function isCopied({ role, parent }: Code): boolean {
  return role === 'right' ? parent?.label === '=' : role === 'arguments' && parent?.head === 'assign';
}

/**
 * Matches a new `if (value) use(value)` on an internal value, or `if (from.key) to.key = from.key` on any value.
 * Returns the constant that disables the check.
 */
export function getDefensiveCheckValue(condition: Code): boolean | undefined {
  const [first, ...others] = getAtomicConditions(condition) as [Code, ...Code[]];
  const subject = /typeof|isArray/.test(first.text) ? undefined : getCheckedValue(first);
  if (!subject) return undefined;
  // By path, so that `a?.b` and `a.b` are one value.
  const isSubject = (code: Code | undefined): boolean => (code?.path ?? code?.hash) === (subject.path ?? subject.hash);
  if (!others.map(getCheckedValue).every(isSubject)) return undefined;
  const isPresent = !/^(!|===?)$/.test(first.label);
  const branch =
    condition.role === 'test' ? condition.parent?.child(isPresent ? 'consequent' : 'alternate') : undefined;
  const hasOnlyNewCode = (branch?.category === 'block' ? branch.children : [branch]).every(
    (code) => code?.change === 'added',
  );
  const isNew = hasOnlyNewCode || subject.binding?.id.change === 'added';
  const uses = branch?.findAll((code) => isSubject(code) && !isAssignmentTarget(code)) ?? [];
  const isOnlyCopied = branch?.children.length === 1 && uses.every(isCopied);
  return isNew && uses.length > 0 && (isOnlyCopied || !isCallerSupplied(subject)) ? isPresent : undefined;
}

export const rejectNullGuard = defineFilter(
  'null-guard',
  'The clause only protects a later clause that reads the same value.',
  isNullGuard,
);
export const rejectBoundsCheck = defineFilter(
  'bounds-check',
  'The clause only protects a later read at the same index.',
  isBoundsCheck,
);
export const rejectFeatureDetection = defineFilter(
  'feature-detection',
  'The condition depends on the platform, not on any input.',
  isFeatureDetection,
);
export const rejectDefensiveCheck = defineFilter(
  'defensive-check',
  'The checked value is rarely absent, or its absence is harmless.',
  (condition: Code, forcedValue: boolean) => getDefensiveCheckValue(condition) === forcedValue,
);
