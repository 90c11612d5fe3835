import type { Code } from 'diff-mutant/operator';

const maxOptionCount = 4;

/** Whether `object` is in a call's arguments, and either existed before or is a short trailing argument. */
export function isOptionsObject(object: Code): boolean {
  const argument = object.closest((code) => !code.parent?.is('ObjectExpression', 'ObjectProperty'));
  if (argument?.role !== 'arguments') return false;
  if (object.old) return true;
  if (object.next || object.was || /^(assign|defineProperty|set|push)$/.test(object.parent?.head ?? '')) return false;
  return object.children.length <= maxOptionCount && (!!object.previous || !!object.parent?.old);
}
