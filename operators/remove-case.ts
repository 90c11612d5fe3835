import { defineOperator, quote, remove, replace } from 'diff-mutant/operator';
import { rejectRedundantCase } from './filters/statements.js';

export default defineOperator({
  id: 'remove-case',
  summary: 'A new `switch` case is removed.',
  rank: 80,
  kinds: ['SwitchCase'],
  *mutate(code) {
    if (code.change !== 'added') return;
    const test = code.child('test');
    const body = code.list('consequent');

    const isFallthroughTarget = body.length > 0 && code.previous?.list('consequent').length === 0;
    // The preceding cases fall through to its body, so only its test is disabled.
    const edit = isFallthroughTarget && test ? replace(test, 'NaN') : remove(code);
    yield {
      claim: test ? `The case ${quote(test)} removed` : 'The default case removed',
      edit,
      filters: [rejectRedundantCase(code)],
    };
  },
  examples: [
    {
      title: 'A new case',
      before: "switch (unit) { case 's': return 1; }",
      after: "switch (unit) { case 's': return 1; case 'm': return 60; }",
      mutants: ["switch (unit) { case 's': return 1; }"],
    },
    {
      title: 'Reordered cases',
      before: "switch (unit) { case 's': return 1; case 'm': return 60; }",
      after: "switch (unit) { case 'm': return 60; case 's': return 1; }",
      mutants: [],
    },
  ],
});
