import { createLiteral, defineOperator, isBoolean, quote, replace } from 'diff-mutant/operator';

export default defineOperator({
  id: 'drop-result',
  summary: 'A new function that has no branch, or no other mutant, returns nothing.',
  rank: 30,
  kinds: ['Function'],
  *mutate(code) {
    const last = code.name && code.isEntirelyNew ? code.child('body')?.children.at(-1) : undefined;
    const result = last?.is('ReturnStatement') ? last.child('argument') : undefined;
    // A function that this file calls is covered by the mutants of its callers.
    const name = (code.parent?.child('id') ?? code.child('id'))?.binding;
    if (name?.references.some((use) => use.role === 'callee' && !code.contains(use))) return;
    if (!result || result.is('NullLiteral') || result.label === 'false') return;
    const emptyValue = result.is('JSXElement', 'JSXFragment') ? null : isBoolean(result) ? false : undefined;
    const hasBranch = code.find((descendant) => descendant.role === 'test' || descendant.is('LogicalExpression'));
    yield {
      claim: `The result of ${code.name}() replaced by ${quote(String(emptyValue))}`,
      edit: replace(result, createLiteral(emptyValue)),
      unlessProbed: hasBranch && code,
      complements: !hasBranch,
    };
  },
  examples: [
    {
      title: 'A new function with no branch',
      after: 'export const gross = (net) => net * 1.2;',
      mutants: ['export const gross = (net) => undefined;'],
    },
    {
      title: 'An old function',
      before: 'const gross = (net) => net * 1.1;',
      after: 'const gross = (net) => net * 1.2;',
      mutants: [],
    },
  ],
});
