import {
  type Code,
  type Context,
  getConstantValue,
  getRequiredModule,
  isExtractedOrInlined,
  isInBooleanContext,
  type Mutation,
  quote,
  replace,
} from 'diff-mutant/operator';
import { rejectDeadClause } from '../filters/dead-code.js';
import { rejectChangedDestructuring, rejectChangedType } from '../filters/incompatible-code.js';
import { isErrorMessage, isStyling, rejectVersion } from '../filters/presentation.js';
import {
  rejectEquivalentRewrite,
  rejectExtractedExpression,
  rejectExtractedOrInlined,
  rejectMovedExpression,
} from '../filters/refactorings.js';
import { rejectChangedParameter, rejectChangedSignature } from '../filters/signatures.js';
import { isFalseOrNullish } from '../shared/values.js';

/** An edit of more nodes is a rewrite. Reverting it says little, so that is only a fallback. */
export const maxEditSize = 30;

function isReordered(code: Code): boolean {
  const isFromSibling = (child: Code): boolean =>
    child.old?.parent === code.old && !child.isListItem && child.old?.role !== child.role;
  const isMoved = (role: string): boolean =>
    code.gaps(role).some(({ news }) => news.some((item) => item.old?.parent === code.old));
  return code.children.some(isFromSibling) || isMoved('arguments') || isMoved('elements');
}

/** Names, keys and template elements can be replaced only together with their parent. */
function isInseparable(code: Code): boolean {
  return (
    code.is('Name', 'TemplateElement', 'JSXIdentifier', 'JSXText') ||
    code.role === 'key' ||
    (code.role === 'value' && !!code.parent?.is('JSXAttribute') && code.kind !== code.was?.kind)
  );
}

function hasOwnEdit(code: Code): boolean {
  return code.isRelabeled || code.was !== code.old || (code.is('MemberExpression') && code.children.some(hasOwnEdit));
}

/** Whether several children changed together, so that reverting only one would give code that never existed. */
function hasCoupledEdits(code: Code, old: Code): boolean {
  if (code.is('AssignmentExpression'))
    return code.children.every((side) => hasOwnEdit(side) && !isExtractedOrInlined(side));
  const callee = code.child('callee');
  const isSwapped = !!callee && code.head !== old.head && (callee.change !== 'same' || callee.was !== callee.old);
  const hasRemovedSpread = old.list('arguments').some((argument) => argument.is('SpreadElement') && !argument.current);
  return (
    (hasRemovedSpread && code.children.length > old.children.length) ||
    (isSwapped && code.list('arguments').some((argument) => argument.change !== 'same')) ||
    ((isSwapped || code.is('TemplateLiteral')) && code.children.length !== old.children.length)
  );
}

function isEditRoot(code: Code): boolean {
  const { was, old } = code;
  if (!was || !isExpression(code) || !isExpression(was)) return false;
  if (was !== old || code.isRelabeled || isReordered(code) || hasCoupledEdits(code, old)) return true;
  return code.children.some(
    (child) => isInseparable(child) && !child.is('JSXText') && (child.isRelabeled || child.was !== child.old),
  );
}

export function isExpression(code: Code): boolean {
  const isReplaced = code.was !== code.old || (code.change === 'removed' && !code.current);
  return code.category === 'expression' || (code.category === 'function' && code.role === 'arguments' && isReplaced);
}

/** Whether `code` is at a position where a value is read, as opposed to declared, assigned or imported. */
export function isValue(code: Code): boolean {
  // A JSX tag can be reverted only together with its closing tag.
  if (code.closest((ancestor) => ancestor.role === 'name')) return false;
  if (
    /Pattern$|^(Import|Export|Variable|Rest|Class|Catch|TS)|^JSX(Opening|Member|Namespaced)/.test(code.kind) ||
    (isInseparable(code) && !code.is('JSXText'))
  )
    return false;
  if (
    code.closest(
      (ancestor) =>
        (ancestor.role === 'id' || ancestor.role === 'params' || ancestor.is('ObjectPattern')) &&
        !code.closest((descendant) => descendant.role === 'right'),
    )
  )
    return false;
  return (
    !/^(Import|Export(Named|All))/.test(code.enclosingStatement?.kind ?? '') &&
    !getRequiredModule(code.parent) &&
    !getRequiredModule(code)
  );
}

/** Whether `code` is inside an old expression that `outer` only wraps, which makes it a separate edit. */
function isInWrappedExpression(code: Code, outer: Code): boolean {
  const wrapped = outer.was?.current;
  return (
    !!wrapped && wrapped !== outer && wrapped !== code && wrapped.head === outer.was?.head && wrapped.contains(code)
  );
}

export function* revertExpression(code: Code, context: Context): Iterable<Mutation> {
  const { was, parent } = code;
  if (!was || !parent || !isEditRoot(code) || !isValue(code)) return;
  const outer = parent.closest(
    (ancestor) =>
      ancestor.category !== 'expression' ||
      (isEditRoot(ancestor) && isValue(ancestor) && !isInWrappedExpression(code, ancestor)),
  );
  if (outer?.category === 'expression') return;
  // An inline callback that became a named function is mutated at its definition.
  if (was.is('Function') && code.path) return;
  const isLowValue =
    (isFalseOrNullish(code) && isFalseOrNullish(was)) || isErrorMessage(code) || code.is('JSXText') || isStyling(code);
  yield {
    claim: `${quote(code)} reverted to ${quote(was)}`,
    edit: replace(code, was),
    unlessProbed: isLowValue ? code.source.root : getFallbackScope(code, was),
    ...(isLowValue && { rank: 20 }),
    filters: [
      rejectVersion(code),
      rejectEquivalentRewrite(code),
      rejectExtractedOrInlined(code),
      rejectExtractedExpression(code, was, context),
      rejectChangedDestructuring(code.role === 'callee' ? parent : code),
      rejectChangedType([was]),
      rejectDeadClause(code, was),
      was === code.old && isReordered(code) && rejectChangedSignature(code, context),
      rejectChangedParameter(code, was, context),
      rejectMovedExpression(code, was),
    ],
  };
}

/** Returns the initializer of the new variable that `code` names, if it is computed from `was`. */
export function findDerivedValue(code: Code, was: Code): Code | undefined {
  const value = getConstantValue(code);
  const isInput = (descendant: Code): unknown =>
    descendant.role === 'arguments'
      ? was.find((old) => old.hash === descendant.hash)
      : descendant !== value && descendant.hash === was.hash;
  return value?.change === 'added' && value.find(isInput) ? value : undefined;
}

/** Returns the node in which a more specific mutant would supersede this revert. */
function getFallbackScope(code: Code, was: Code): Code | undefined {
  if (code.role === 'callee') return code.parent;
  if (code.is('CallExpression') && was.is('CallExpression') && code.head !== was.head) return code;
  const variable = findDerivedValue(code, was);
  if (variable) return variable;
  const wraps =
    was.size <= code.size &&
    code.is('CallExpression', 'LogicalExpression', 'ConditionalExpression', 'AwaitExpression') &&
    code !== was.current &&
    was.find((old) => old.size * 2 > was.size && code.contains(old.current));
  const addsClause = isInBooleanContext(code) && code.is('LogicalExpression') && code.size > was.size;
  const isLarge = Math.max(code.size, was.size) > maxEditSize && was !== code.old;
  return wraps || addsClause || isLarge || code.is('RegExpLiteral') ? code : undefined;
}
