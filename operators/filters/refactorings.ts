import {
  areEquivalent,
  type Code,
  defineFilter,
  findNewClauses,
  getAtomicConditions,
  isAssignmentTarget,
  isExtractedOrInlined,
} from 'diff-mutant/operator';
import { findExtractedFunction, isExtractedExpression } from '../shared/extraction.js';
import { getOldCondition } from '../shared/history.js';
import { isFalseOrNullish } from '../shared/values.js';

/** Whether `code`, or an expression that has it as an operand, is equivalent to the code that it replaced. */
export function isEquivalentRewrite(code: Code): boolean {
  const changesAccess = (descendant: Code): boolean =>
    descendant.isRelabeled && descendant.is('MemberExpression', 'CallExpression');
  if (code.was && areEquivalent(code.was, code)) return true;
  const { parent } = code;
  const isOperand =
    code.role === 'callee' || parent?.is('LogicalExpression', 'BinaryExpression', 'UnaryExpression', 'TemplateLiteral');
  return !!parent && !!isOperand && !parent.find(changesAccess) && isEquivalentRewrite(parent);
}

export function areListsEquivalent(oldItems: Code[], newItems: Code[]): boolean {
  return (
    oldItems.length === newItems.length && oldItems.every((old, index) => areEquivalent(old, newItems[index] as Code))
  );
}

/** Such a change is mutated inside the callback. */
function changesOnlyInCallback(clause: Code): boolean {
  const isSameOutsideCallbacks = (code: Code): boolean =>
    code.change === 'same' ||
    (code.change === 'edited' &&
      (code.is('Function') ||
        (!code.isRelabeled &&
          code.children.length === code.old?.children.length &&
          code.children.every(isSameOutsideCallbacks))));
  return clause.change === 'edited' && isSameOutsideCallbacks(clause);
}

function listConnectives(condition: Code): string {
  const connectives = condition.findAll((code) => code.is('LogicalExpression') || code.label === '!');
  return connectives
    .map(({ label }) => label)
    .sort()
    .join();
}

const rewriteReason = 'The new code is another way to write the old code.';

export const rejectEquivalentRewrite = defineFilter('equivalent-rewrite', rewriteReason, isEquivalentRewrite);

export const rejectEquivalentList = defineFilter(
  'equivalent-rewrite',
  rewriteReason,
  (oldItems: Code[], newItems: Code[]) => {
    if (areListsEquivalent(oldItems, newItems)) return true;
    // `x => f(x)` and `x => { f(x); }`.
    const [old, item] = oldItems.length === 1 && newItems.length === 1 ? [oldItems[0], newItems[0]] : [];
    return (old?.isImplicit || item?.isImplicit) && old?.kind !== item?.kind && item?.children[0]?.old;
  },
);

/** Matches `a?.b` in place of `a && a.b`. */
export const rejectShortenedNullGuard = defineFilter(
  'equivalent-rewrite',
  rewriteReason,
  (access: Code, receiver: Code) => {
    const guard = (access.old ?? access.was)?.closest((ancestor) => ancestor.label === '&&' && !ancestor.current);
    return guard?.find((old) => old.path === receiver.path && old.role !== 'object');
  },
);

export const rejectEquivalentCondition = defineFilter(
  'equivalent-condition',
  'The condition has the same clauses and connectives as before.',
  (condition: Code) => {
    const old = getOldCondition(condition);
    if (!old) return isEquivalentRewrite(condition);
    if (areEquivalent(old, condition)) return true;
    return (
      findNewClauses(condition, old).every(changesOnlyInCallback) &&
      getAtomicConditions(old).length === getAtomicConditions(condition).length &&
      listConnectives(old) === listConnectives(condition)
    );
  },
);

/** Matches `x ? show(x) : ''`, where `x` is a new variable that is computed from the value that was tested before. */
export const rejectDerivedCondition = defineFilter(
  'derived-condition',
  'The condition tests a new variable that is derived from the old condition.',
  ({ binding }: Code, oldCondition: Code | undefined) => {
    const value = binding?.declaration.change === 'added' ? binding.declaration.child('init') : undefined;
    const subject = value && oldCondition && getAtomicConditions(oldCondition).findLast((clause) => clause.path)?.path;
    return subject && value.find((code) => code.path === subject && code.role === 'arguments');
  },
);

export const rejectRearrangedExpression = defineFilter(
  'rearranged',
  'The old statement contained the same expression.',
  (code: Code) => {
    const oldStatement =
      code.enclosingStatement?.old ??
      code.closest((ancestor) => ancestor.was ?? ancestor.category === 'statement')?.was;
    return oldStatement?.find(
      (old) => old.change !== 'same' && old.kind === code.kind && old.size === code.size && areEquivalent(old, code),
    );
  },
);

const extractionReason = 'The code was only extracted into a variable or function, or inlined.';

export const rejectExtractedOrInlined = defineFilter('extracted-or-inlined', extractionReason, isExtractedOrInlined);
export const rejectExtractedExpression = defineFilter('extracted-or-inlined', extractionReason, isExtractedExpression);
export const rejectExtractedStatements = defineFilter('extracted-or-inlined', extractionReason, findExtractedFunction);

/** Whether every matched node in `items` has its match in `others`. */
function areMatchesWithin(items: Code[], others: Code[], direction: 'old' | 'current'): boolean {
  const isMatchedElsewhere = (code: Code): boolean =>
    !!code[direction] && code.size > 1 && !others.some((other) => other.contains(code[direction]));
  return !items.some((item) => item.find(isMatchedElsewhere));
}

const movedReason = 'Part of the code moved, so the revert would duplicate or lose it.';

export const rejectMovedItems = defineFilter(
  'moved-code',
  movedReason,
  (oldItems: Code[], newItems: Code[]) =>
    !areMatchesWithin(oldItems, newItems, 'current') || !areMatchesWithin(newItems, oldItems, 'old'),
);

export const rejectMovedExpression = defineFilter('moved-code', movedReason, (code: Code, was: Code) => {
  if (was.find((old) => old.current && old.category !== 'expression' && !code.contains(old.current))) return true;
  // The variable now starts empty, and a later statement assigns its old initializer.
  const variable = code.role === 'init' && isFalseOrNullish(code) ? code.parent?.child('id')?.binding : undefined;
  return variable?.references.some((use) => isAssignmentTarget(use) && use.parent?.child('right')?.hash === was.hash);
});
