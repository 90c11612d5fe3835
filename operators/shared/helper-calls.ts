import type { Code, Context } from 'diff-mutant/operator';
import { hasDestructuringChanged } from '../filters/incompatible-code.js';
import { isExtractedExpression } from './extraction.js';
import { isBuiltInMethod, isNamespace } from './methods.js';

/** A call at which a helper was newly applied. */
export interface HelperCall {
  /** The argument that the helper transforms. Undefined for a validator, whose result is unused. */
  value?: Code | undefined;
  /** The call of another function that this call replaced. */
  oldCall?: Code | undefined;
}

const sanitizerPattern =
  /^_*(saniti[sz]e|escape|encode|normali[sz]e|clean|redact|mask|strip|scrub|clamp|truncate|trim|quote|dedupe|uniq|slugify|clone|deepClone|structuredClone|freeze|safe)/i;
const validatorPattern = /^_*(assert|check|validate|ensure|verify|require[A-Z]|guard|authori[sz]e|enforce|invariant)/;

function getHelperCallee(code: Code | undefined): Code | undefined {
  const callee = code?.is('CallExpression') ? code.child('callee') : undefined;
  return callee?.path && callee.path !== 'require' && !isBuiltInMethod(callee) ? callee : undefined;
}

/** Returns the argument that was at the position of `call` before the change. */
function findWrappedArgument(call: Code): Code | undefined {
  if (call.old) return undefined;
  const was =
    call.was ??
    (call.role === 'arguments' && call.parent
      ? findWrappedArgument(call.parent)?.contains(call) && call.parent.was
      : undefined);
  if (!was || (was.current && was.current.head !== was.head && was.current.change !== 'same')) return undefined;
  return call
    .list('arguments')
    .find(
      (argument) =>
        !argument.is('Function') && (argument.contains(was.current) || argument.find((code) => code.hash === was.hash)),
    );
}

function findReplacedCall(call: Code): Code | undefined {
  // An old call that was matched from elsewhere in the statement was not replaced by this one.
  const oldCall = call.was && (call.old && call.was.contains(call.old) ? call.old : call.was);
  const [from, to] = [getHelperCallee(oldCall), getHelperCallee(call)];
  if (!from || !to || from.lastName === to.lastName || (to.change === 'same' && to.old === from)) return undefined;
  // Calling a different method of a value is an ordinary edit, not a new helper.
  const owner = to.child('object');
  if (owner && !isNamespace(owner) && !(owner.is('Identifier') && !owner.binding)) return undefined;
  const [oldArgument, newArgument] = [oldCall?.child('arguments'), call.child('arguments')];
  return oldArgument &&
    newArgument &&
    (newArgument.old === oldArgument || newArgument.hash === oldArgument.hash || oldArgument.contains(newArgument.old))
    ? oldCall
    : undefined;
}

const appliedHelpersByFile = new WeakMap<readonly Code[], Set<string | undefined>>();

/** Returns the helpers that this file's change wraps around old values, or substitutes for other functions. */
function getAppliedHelpers({ changes }: Context): Set<string | undefined> {
  return appliedHelpersByFile.getOrInsertComputed(changes, () => {
    const calls = changes.filter(
      (code) => getHelperCallee(code) && code.was && (findWrappedArgument(code) || findReplacedCall(code)),
    );
    return new Set(calls.map((call) => getHelperCallee(call)?.path));
  });
}

/** Whether `call` uses a function that the file already called, as the argument of another helper call. */
function onlyPreparesHelperInput(call: Code, context: Context): boolean {
  const isOld = getHelperCallee(call)?.binding?.references.some((reference) => reference.change === 'same');
  return !!isOld && call.role === 'arguments' && !!call.parent && findHelperCall(call.parent, context)?.value === call;
}

/** A helper that returns a result object, not a transformed input, cannot be bypassed. */
function preservesType(call: Code, callee: Code, context: Context): boolean {
  if (/^safeParse/.test(callee.lastName ?? '') || call.parent?.child('id')?.is('ObjectPattern')) return false;
  const result = context.originOf(callee).value?.child('body')?.children.at(-1)?.child('argument');
  return !result?.is('ObjectExpression') || !!result.find((code) => code.is('SpreadElement'));
}

export function findHelperCall(call: Code, context: Context): HelperCall | undefined {
  const first = call.child('arguments');
  const anyCallee = call.is('CallExpression') ? call.child('callee') : undefined;
  if (!anyCallee) return undefined;
  const isStatement = !!(call.parent?.is('AwaitExpression') ? call.parent : call).parent?.is('ExpressionStatement');
  const value = isStatement || first?.is('SpreadElement') ? undefined : first;
  const oldCall = findReplacedCall(call);
  if (context.isSwept(anyCallee)) return { value, oldCall };
  if (call.was && (isExtractedExpression(call, call.was, context) || hasDestructuringChanged(call))) return undefined;
  if (oldCall) return { value, oldCall };
  const callee = getHelperCallee(call);
  if (!callee || call.change !== 'added' || onlyPreparesHelperInput(call, context)) return undefined;
  if (isStatement)
    return validatorPattern.test(callee.lastName ?? '') || context.getSubstitute(callee) ? {} : undefined;
  const wrapped = findWrappedArgument(call);
  if (wrapped) return { value: wrapped };
  const isKnown =
    getAppliedHelpers(context).has(callee.path) ||
    sanitizerPattern.test(callee.lastName ?? '') ||
    context.getSubstitute(callee);
  return isKnown && value && !value.is('Function') && preservesType(call, callee, context) ? { value } : undefined;
}
