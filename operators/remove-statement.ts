import {
  type Code,
  containsAssignment,
  defineOperator,
  isGuard,
  isLoggingOnly,
  type Mutation,
  quote,
  remove,
} from 'diff-mutant/operator';
import { rejectCacheAccess } from './filters/optimizations.js';
import { rejectInitialization, rejectRedundantJump, rejectReturnedValue } from './filters/statements.js';
import { isInNewFunction } from './shared/history.js';

/** Removing the only statement of a branch is equivalent to forcing its condition to false. */
function getEquivalentForcing(statement: Code): Mutation['forces'] {
  const branch = statement.parent?.parent;
  const condition = branch?.is('IfStatement') && !branch.child('alternate') ? branch.child('test') : undefined;
  return condition && statement.siblings.every((other) => other === statement || isLoggingOnly(other))
    ? { condition, to: false }
    : undefined;
}

export default defineOperator({
  id: 'remove-statement',
  summary: 'A new call, assignment, `throw`, `return`, `break` or `continue` is removed.',
  rank: 65,
  kinds: ['ExpressionStatement', 'ReturnStatement', 'ThrowStatement', 'BreakStatement', 'ContinueStatement'],
  *mutate(code) {
    if (code.change !== 'added' || code.category !== 'statement') return;
    const effect = code.is('ExpressionStatement') ? code.children[0] : undefined;
    if (effect?.old || effect?.path) return;
    // A new function's local updates show in its result. Its side effects are what tests tend to miss.
    const target = effect?.is('AssignmentExpression', 'UpdateExpression') ? effect.children[0]?.binding : undefined;
    const isInternal =
      isInNewFunction(code) &&
      (code.is('ContinueStatement') || (!!target && !!code.enclosingFunction?.contains(target.id)));
    const containsCallback = effect?.find(
      (descendant) => descendant.is('Function') && !descendant.child('body')?.isImplicit,
    );
    const forces = getEquivalentForcing(code);
    // A guard whose condition assigns is never forced to false, so only this mutant disables it.
    const isNewGuard =
      forces !== undefined &&
      isGuard(forces.condition.parent) &&
      !code.parent?.old &&
      !containsAssignment(forces.condition);
    const isWholeBody = code.parent?.parent?.is('Function') && code.siblings.length === 1 && isInNewFunction(code);
    // If it stores a value that the old statement used directly, the revert is the better mutant.
    const storesOldValue = code.was?.find((old) => old.hash === effect?.child('right')?.hash);
    // For `text = text.trim()`, remove-step gives an equivalent mutant.
    const receiver = effect?.label === '=' ? effect.child('right')?.child('callee')?.child('object')?.path : undefined;
    const isStep = receiver !== undefined && receiver === effect?.head;
    const hasSpecificMutants = containsCallback || isWholeBody || storesOldValue || isStep;
    const localScope = hasSpecificMutants ? code : isNewGuard ? forces.condition : undefined;
    yield {
      claim: `${quote(code)} removed`,
      edit: remove(code),
      forces,
      rank: isInNewFunction(code) ? 45 : 65,
      unlessProbed: isInternal ? code.enclosingFunction : localScope,
      filters: effect
        ? [rejectInitialization(effect), rejectCacheAccess(effect)]
        : [rejectReturnedValue(code), rejectRedundantJump(code)],
    };
  },
  examples: [
    {
      title: 'A new call and a new assignment',
      before: 'function reset() { draw(); }',
      after: 'function reset() { cache.clear(); state.count = 0; draw(); }',
      mutants: ['function reset() { state.count = 0; draw(); }', 'function reset() { cache.clear(); draw(); }'],
    },
    {
      title: 'A missing `return`',
      before: 'function done(error) { if (error) fail(error); succeed(); }',
      after: 'function done(error) { if (error) { fail(error); return; } succeed(); }',
      mutants: ['function done(error) { if (error) { fail(error); } succeed(); }'],
    },
    {
      title: 'Declarations and logging stay',
      before: 'run();',
      after: 'const start = now(); run(); console.log(start);',
      mutants: [],
    },
  ],
});
