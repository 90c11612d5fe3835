import { type Code, defineOperator, replace } from 'diff-mutant/operator';
import { rejectIgnoredBlock, rejectRethrow } from './filters/statements.js';

export default defineOperator({
  id: 'remove-handler',
  summary: 'A new `catch` or `finally`, as a clause or on a promise, is removed.',
  rank: 80,
  kinds: ['CallExpression', 'CatchClause', 'BlockStatement'],
  *mutate(code) {
    if (code.change !== 'added') return;
    const promise = /^(catch|finally)$/.test(code.head ?? '') ? code.child('callee')?.child('object') : undefined;
    if (promise) yield { claim: `.${code.head}() removed from the promise`, edit: replace(code, promise) };
    const statement = code.parent?.is('TryStatement') && code.role !== 'block' ? code.parent : undefined;
    const block = statement?.child('block');
    if (!statement || !block || code.children.length === 0) return;
    const isCatch = code.role === 'handler';
    const body = isCatch ? (code.child('body') as Code) : code;

    const other = statement.child(isCatch ? 'finalizer' : 'handler');
    yield {
      claim: isCatch ? 'The `catch` clause removed' : 'The `finally` block removed',
      edit: other ? replace(statement, 'try ', block, isCatch ? ' finally ' : ' ', other) : replace(statement, block),
      unlessProbed: isCatch ? undefined : code,
      filters: [isCatch && rejectRethrow(code), rejectIgnoredBlock(body)],
    };
  },
  examples: [
    {
      title: 'A new `catch`',
      before: 'data = parse(text);',
      after: 'try { data = parse(text); } catch { data = null; }',
      mutants: ['{ data = parse(text); }'],
    },
    {
      title: 'A new `finally`',
      before: 'try { work(); } catch { retry(); }',
      after: 'try { work(); } catch { retry(); } finally { unlock(); }',
      mutants: ['try { work(); } catch { retry(); }'],
    },
    { title: 'On a promise', before: 'send(mail);', after: 'send(mail).catch(report);', mutants: ['send(mail);'] },
    { title: 'An old `catch`', before: 'try { a(); } catch {}', after: 'try { a(); b(); } catch {}', mutants: [] },
  ],
});
