import {
  type Code,
  type Context,
  createLiteral,
  defineOperator,
  isBoolean,
  isInBooleanContext,
  type Mutation,
  type Piece,
  remove,
  replace,
} from 'diff-mutant/operator';
import { findHelperCall, type HelperCall } from '../shared/helper-calls.js';
import { findDelegateCall, mapDelegateArguments } from './delegate-call.js';
import { examples } from './examples.js';

interface Substitute {
  name: string;
  pieces: Piece[];
  /** True if it was called here before the change, in which case the helper need not delegate to it. */
  isOldCallee?: boolean;
}

/** In order of preference: the configured substitute, the helper's delegate, the old callee. */
function findSubstitute(call: Code, callee: Code, { oldCall }: HelperCall, context: Context): Substitute | undefined {
  const rest = call.source.text.slice(callee.outerNode.end as number, call.end);
  const configured = context.getSubstitute(callee);
  if (configured) return { name: configured.text, pieces: [configured, rest] };
  const helper = context.originOf(callee).value;
  const delegateCall = findDelegateCall(helper);
  const delegate = delegateCall?.child('callee');
  const reference = delegate && context.createReference(callee, delegate);
  const siteArguments = helper && delegateCall && mapDelegateArguments(delegateCall, helper, call);
  // A helper that only forwards its argument is equivalent to its delegate.
  const isAlias =
    delegateCall?.parent?.is('ReturnStatement') &&
    delegateCall.parent.siblings.length === 1 &&
    delegateCall.child('arguments')?.is('Identifier');
  if (reference && siteArguments && !isAlias)
    return { name: delegate.path ?? reference.text, pieces: [reference, '(', ...siteArguments, ')'] };
  const old = oldCall?.child('callee');
  if (!oldCall || !old) return undefined;
  const hasOldArguments =
    call.was === call.old && call.list('arguments').every((argument) => argument.old?.parent === oldCall);
  return {
    name: old.path ?? old.text,
    isOldCallee: true,
    pieces: hasOldArguments ? [old, rest] : [call.was as Code],
  };
}

function createBypass(call: Code, { value }: HelperCall, name: string): Omit<Mutation, 'helper'> | undefined {
  const statement = call.enclosingStatement;
  if (!value) {
    const isAlone =
      statement?.is('ExpressionStatement') &&
      statement.end - call.end <= 1 &&
      statement.children[0]?.is('CallExpression', 'AwaitExpression');
    return statement && isAlone ? { claim: `The check ${name}() removed`, edit: remove(statement) } : undefined;
  }
  if (!isInBooleanContext(call) || !(isBoolean(call) || call.change === 'same'))
    return { claim: `${name}() bypassed`, edit: replace(call, value) };
  return {
    claim: `The check ${name}() forced to \`true\``,
    edit: replace(call, createLiteral(true)),
    forces: { condition: call, to: true },
  };
}

function* bypassReference(helper: Code, context: Context): Iterable<Mutation> {
  const name = helper.lastName ?? helper.text;
  const delegate = findDelegateCall(context.originOf(helper).value)?.child('callee');
  const substitute = context.getSubstitute(helper) ?? (delegate && context.createReference(helper, delegate));
  yield {
    claim: substitute ? `${name}() replaced by ${substitute.text}()` : `${name}() bypassed`,
    edit: replace(helper, substitute ?? '(value) => value'),
    helper: { name, ...(substitute && { substitute: substitute.text }) },
  };
}

export default defineOperator({
  id: 'bypass-helper',
  summary: 'A newly applied helper is bypassed, one call site at a time.',
  rank: 100,
  sweeps: true,
  kinds: ['CallExpression', 'Identifier', 'MemberExpression'],
  *mutate(code, context) {
    if (code.role === 'arguments' && code.path && context.isSwept(code)) yield* bypassReference(code, context);
    const helperCall = findHelperCall(code, context);
    const callee = code.child('callee');
    if (!helperCall || !callee) return;
    const name = context.originOf(callee).names.findLast((alias) => !/^(default|\*)$|\./.test(alias)) ?? callee.text;
    const substitute = findSubstitute(code, callee, helperCall, context);
    const bypass = createBypass(code, helperCall, name);
    const alternative = bypass && { ...bypass, helper: { name } };
    if (substitute) {
      yield {
        claim: `${name}() ${substitute.isOldCallee ? 'reverted to' : 'replaced by'} ${substitute.name}()`,
        edit: replace(code, ...substitute.pieces),
        helper: { name, substitute: substitute.name },
        alternative,
      };
    } else if (alternative) yield alternative;
  },
  examples,
});
