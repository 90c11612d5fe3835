import { type Code, defineFilter, getConstantValue } from 'diff-mutant/operator';
import { isInNewFunction } from '../shared/history.js';

/** Whether `code` is a `has`, `get` or `set` on an in-memory cache, in synchronous code. */
function isCacheAccess(code: Code | undefined): boolean {
  const call = code?.is('Identifier') ? getConstantValue(code) : code;
  if (!call?.is('CallExpression') || !/^(has|get|set)$/.test(call.head ?? '')) return false;
  const store = call.child('callee')?.child('object');
  const isAsync = (call.enclosingFunction?.node as { async?: boolean } | undefined)?.async;
  return !isAsync && /cache|memo/i.test(store?.path ?? '') && /^(Weak)?Map$/.test(getConstantValue(store)?.head ?? '');
}

/** Matches `if (list.length === 0) return` before a loop over that list. */
function skipsEmptyLoop(guard: Code): boolean {
  const match = /^(?:!([\w.]+)\.(?:length|size)|([\w.]+)\.(?:length|size) ===? 0)$/.exec(
    guard.child('test')?.text ?? '',
  );
  const [exit, ...rest] = guard.child('consequent')?.children ?? [];
  if (!match || rest.length > 0 || !/^return( undefined)?;?$/.test(exit?.text ?? '')) return false;
  const following = guard.siblings.filter((statement) => statement.start > guard.start);
  const isLoop = (statement: Code): boolean =>
    statement.is('ForOfStatement') && statement.child('right')?.path === (match[1] ?? match[2]);
  return following.some(isLoop) && following.every((statement) => isLoop(statement) || statement.find(isCacheAccess));
}

/** Matches `if (text === '') return text` or `if (!text.includes(…)) return text` in a new function. */
function returnsTrivialInput(guard: Code): boolean {
  const [exit] = guard.child('consequent')?.children ?? [];
  const result = exit?.is('ReturnStatement') && isInNewFunction(guard) ? exit.children[0] : undefined;
  const [, ...subjects] =
    /^(?:!(\w+)\.(?:length|size|includes\(.*\))|(\w+)(?:\.length|\.size)? ===? (?:0|''|""))$/.exec(
      guard.child('test')?.text ?? '',
    ) ?? [];
  return !!result && subjects.length > 0 && (subjects.includes(result.text) || /^(\[\]|''|"")$/.test(result.text));
}

export const rejectCacheAccess = defineFilter(
  'memoization',
  'Without the cache, the same result is computed again.',
  isCacheAccess,
);
export const rejectFastPath = defineFilter(
  'fast-path',
  'The guard only skips work that has no effect on this input.',
  (guard: Code) => skipsEmptyLoop(guard) || returnsTrivialInput(guard),
);
