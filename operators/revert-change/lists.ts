import { type Code, type Context, isLoggingOnly, type Mutation, quote, replaceItems } from 'diff-mutant/operator';
import { rejectDeadBranch, rejectDeadStores } from '../filters/dead-code.js';
import { rejectChangedJumpTarget, rejectChangedType } from '../filters/incompatible-code.js';
import { isStyling } from '../filters/presentation.js';
import { rejectEquivalentList, rejectExtractedStatements, rejectMovedItems } from '../filters/refactorings.js';
import { rejectRemovedParameters } from '../filters/signatures.js';
import { isMovedToInitializer } from './declarations.js';
import { maxEditSize } from './expressions.js';
import { revertMove } from './moves.js';

const maxRestoredItems = 50;
const listRoles = ['body', 'consequent', 'cases', 'arguments', 'properties', 'elements', 'attributes', 'children'];

function isIrrelevant(item: Code): boolean {
  if (isStyling(item) || isMovedToInitializer(item)) return true;
  // A method of an object argument is a hook, which the callee runs if it is present.
  if (item.is('Function') && item.parent?.role === 'arguments') return false;
  const isDefinition = item.is('VariableDeclaration', 'Function', 'Class') || /^(Import|Export|TS)/.test(item.kind);
  // An export or an assigned method was removed together with its callers.
  const isExportOrMethod =
    /^(module\.)?exports\b/.test(item.enclosingStatement?.head ?? '') ||
    (item.is('ExpressionStatement') && item.children[0]?.child('right')?.name);
  return isDefinition || !!isExportOrMethod || isLoggingOnly(item);
}

/** Restores each changed range of statements, arguments, entries or props. */
export function* revertLists(code: Code, context: Context): Iterable<Mutation> {
  if (!code.old || code.is('ClassBody', 'ObjectPattern', 'ArrayPattern')) return;
  for (const role of listRoles) {
    if (!code.old.child(role)?.isListItem) continue;
    // The old arguments do not apply to a different callee.
    if (role === 'arguments' && code.head !== code.old.head) continue;
    for (const { olds: oldItems, news: newItems, previous, next } of code.gaps(role)) {
      if (role === 'arguments' && next) continue;
      for (const item of newItems) yield* revertMove(item, code);
      const isExpressionList = oldItems[0]?.category === 'expression';
      const removed = isExpressionList
        ? oldItems.filter((old) => !old.current && !newItems.some((item) => item.was === old))
        : oldItems;
      const replaced = isExpressionList ? [] : newItems;
      if (removed.every(isIrrelevant) || removed.length > maxRestoredItems) continue;
      if (isExpressionList && role !== 'attributes' && role !== 'properties' && newItems.length > 0) continue;

      const size = [...removed, ...replaced].reduce((sum, item) => sum + item.size, 0);
      const isOnlyWrapped = removed.every((old) => old.current);
      const subject = removed.find((old) => !isIrrelevant(old)) as Code;
      const first = replaced.find((item) => !isIrrelevant(item)) ?? replaced[0];
      yield {
        claim: first
          ? `${quote(first)} reverted to ${quote(subject)}`
          : `Deleted ${isExpressionList ? 'code' : 'statement'} restored: ${quote(subject)}`,
        edit: replaceItems({ parent: code, role, items: replaced, previous }, removed),
        was: code.old.source.text.slice(removed[0]?.start, removed.at(-1)?.end),
        unlessProbed: isOnlyWrapped || size > 2 * maxEditSize ? first : undefined,
        rank: first ? 85 : 70,
        filters: [
          role === 'arguments' && rejectRemovedParameters(code, context),
          rejectChangedJumpTarget(removed, code),
          rejectExtractedStatements(removed, replaced, context),
          rejectDeadBranch(removed, replaced, code),
          rejectDeadStores(removed, replaced),
          rejectEquivalentList(removed, replaced),
          rejectChangedType(removed),
          rejectMovedItems(removed, replaced),
        ],
      };
    }
  }
}
