import type { Code } from 'diff-mutant/operator';

/** Methods that return the type of their receiver, so that a chain still works without them. */
export const chainableMethods =
  'trim trimStart trimEnd toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase normalize replace replaceAll slice substring substr padStart padEnd sort toSorted reverse toReversed flat'.split(
    ' ',
  );

const otherBuiltInMethods =
  /^(filter|map|flatMap|reduce|forEach|concat|join|split|push|add|set|get|has|test|exec|match|includes|indexOf|find|some|every|then|catch|finally|call|apply|bind|startsWith|endsWith)$/;

/** Whether `callee` is a method of a string, array, map or promise, not a function in a module or object. */
export function isBuiltInMethod(callee: Code): boolean {
  const name = callee.is('MemberExpression') ? (callee.lastName ?? '') : '';
  return otherBuiltInMethods.test(name) || (chainableMethods.includes(name) && !isNamespace(callee.child('object')));
}

export function isNamespace(code: Code | undefined): boolean {
  const declaration = code?.binding?.declaration;
  return (
    !!code?.is('ThisExpression') ||
    /^Import(Default|Namespace)/.test(declaration?.kind ?? '') ||
    declaration?.child('init')?.head === 'require'
  );
}
