/** Caches the result of the last call. Arguments are compared by identity. */
export function memoizeLast<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  let lastCall: { args: Args; result: Result } | undefined;
  return (...args) => {
    if (!lastCall || lastCall.args.some((arg, index) => arg !== args[index])) {
      lastCall = { args, result: compute(...args) };
    }
    return lastCall.result;
  };
}
