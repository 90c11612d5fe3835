import {
  type Code,
  defineOperator,
  type Filter,
  getAtomicConditions,
  getConstantValue,
  isLoggingOnly,
  type Mutation,
  quote,
  replace,
} from 'diff-mutant/operator';
import {
  rejectClamp,
  rejectEmptinessCheck,
  rejectHandledTie,
  rejectLoopBound,
  rejectNoOpAtBound,
} from './filters/bounds.js';
import { rejectBoundsCheck } from './filters/defensive-checks.js';
import { rejectEquivalentRewrite, rejectRearrangedExpression } from './filters/refactorings.js';

const shiftedOperators: Record<string, string> = { '<': '<=', '<=': '<', '>': '>=', '>=': '>' };

function isComparison(code: Code): boolean {
  return code.is('BinaryExpression') && code.label in shiftedOperators;
}

function shiftBound(bound: Code, rank: number, filters: Filter[] = []): Mutation {
  const [left, right] = bound.children as [Code, Code];
  const { text } = bound.source;
  const [leftText, rightText] = [
    text.slice(bound.start, left.outerNode.end as number),
    text.slice(right.outerNode.start as number, bound.end),
  ];
  return {
    claim: `${quote(bound.label)} changed to ${quote(shiftedOperators[bound.label] ?? '')} in ${quote(bound)}`,
    edit: replace(bound, `${leftText} ${shiftedOperators[bound.label]} ${rightText}`),
    rank,
    filters: [
      rejectEmptinessCheck(bound),
      rejectLoopBound(bound),
      rejectClamp(bound),
      rejectBoundsCheck(bound),
      rejectHandledTie(bound),
      rejectNoOpAtBound(bound),
      ...filters,
    ],
  };
}

/** Returns the comparisons that guard a new statement in `code`, or that read the changed variable `code`. */
function findAffectedBounds(code: Code): Code[] {
  if (code.is('IfStatement') && code.old) {
    const hasNewStatement = code
      .child('consequent')
      ?.children.some((statement) => statement.change === 'added' && !isLoggingOnly(statement));
    return hasNewStatement ? getAtomicConditions(code.child('test') as Code) : [];
  }
  const id = code.is('VariableDeclarator') && code.old && code.enclosingFunction ? code.child('id') : undefined;
  if (!id || getConstantValue(id)?.change === 'same' || !getConstantValue(id)) return [];
  return (id.binding?.references ?? []).flatMap(
    (use) => (use.parent?.lastName === 'length' ? use.parent : use).parent ?? [],
  );
}

export default defineOperator({
  id: 'shift-bound',
  summary: 'A new bound moves by one. So does an old one, if what it measures or what happens past it has changed.',
  rank: 72,
  kinds: ['BinaryExpression', 'IfStatement', 'VariableDeclarator'],
  *mutate(code) {
    if (
      isComparison(code) &&
      (!code.old || code.isRelabeled || code.children.some(({ change }) => change !== 'same'))
    ) {
      yield shiftBound(code, 72, [rejectRearrangedExpression(code), rejectEquivalentRewrite(code)]);
    }
    for (const bound of findAffectedBounds(code)) {
      if (isComparison(bound) && bound.change === 'same') yield shiftBound(bound, 45);
    }
  },
  examples: [
    {
      title: 'A new bound',
      before: 'send(text);',
      after: 'if (text.length <= limit) send(text);',
      mutants: ['if (text.length < limit) send(text);'],
    },
    {
      title: 'An old bound with a new consequence',
      before: 'if (size > max) { skip(); }',
      after: 'if (size > max) { notify(); skip(); }',
      mutants: ['if (size >= max) { notify(); skip(); }'],
    },
    { title: 'A test for emptiness', before: 'send(list);', after: 'if (list.length > 0) send(list);', mutants: [] },
  ],
});
