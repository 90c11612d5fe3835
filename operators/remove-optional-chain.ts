import { type Code, defineOperator, quote, replace } from 'diff-mutant/operator';
import { rejectEquivalentRewrite, rejectShortenedNullGuard } from './filters/refactorings.js';

/** Whether `code` replaced old code that had neither `?.` nor `&&`. */
function replacesUnguardedCode(code: Code): boolean {
  return code.was !== undefined && !code.was.find((old) => old.label === '?.' || old.label === '&&');
}

export default defineOperator({
  id: 'remove-optional-chain',
  summary: 'A new `?.` in old code becomes a plain access.',
  rank: 86,
  kinds: ['MemberExpression', 'CallExpression'],
  *mutate(code) {
    const receiver = code.label === '?.' ? code.children[0] : undefined;
    if (!receiver || (!code.isRelabeled && (code.old || !replacesUnguardedCode(code)))) return;
    const offset = code.source.text.indexOf('?.', receiver.outerNode.end as number);
    const rest = code.source.text.slice(offset + 2, code.end);
    const plainAccess = code.source.text.slice(code.start, offset) + (/^\s*[[(<]/.test(rest) ? '' : '.') + rest;
    yield {
      claim: `\`?.\` after ${quote(receiver)} replaced by a plain access`,
      edit: replace(code, plainAccess),
      filters: [rejectEquivalentRewrite(code), rejectShortenedNullGuard(code, receiver)],
    };
  },
  examples: [
    {
      title: 'A new `?.`',
      before: 'city = user.address.city;',
      after: 'city = user.address?.city;',
      mutants: ['city = user.address.city;'],
    },
    { title: 'An optional call', before: 'onDone(result);', after: 'onDone?.(result);', mutants: ['onDone(result);'] },
    {
      title: 'A check that was only shortened',
      before: 'city = user && user.city;',
      after: 'city = user?.city;',
      mutants: [],
    },
  ],
});
