import { type Code, type Context, defineFilter } from 'diff-mutant/operator';
import { resolveFunction } from '../shared/callees.js';

/** Returns the callee's definition, if it is in this file and its parameter list changed. */
function findChangedSignature(call: Code, { changes }: Context): Code | undefined {
  return changes.find(
    (code) => code.is('Function') && code.name?.split('.').at(-1) === call.head && code.gaps('params').length > 0,
  );
}

/** Whether `call` has fewer arguments than before, and the callee has no parameters for the removed ones. */
function hasRemovedParameters(call: Code, context: Context): boolean {
  const oldCount = call.old?.list('arguments').length ?? 0;
  const parameters =
    oldCount > call.list('arguments').length
      ? resolveFunction(call.child('callee'), context)?.list('params')
      : undefined;
  return !!parameters && parameters.length < oldCount && !parameters.at(-1)?.is('RestElement');
}

/** Whether a changed project function took a callback here and now takes a value, or the reverse. */
function hasCallbackParameterChanged(argument: Code, call: Code, context: Context): boolean {
  const [callback, value] = argument.is('Function') ? [argument, argument.was] : [argument.was, argument];
  if (!callback?.is('Function') || value?.is('Function') || value?.path) return false;
  const definition = resolveFunction(call.child('callee'), context);
  return !!definition && (definition.source !== call.source || definition.change !== 'same');
}

/** Whether the argument `code` changed because the parameter at its index did. */
function isForChangedParameter(code: Code, context: Context): boolean {
  if (code.role !== 'arguments') return false;
  const call = code.parent as Code;
  if (hasRemovedParameters(call, context) || hasCallbackParameterChanged(code, call, context)) return true;
  const callee = findChangedSignature(call, context);
  const index = callee ? code.siblings.indexOf(code) : -1;
  return callee?.list('params')[index]?.text !== callee?.old?.list('params')[index]?.text;
}

/** Whether `old` reads a renamed parameter of a changed parameter list, which probably has a new meaning. */
function readsChangedParameter(old: Code): boolean {
  const isChangedParameter = ({ binding }: Code): boolean =>
    !!binding?.isParameter &&
    !!binding.id.current?.binding?.isParameter &&
    binding.id.current.label !== binding.name &&
    !!binding.declaration.current?.gaps('params').length;
  return old.find(isChangedParameter) !== undefined;
}

/** Whether the project defines the callee with parameters that the old arguments may no longer fit. */
function mayHaveNewSignature(call: Code, context: Context): boolean {
  const definition = resolveFunction(call.child('callee'), context);
  const isElsewhere = definition && definition.source !== call.source;
  return isElsewhere ? !definition?.list('params').at(-1)?.is('RestElement') : !!findChangedSignature(call, context);
}

const signatureReason = "The old code does not fit the function's current parameters.";

export const rejectChangedParameter = defineFilter(
  'changed-signature',
  signatureReason,
  (code: Code, was: Code, context: Context) => isForChangedParameter(code, context) || readsChangedParameter(was),
);
export const rejectChangedSignature = defineFilter('changed-signature', signatureReason, findChangedSignature);
export const rejectRemovedParameters = defineFilter('changed-signature', signatureReason, hasRemovedParameters);
export const rejectPossiblyChangedSignature = defineFilter('changed-signature', signatureReason, mayHaveNewSignature);
