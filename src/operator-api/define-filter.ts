import type { Filter } from '../syntax/mutant.js';

/** Returns a function that binds `predicate` to its arguments. The predicate runs on demand, and at most once. */
export function defineFilter<Arguments extends unknown[]>(
  name: string,
  reason: string,
  predicate: (...args: Arguments) => unknown,
): (...args: Arguments) => Filter {
  return (...args) => {
    let result: boolean | undefined;
    return { name, reason, matches: () => (result ??= Boolean(predicate(...args))) };
  };
}
