import { setTimeout as sleep } from 'node:timers/promises';
import { types } from 'node:util';
import { Script } from 'node:vm';

const actionKey = '__mutantAction';
const script = new Script(`${actionKey}()`);

export class TimeoutError extends Error {}

/** Runs `action`, which may loop forever. Throws a `TimeoutError` after `timeoutMs`. */
export function runWithTimeout<Result>(action: () => Result, timeoutMs: number): Result {
  Reflect.set(globalThis, actionKey, action);
  try {
    return script.runInThisContext({ timeout: Math.max(1, Math.ceil(timeoutMs)), displayErrors: false });
  } catch (error) {
    throw (error as NodeJS.ErrnoException)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new TimeoutError() : error;
  }
}

/** Rejects with a `TimeoutError` if `value` is a promise that takes longer than `timeoutMs`. */
export async function awaitWithTimeout(value: unknown, timeoutMs: number): Promise<unknown> {
  if (!types.isPromise(value)) return value;
  const cancellation = new AbortController();
  const timeout = sleep(timeoutMs, undefined, { signal: cancellation.signal }).then(() => {
    throw new TimeoutError();
  });
  return Promise.race([value, timeout]).finally(() => cancellation.abort());
}
