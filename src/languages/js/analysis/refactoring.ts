import type { Code } from '../tree/code.js';
import { getConstantValue } from './variables.js';

/** Whether a statement between the initializer `value` and `use` may modify a variable that `value` reads. */
function mayChangeBeforeUse(value: Code, use: Code): boolean {
  const declaration = value.enclosingStatement;
  if (declaration?.parent?.is('Program')) return false;
  const names = new Set(value.findAll((code) => code.is('Identifier')).map((code) => code.label));
  const mayBeModified = (code: Code): boolean => {
    const isWritten = code.role === 'left' && !!code.parent?.is('AssignmentExpression');
    const isArgument = code.role === 'arguments' && code.is('Identifier');
    return (isWritten || isArgument) && names.has(code.path?.split('.')[0] ?? '');
  };
  for (let next = declaration?.next; next && next.end <= use.start; next = next.next)
    if (next.find(mayBeModified)) return true;
  return false;
}

function isSameExpression(old: Code, current: Code): boolean {
  return old.hash === current.hash || (current.old === old && current.change === 'same');
}

/** Detects `const a = b, b = a`, which has no value to follow. */
function isCircular(name: Code): boolean {
  const seen = new Set<Code>();
  let value = getConstantValue(name);
  for (; value && !seen.has(value); value = getConstantValue(value)) seen.add(value);
  return value !== undefined;
}

/** Whether `code` differs from `was` only by extracting or inlining a variable, or by extracting a function. */
export function isExtractedOrInlined(code: Code, was: Code | undefined = code.was): boolean {
  if (!was) return false;
  if (isSameExpression(was, code)) return true;
  const value = isCircular(code) ? undefined : getConstantValue(code);
  if (value?.parent?.change === 'added' && (value.old === was || isExtractedOrInlined(value, was)))
    return !mayChangeBeforeUse(value, code);
  // An existing variable replaces a second read of the property that it holds.
  if (value?.is('MemberExpression') && value.hash === was.hash && !value.find((part) => part.is('CallExpression')))
    return !mayChangeBeforeUse(value, code);
  if (value?.is('AssignmentExpression') && value.parent?.change === 'added' && value.children[0]?.hash === was.hash)
    return true;
  const inlined = getConstantValue(was);
  if (inlined && !inlined.parent?.current && (code.old === inlined || isSameExpression(inlined, code)))
    return !mayChangeBeforeUse(inlined, was);
  const definition = code.is('CallExpression') ? code.child('callee')?.binding?.declaration : undefined;
  const result =
    definition?.change === 'added'
      ? definition.find((descendant) => descendant.is('ReturnStatement'))?.children[0]
      : undefined;
  if (result && was.size > 3 && (result.old === was || result.structuralHash === was.structuralHash)) return true;
  const hasSameForm =
    code.kind === was.kind && code.label === was.label && code.children.length === was.children.length;
  return (
    hasSameForm &&
    code.category === 'expression' &&
    code.children.every((child, index) => isExtractedOrInlined(child, was.children[index]))
  );
}
