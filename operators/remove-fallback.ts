import { createLiteral, defineOperator, isBoolean, isInBooleanContext, quote, replace } from 'diff-mutant/operator';
import { rejectFeatureDetection } from './filters/defensive-checks.js';
import { rejectErrorMessage } from './filters/presentation.js';
import { rejectEquivalentRewrite, rejectRearrangedExpression } from './filters/refactorings.js';
import { isInNewFunction } from './shared/history.js';

const emptyValuePattern = /^(''|""|``|0|false|null|undefined|\[\]|\{\})$/;
export default defineOperator({
  id: 'remove-fallback',
  summary: 'A new `??` or `||` fallback, or a new default of an old parameter, is removed.',
  rank: 80,
  kinds: ['AssignmentPattern', 'LogicalExpression'],
  *mutate(code) {
    const [value, fallback] = code.children;
    if (code.change !== 'added' || !value || !fallback || (fallback.path === 'undefined' && code.label !== '||'))
      return;
    if (code.is('AssignmentPattern')) {
      const isNew = !value.old;
      if (isNew && (fallback.label === 'false' || fallback.is('NullLiteral'))) return;
      if (isNew && fallback.is('ObjectExpression', 'ArrayExpression', 'Function')) return;
      yield {
        claim: `The default ${quote(fallback)} of ${quote(value)} removed`,
        edit: replace(fallback, createLiteral(undefined)),
        ...(isNew && { rank: 50 }),
      };
    }
    if (!code.is('LogicalExpression') || code.label === '&&' || code.parent?.is('ExpressionStatement')) return;
    if (code.label === '||' && (isInBooleanContext(code) || code.children.some(isBoolean))) return;
    // Without its fallback, `x = x || y` is a no-op, which remove-statement already covers.
    if (value.path && code.parent?.change === 'added' && code.parent.head === value.path) return;
    const isInNewCode = code.isEntirelyNew && !code.was;
    if (isInNewCode && fallback.is('NullLiteral')) return;
    // In new code, an empty fallback usually only satisfies the type checker.
    const isDefensive = isInNewCode && emptyValuePattern.test(fallback.text);
    // The new operand may be the left one, with the old value as its fallback.
    const isPrepended = !value.find((part) => part.old) && fallback.old !== undefined && code.was === fallback.old;
    yield {
      claim: isPrepended
        ? `${quote(value)} removed before ${quote(fallback)}`
        : `The fallback ${quote(fallback)} for ${quote(value)} removed`,
      edit: replace(code, isPrepended ? fallback : value),
      rank: isInNewFunction(code) ? 50 : 80,
      unlessProbed: isDefensive ? (code.enclosingFunction ?? code.source.root) : undefined,
      filters: [
        rejectRearrangedExpression(code),
        rejectEquivalentRewrite(code),
        rejectFeatureDetection(value),
        isInNewCode && rejectErrorMessage(code),
      ],
    };
  },
  examples: [
    {
      title: 'A new fallback',
      before: 'name = user.name;',
      after: "name = user.name ?? 'guest';",
      mutants: ['name = user.name;'],
    },
    {
      title: 'A new default',
      before: 'function list(page) {}',
      after: 'function list(page = 1) {}',
      mutants: ['function list(page = undefined) {}'],
    },
    {
      title: 'A clause of a condition is no fallback',
      before: 'if (a) go();',
      after: 'if (a || b) go();',
      mutants: [],
    },
  ],
});
