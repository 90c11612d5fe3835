import {
  createLiteral,
  defineOperator,
  findNewClauses,
  getAtomicConditions,
  getFilterPredicate,
  getIdentityElement,
  quote,
  replace,
} from 'diff-mutant/operator';
import { rejectNullGuard } from './filters/defensive-checks.js';

export default defineOperator({
  id: 'remove-filter',
  summary: 'A new `.filter(…)`, or a new clause of its predicate, is removed.',
  rank: 90,
  *mutate(code) {
    const list =
      code.is('CallExpression') && code.head === 'filter' ? code.child('callee')?.child('object') : undefined;
    const [predicate, ...rest] = list ? code.list('arguments') : [];
    if (list && predicate && code.old?.head !== 'filter') {
      // `_.filter(items, test)` takes its list as an argument.
      const isUtility = rest.length > 0 && !predicate.is('Function');
      yield {
        claim: `The filter ${quote(isUtility ? (rest[0] ?? predicate) : predicate)} removed`,
        edit: replace(code, isUtility ? predicate : list),
      };
    }
    if (!getFilterPredicate(code)) return;
    const oldPredicate = code.was ?? code.old;
    const isSingleClause = getAtomicConditions(code).length === 1;
    if (isSingleClause && !oldPredicate) return;
    for (const clause of findNewClauses(code, oldPredicate)) {
      const other = clause.parent?.children.find((operand) => operand !== clause);
      yield {
        claim: `${quote(clause)} removed from the filter`,
        edit: other ? replace(clause.parent ?? clause, other) : replace(clause, createLiteral(true)),
        forces: { condition: clause, to: getIdentityElement(clause) },
        unlessProbed: isSingleClause ? clause : undefined,
        filters: [!oldPredicate && rejectNullGuard(clause)],
      };
    }
  },
  examples: [
    {
      title: 'A new filter',
      before: 'names = users.map(nameOf);',
      after: 'names = users.filter((u) => u.active).map(nameOf);',
      mutants: ['names = users.map(nameOf);'],
    },
    {
      title: 'A new clause of an old filter',
      before: 'shown = users.filter((u) => u.active);',
      after: 'shown = users.filter((u) => u.active && !u.banned);',
      mutants: ['shown = users.filter((u) => u.active);'],
    },
    {
      title: 'An old filter with a renamed parameter',
      before: 'shown = users.filter((u) => u.active);',
      after: 'shown = users.filter(function (user) { return user.active; });',
      mutants: [],
    },
  ],
});
