const stubs = new WeakSet<object>();

export const isStub = (value: object): boolean => stubs.has(value);

/** Creates a value that allows any use. `onCall` receives the property names that led to the call. */
export function createStub(onCall: (path: string[], args: unknown[]) => unknown, path: string[] = []): object {
  const callStub = (args: unknown[]): object => (onCall(path, args) as object) ?? createStub(onCall, [...path, '()']);
  // biome-ignore lint/complexity/useArrowFunction: only a function can be constructed.
  const stub = new Proxy(function () {}, {
    get(target, key) {
      if (key === 'prototype') return target.prototype;
      if (key === '__esModule') return true;
      if (key === 'call' || key === 'apply') return target[key];
      if (key === Symbol.toPrimitive) return () => String(callStub([]) && '');
      if (key === Symbol.iterator) return () => [].values();
      return typeof key === 'symbol' || key === 'then' ? undefined : createStub(onCall, [...path, key]);
    },
    set: () => true,
    apply: (_target, _receiver, args) => callStub(args),
    construct: (_target, args) => callStub(args),
  });
  stubs.add(stub);
  return stub;
}
