import {
  type Code,
  type Context,
  createLiteral,
  defineOperator,
  formatCallName,
  type Mutation,
  quote,
  remove,
  replace,
} from 'diff-mutant/operator';
import { rejectStyling } from './filters/presentation.js';
import { isMiddleware } from './shared/middleware.js';
import { isOptionsObject } from './shared/options.js';
import { isFalseOrNullish } from './shared/values.js';

function isNewArgument(argument: Code, call: Code, context: Context): boolean {
  if (argument.was || argument.path === 'undefined' || isMiddleware(argument)) return false;
  const oldCall = call.old;
  if (oldCall && oldCall.head === call.head) {
    const difference = call.gaps('arguments').find(({ news }) => news.includes(argument));
    if (difference?.olds.some((old) => difference.next || old.is('SpreadElement'))) return false;
    return call.list('arguments').length > oldCall.list('arguments').length && !oldCall.contains(argument.old);
  }
  // In a new call, only an argument for a parameter with a default counts, and never the old value that it wraps.
  if (!argument.previous || argument.contains(call.was?.current)) return false;
  const callee = call.child('callee');
  const definition =
    callee?.binding?.declaration.is('ImportSpecifier') || !callee?.binding ? undefined : context.originOf(callee).value;
  const parameter = definition?.list('params')[argument.siblings.indexOf(argument)];
  return !call.old && !!parameter?.is('AssignmentPattern') && parameter.child('right')?.hash !== argument.hash;
}

function* dropOptionKeys(object: Code, call: Code): Iterable<Mutation> {
  for (const key of object.children) {
    if (key.change !== 'added' || key.was || key.child('value')?.is('Function') || key.is('Function')) continue;
    yield {
      claim: `${key.head ? `Option ${quote(key.head)}` : quote(key)} dropped from ${formatCallName(call)}`,
      edit: remove(key),
      rank: call.old ? 90 : 60,
      filters: [rejectStyling(object)],
    };
  }
}

export default defineOperator({
  id: 'drop-argument',
  summary: 'A new argument, or a new key in an options object, is dropped at one call site at a time.',
  rank: 90,
  kinds: ['ObjectExpression', 'CallExpression', 'NewExpression'],
  *mutate(code, context) {
    if (code.is('ObjectExpression') && isOptionsObject(code)) {
      yield* dropOptionKeys(code, code.closest((ancestor) => ancestor.role === 'arguments')?.parent as Code);
    }
    if (code.is('ObjectExpression') || (/Error$/.test(code.head ?? '') && !code.old)) return;
    for (const argument of code.list('arguments')) {
      if (!isNewArgument(argument, code, context)) continue;
      yield {
        claim: `Argument ${quote(argument)} dropped from ${formatCallName(code)}`,
        edit:
          argument.next && !argument.is('SpreadElement')
            ? replace(argument, createLiteral(undefined))
            : remove(argument),
        unlessProbed: isFalseOrNullish(argument)
          ? code.source.root
          : argument.is('ObjectExpression')
            ? argument
            : undefined,
        filters: [rejectStyling(code)],
      };
    }
  },
  examples: [
    {
      title: 'New arguments; one that is not last becomes `undefined`',
      before: 'merge(a, b);',
      after: 'merge(a, b, limit, strict);',
      mutants: ['merge(a, b, undefined, strict);', 'merge(a, b, limit);'],
    },
    {
      title: 'A new key in an options object',
      before: 'fetch(url, { method });',
      after: 'fetch(url, { method, signal });',
      mutants: ['fetch(url, { method });'],
    },
    { title: 'An argument that was replaced is not new', before: 'wait(short);', after: 'wait(long);', mutants: [] },
  ],
});
