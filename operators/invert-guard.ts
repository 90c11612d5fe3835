import { createLiteral, defineOperator, isGuard, quote, replace } from 'diff-mutant/operator';
import { rejectFeatureDetection } from './filters/defensive-checks.js';
import { rejectCacheAccess, rejectFastPath } from './filters/optimizations.js';
import { rejectEquivalentCondition } from './filters/refactorings.js';
import { rejectAssignment } from './filters/statements.js';
import { isUnchangedCondition } from './shared/history.js';

export default defineOperator({
  id: 'invert-guard',
  summary: 'A new or changed guard is inverted, and forced to false.',
  rank: 90,
  kinds: ['IfStatement'],
  *mutate(code) {
    const test = isGuard(code) ? code.child('test') : undefined;
    if (!test || isUnchangedCondition(test)) return;
    const rewriteFilter = rejectEquivalentCondition(test);
    const operand = test.is('UnaryExpression') && test.label === '!' ? test.children[0] : undefined;
    const isSimple = test.is('Identifier', 'MemberExpression', 'CallExpression');
    yield {
      claim: `The guard ${quote(test)} inverted`,
      edit: operand ? replace(test, operand) : isSimple ? replace(test, '!', test) : replace(test, '!(', test, ')'),
      rank: 55,
      filters: [rewriteFilter],
    };
    yield {
      claim: `The guard ${quote(test)} forced to \`false\``,
      edit: replace(test, createLiteral(false)),
      forces: { condition: test, to: false },
      filters: [
        rewriteFilter,
        rejectAssignment(test),
        rejectCacheAccess(test),
        rejectFastPath(code),
        rejectFeatureDetection(test),
      ],
    };
  },
  examples: [
    {
      title: 'A new guard',
      before: 'function pay(sum) { send(sum); }',
      after: 'function pay(sum) { if (sum <= 0) return; send(sum); }',
      mutants: [
        'function pay(sum) { if (false) return; send(sum); }',
        'function pay(sum) { if (!(sum <= 0)) return; send(sum); }',
      ],
    },
    {
      title: 'A changed guard',
      before: 'if (!user) throw denied;',
      after: 'if (!user.active) throw denied;',
      mutants: ['if (false) throw denied;', 'if (user.active) throw denied;'],
    },
    {
      title: 'An old guard next to a change is not mutated',
      before: 'function pay(sum) { if (sum <= 0) return; send(sum); }',
      after: 'function pay(amount) { if (amount <= 0) return; send(amount, now); }',
      mutants: [],
    },
  ],
});
