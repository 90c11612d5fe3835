import { defineOperator, quote, replace } from 'diff-mutant/operator';
import { rejectRearrangedExpression } from './filters/refactorings.js';
import { isInNewFunction } from './shared/history.js';
import { chainableMethods, isNamespace } from './shared/methods.js';

export default defineOperator({
  id: 'remove-step',
  summary: 'A new step of a method chain, such as `.trim()`, `.slice()`, `.sort()` or `.replace()`, is removed.',
  rank: 86,
  options: { methods: chainableMethods },
  kinds: ['CallExpression'],
  *mutate(code, { options }) {
    const receiver = code.change === 'added' ? code.child('callee')?.child('object') : undefined;
    if (!receiver || isNamespace(receiver) || /^(filter|catch|finally|entries)$/.test(code.head ?? '')) return;
    // Any method counts if its receiver is the old expression, which worked without it.
    const wasInserted = code.was !== undefined && code.was.current === receiver && code.was.size > 1;
    if (!wasInserted && (!options.methods.includes(code.head ?? '') || code.parent?.is('ExpressionStatement'))) return;
    // In new code a slice is the computation itself, unless it starts at 0 and so limits a length.
    const isSlice =
      /^(slice|substring|substr)$/.test(code.head ?? '') &&
      code.child('arguments')?.label !== '0' &&
      code.child('arguments');
    if (isSlice && !code.was) return;
    const step = code.source.text.slice(receiver.outerNode.end as number, code.end);
    yield {
      claim: `The step ${quote(step)} removed`,
      edit: replace(code, receiver),
      rank: isInNewFunction(code) ? 50 : 86,
      filters: [rejectRearrangedExpression(code)],
    };
  },
  examples: [
    {
      title: 'Two new steps',
      before: 'key = email;',
      after: 'key = email.trim().toLowerCase();',
      mutants: ['key = email.trim();', 'key = email.toLowerCase();'],
    },
    { title: 'A step that changes the type of the value', before: '', after: "parts = line.split(',');", mutants: [] },
  ],
});
