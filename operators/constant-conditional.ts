import {
  type Code,
  createLiteral,
  defineOperator,
  findNewClauses,
  getAtomicConditions,
  getFilterPredicate,
  getIdentityElement,
  isBoolean,
  isGuard,
  isInBooleanContext,
  type Mutation,
  quote,
  replace,
} from 'diff-mutant/operator';
import {
  getDefensiveCheckValue,
  rejectBoundsCheck,
  rejectDefensiveCheck,
  rejectFeatureDetection,
  rejectNullGuard,
} from './filters/defensive-checks.js';
import { rejectCacheAccess } from './filters/optimizations.js';
import { rejectErrorMessage, rejectStyling } from './filters/presentation.js';
import { rejectDerivedCondition, rejectEquivalentCondition } from './filters/refactorings.js';
import { rejectAssignment } from './filters/statements.js';
import { getOldCondition, isInNewFunction, isUnchangedCondition } from './shared/history.js';

/** Returns the condition of a branch or loop, or `code` itself if it is a boolean expression. */
function getCondition(code: Code): Code | undefined {
  if (code.is('IfStatement', 'ConditionalExpression', 'WhileStatement', 'DoWhileStatement', 'ForStatement'))
    return code.child('test');
  if (
    isInBooleanContext(code) ||
    (code.role === 'arguments' && !code.was && code.parent?.old) ||
    code.parent?.is('LogicalExpression') ||
    getFilterPredicate(code)
  )
    return undefined;
  if (!code.is('LogicalExpression'))
    return isBoolean(code) &&
      code.is('BinaryExpression') &&
      code.role !== 'arguments' &&
      (!code.old || code.isRelabeled)
      ? code
      : undefined;
  if (code.label === '&&' && code.child('right')?.is('JSXElement', 'JSXFragment')) return code.child('left');
  if (
    isBoolean(code) ||
    (code.label !== '??' &&
      code.children.some(isBoolean) &&
      !code.parent?.is('JSXExpressionContainer', 'ExpressionStatement'))
  )
    return code;
  return code.label === '&&' && code.parent?.is('JSXExpressionContainer', 'ExpressionStatement', 'SpreadElement')
    ? code.child('left')
    : undefined;
}

function forceCondition(
  condition: Code,
  to: boolean,
  rank: number,
  filters: Mutation['filters'],
  unlessProbed?: Code,
): Mutation {
  const claim = `${quote(condition)} forced to \`${to}\``;
  return { claim, edit: replace(condition, createLiteral(to)), forces: { condition, to }, rank, filters, unlessProbed };
}

export default defineOperator({
  id: 'constant-conditional',
  summary: 'A new or changed condition, or just its new clause, becomes true and false.',
  rank: 75,
  options: { precautions: false },
  *mutate(code, { options }) {
    const condition = getCondition(code);
    if (!condition || condition.is('BooleanLiteral', 'NumericLiteral') || isUnchangedCondition(condition)) return;
    const oldCondition =
      getOldCondition(condition) ?? (code.is('LogicalExpression') ? undefined : code.was?.child('test'));
    const sharedFilters = [
      rejectEquivalentCondition(condition),
      rejectDerivedCondition(condition, oldCondition),
      rejectCacheAccess(condition),
      rejectStyling(code),
      rejectErrorMessage(code),
      rejectFeatureDetection(condition),
    ];
    const newClauses = findNewClauses(condition, oldCondition);
    const isLoop = code.category === 'statement' && !code.is('IfStatement');
    if (newClauses.length > 0 && newClauses.length < getAtomicConditions(condition).length) {
      for (const clause of newClauses) {
        const isLast = clause === newClauses.at(-1);
        const filters = [
          ...sharedFilters,
          rejectAssignment(clause),
          rejectFeatureDetection(clause),
          !isLast && rejectNullGuard(clause),
        ];
        yield forceCondition(clause, getIdentityElement(clause), 85, filters);
        if (!isLoop) yield forceCondition(clause, !getIdentityElement(clause), 65, filters);
      }
      return;
    }
    // An infinite loop proves nothing, and the mutants of a loop's body cover a loop that never starts.
    if (isLoop) return;
    sharedFilters.push(rejectAssignment(condition));
    const isNewCheck = !options.precautions && !oldCondition;
    const isDefensive = isNewCheck && getDefensiveCheckValue(condition) !== undefined;
    const operands =
      condition.is('LogicalExpression') && condition.label !== '??' && !isDefensive
        ? getAtomicConditions(condition)
        : [];
    const clauses = operands.map((clause) => {
      const filters = [rejectNullGuard(clause), rejectBoundsCheck(clause), rejectFeatureDetection(clause)];
      return { clause, filters, isDecisive: !filters.some((filter) => filter.matches()) };
    });
    const [firstDecisive, secondDecisive] = clauses.filter(({ isDecisive }) => isDecisive);
    for (const to of [true, false]) {
      // A test that catches the removal of one clause also catches the removal of all clauses.
      const isImplied = firstDecisive?.clause.parent === condition && getIdentityElement(firstDecisive.clause) === to;
      if (isImplied && (!secondDecisive || isInNewFunction(code))) continue;
      const filters = [...sharedFilters, isNewCheck && rejectDefensiveCheck(condition, to)];
      // The mutants of invert-guard take precedence on a guard.
      yield forceCondition(condition, to, 70, filters, isGuard(code) ? condition : undefined);
    }
    for (const { clause, filters } of clauses)
      yield forceCondition(clause, getIdentityElement(clause), 60, [...sharedFilters, ...filters]);
  },
  *mutateTemplate(site) {
    if (site.kind !== 'condition') return;
    for (const text of ['true', 'false'])
      yield { claim: `${quote(site)} forced to \`${text}\``, edit: { start: site.start, end: site.end, text } };
  },
  examples: [
    {
      title: 'A new condition',
      before: 'fee = 5;',
      after: 'fee = member ? 0 : 5;',
      mutants: ['fee = true ? 0 : 5;', 'fee = false ? 0 : 5;'],
    },
    {
      title: 'Only the new clause of an old condition',
      before: 'if (paid) ship();',
      after: 'if (paid && inStock) ship();',
      mutants: ['if (paid && true) ship();', 'if (paid && false) ship();'],
    },
    {
      title: 'A defensive check of an internal value is not forced to `true`',
      before: 'const meta = read();',
      after: 'const meta = read(); if (meta.alias) add(meta.alias);',
      mutants: ['const meta = read(); if (false) add(meta.alias);'],
    },
    {
      title: 'With `precautions`, it is',
      options: { precautions: true },
      before: 'const meta = read();',
      after: 'const meta = read(); if (meta.alias) add(meta.alias);',
      mutants: ['const meta = read(); if (true) add(meta.alias);', 'const meta = read(); if (false) add(meta.alias);'],
    },
    {
      title: 'A condition in JSX',
      before: 'view = <p><Edit /></p>;',
      after: 'view = <p>{owner && <Edit />}</p>;',
      mutants: ['view = <p>{true && <Edit />}</p>;', 'view = <p>{false && <Edit />}</p>;'],
    },
    {
      title: 'Reordered clauses',
      before: 'if (paid && inStock) ship();',
      after: 'if (inStock && paid) ship();',
      mutants: [],
    },
  ],
});
