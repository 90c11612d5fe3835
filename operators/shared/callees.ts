import type { Code, Context } from 'diff-mutant/operator';

/** Returns the project's function or constructor that `callee` refers to. */
export function resolveFunction(callee: Code | undefined, context: Context): Code | undefined {
  const value = callee && context.originOf(callee).value;
  const definition = value?.is('Class')
    ? value.child('body')?.children.find(({ name }) => name === 'constructor')
    : value;
  return definition?.is('Function') ? definition : undefined;
}
