import { type Code, type Context, formatCallName, type Mutation, quote, replaceItems } from 'diff-mutant/operator';
import { rejectPossiblyChangedSignature } from '../filters/signatures.js';

/** Reverts `f(b, c, z)` to `f(a, z)` in one mutant, because reverting one argument would shift the others. */
export function* revertArguments(call: Code, context: Context): Iterable<Mutation> {
  if (!call.is('CallExpression', 'NewExpression') || !call.old || call.old.head !== call.head) return;
  for (const { olds: oldItems, news: newItems, previous, next } of call.gaps('arguments')) {
    const [old] = oldItems;
    if (
      !old ||
      !next ||
      newItems.length === 0 ||
      oldItems.length === newItems.length ||
      oldItems.some((item) => item.current)
    )
      continue;
    yield {
      claim: `Argument ${quote(old)} of ${formatCallName(call)} restored`,
      edit: replaceItems({ parent: call, role: 'arguments', items: newItems, previous }, oldItems),
      was: call.old.text,
      filters: [rejectPossiblyChangedSignature(call, context)],
    };
  }
}
