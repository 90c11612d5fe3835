import type { Code } from './tree/code.js';

/** Formats a call by its callee, as `utils.merge()`. */
export function formatCallName(call: Code): string {
  const callee = call.child('callee');
  return callee?.path || callee?.lastName ? `${callee.path ?? `.${callee.lastName}`}()` : 'the call';
}
