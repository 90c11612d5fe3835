import { type Code, type Context, isExtractedOrInlined, isGuard, isLoggingOnly } from 'diff-mutant/operator';
import { areListsEquivalent } from '../filters/refactorings.js';
import { isExtractedExpression, isOnlyExtracted } from '../shared/extraction.js';
import { isMovedToInitializer } from './declarations.js';
import { isDefinition } from './definitions.js';
import { findDerivedValue } from './expressions.js';
import { isMovedToOtherBlock, isSignificantMove } from './moves.js';

/**
 * How a change affects the old code. `added`: another operator removes it exactly. `incidental`: an equivalent rewrite,
 * a declaration or logging, which is reverted only so that the other reverts work.
 */
export type ChangeKind = 'added' | 'rewritten' | 'incidental';

/** Whether the declaration `old` contained a call that its function no longer makes. */
function hasRemovedCall(old: Code): boolean {
  const currentFunction = old.enclosingFunction?.current;
  // The same call in another old function runs at other times, so it does not count.
  const isInSameFunction = ({ enclosingFunction }: Code): boolean =>
    enclosingFunction === currentFunction || !enclosingFunction?.old;
  const isRemovedCall = (call: Code): boolean =>
    isRemovedBehavior(call) &&
    !currentFunction?.find((code) => code.structuralHash === call.structuralHash && isInSameFunction(code));
  return (
    !!currentFunction && !isDefinition(old) && !!old.find((code) => code.is('CallExpression') && isRemovedCall(code))
  );
}

export function classifyListDifference(oldItems: Code[], newItems: Code[], context: Context): ChangeKind {
  const hasEffect = (item: Code): boolean =>
    !isLoggingOnly(item) && !item.is('VariableDeclaration') && !isDefinition(item);
  if (newItems.some(isSignificantMove)) return 'rewritten';
  if (isOnlyExtracted(oldItems, newItems, context) || areListsEquivalent(oldItems, newItems)) return 'incidental';
  if (oldItems.some((old) => !old.current && !isMovedToInitializer(old) && (hasEffect(old) || hasRemovedCall(old))))
    return 'rewritten';
  return newItems.some((item) => hasEffect(item) && !item.old) ? 'added' : 'incidental';
}

/** Whether `old` was removed and had an effect, as opposed to a declared name or a block. */
function isRemovedBehavior(old: Code): boolean {
  const isKey = !old.is('RestElement') && old.closest((ancestor) => ancestor.kind.endsWith('Pattern'));
  const isStructural = old.category === 'block' || old.binding?.id === old || isKey;
  return !old.current && !isStructural && !old.closest(isLoggingOnly);
}

/** Whether the clause that was removed from `was` is now tested by a new, earlier guard. */
function isMovedIntoGuard(code: Code, was: Code): boolean {
  const removedClause =
    was.is('LogicalExpression') && code.old?.parent === was ? was.children.find((old) => old !== code.old) : undefined;
  const subject = removedClause?.find((old) => old.path)?.path;
  const isNewGuard = (statement: Code): boolean =>
    statement.change === 'added' &&
    statement.end <= code.start &&
    isGuard(statement) &&
    !!statement.child('test')?.find((descendant) => descendant.path === subject);
  return subject !== undefined && !!code.closest((ancestor) => ancestor.children.some(isNewGuard));
}

export function classifyEdit(code: Code, old: Code, context: Context): ChangeKind {
  if (
    isExtractedExpression(code, old, context) ||
    isExtractedOrInlined(code, old) ||
    isMovedIntoGuard(code, old) ||
    isLoggingOnly(code.enclosingStatement ?? code)
  )
    return 'incidental';
  const isKept = (descendant: Code): boolean => descendant.change === 'same' && code.contains(descendant.current);
  const wraps = code.size > old.size && (isKept(old) || (code.old === old && old.children.every(isKept)));
  const input =
    code.is('CallExpression') && old.is('CallExpression') && code.head !== old.head
      ? code.child('arguments')
      : undefined;
  const hasNewCallee =
    code.role === 'callee' || (!!input && !!old.find((descendant) => descendant.hash === input.hash));
  if (wraps || hasNewCallee || findDerivedValue(code, old)) return 'added';
  return code.category === 'expression' || old.find(isRemovedBehavior) || code.find(isMovedToOtherBlock)
    ? 'rewritten'
    : 'incidental';
}
