import type { Code, Context } from 'diff-mutant/operator';
import { resolveFunction } from './callees.js';

function resolveCalledFunction(call: Code, context: Context): Code | undefined {
  const callee = call.is('CallExpression') ? call.child('callee') : undefined;
  return resolveFunction(callee?.lastName === 'call' ? callee.child('object') : callee, context);
}

/** Whether `call` calls a function, in any file, that only returns the expression `was`. */
export function isExtractedExpression(call: Code, was: Code, context: Context): boolean {
  const wrapsOldCode = was.change === 'same' && call.contains(was.current);
  const definition = was.size > 2 && !wrapsOldCode ? resolveCalledFunction(call, context) : undefined;
  const [first, ...rest] = definition?.child('body')?.children ?? [];
  const result = rest.length === 0 ? first?.child('argument') : undefined;
  const matchesOld = (code: Code, old: Code): boolean => {
    const parameterIndex = definition?.list('params').indexOf(code.binding?.id as Code) ?? -1;
    if (parameterIndex >= 0) return call.list('arguments')[parameterIndex]?.structuralHash === old.structuralHash;
    const hasSameForm = code.tokenHash === old.tokenHash && code.children.length === old.children.length;
    return hasSameForm && code.children.every((child, index) => matchesOld(child, old.children[index] as Code));
  };
  return !!result && result.head === was.head && matchesOld(result, was);
}

/** Returns the function that contains the code of `oldItems`, if a new call in `newItems` calls it. */
export function findExtractedFunction(oldItems: Code[], newItems: Code[], context: Context): Code | undefined {
  const oldHashes = new Set(
    oldItems.flatMap((old) => old.findAll((code) => code.size > 4)).map((code) => code.structuralHash),
  );
  if (oldHashes.size === 0) return undefined;
  const callsExtractedCode = (call: Code): unknown => {
    const definition = call.old ? undefined : resolveCalledFunction(call, context);
    const isNew = definition?.source !== call.source || definition.change === 'added';
    return isNew && definition?.find((descendant) => oldHashes.has(descendant.structuralHash));
  };
  const [call] = newItems.flatMap((item) => item.find(callsExtractedCode) ?? []);
  return call && resolveCalledFunction(call, context);
}

function countBranches(codes: Code[]): number {
  return codes.flatMap((code) => code.findAll(({ role }) => role === 'test')).length;
}

/** Whether `oldItems` were extracted into a function that has no more branches than they had. */
export function isOnlyExtracted(oldItems: Code[], newItems: Code[], context: Context): boolean {
  const helper = findExtractedFunction(oldItems, newItems, context);
  return !!helper && countBranches([helper]) <= countBranches(oldItems);
}
