import { defineOperator, quote, replace } from 'diff-mutant/operator';
import { isInTryBlock, rejectReturnAwait } from './filters/statements.js';

export default defineOperator({
  id: 'remove-await',
  summary: 'A new `await` is removed where the code would still run without it.',
  rank: 88,
  kinds: ['AwaitExpression'],
  *mutate(code) {
    const promise = code.change === 'added' ? code.children[0] : undefined;
    if (!promise) return;
    const isReturned = code.parent?.is('ReturnStatement');
    const isOnOldCall = promise.old !== undefined && !promise.old.parent?.is('AwaitExpression');
    // In new code, an `await` whose value is used is skipped, because the promise would only cause a TypeError.
    const isSequencing =
      code.parent?.is('ExpressionStatement') && (code.parent.next !== undefined || isInTryBlock(code));
    if (!isReturned && !isOnOldCall && !isSequencing) return;
    yield {
      claim: `\`await\` removed from ${quote(promise)}`,
      edit: replace(code, promise),
      rank: isOnOldCall ? 88 : 40,
      unlessProbed: isOnOldCall || isReturned ? undefined : code.parent,
      filters: [rejectReturnAwait(code)],
    };
  },
  examples: [
    {
      title: 'A call that is now awaited',
      before: 'async function stop() { flush(); exit(); }',
      after: 'async function stop() { await flush(); exit(); }',
      mutants: ['async function stop() { flush(); exit(); }'],
    },
    {
      title: '`return await` outside `try` changes nothing',
      before: 'async function load() { return read(); }',
      after: 'async function load() { return await read(); }',
      mutants: [],
    },
  ],
});
