import Module from 'node:module';

type AnyFunction = (...args: unknown[]) => unknown;

/** Replaces `owner[name]` with a function that calls `wrapper`. The function keeps its own properties. */
export function wrapMethod<This = unknown>(
  owner: object,
  name: string,
  wrapper: (callOriginal: () => unknown, args: unknown[], receiver: This) => unknown,
): void {
  const methods = owner as Record<string, AnyFunction>;
  const original = methods[name];
  if (!original) return;
  const wrapped = function (this: This, ...args: unknown[]): unknown {
    return wrapper(() => applyFunction(original, this, args), args, this);
  };
  methods[name] = Object.defineProperties(wrapped, Object.getOwnPropertyDescriptors(original));
}

const { apply: applyFunction } = Reflect;

/** Calls `observer` before each call of `owner[name]`. */
export function observeCalls<This = unknown>(
  owner: object,
  name: string,
  observer: (args: unknown[], receiver: This) => void,
): void {
  wrapMethod<This>(owner, name, (callOriginal, args, receiver) => {
    observer(args, receiver);
    return callOriginal();
  });
}

export interface ModuleObserver {
  /** Matches the absolute path of a module that is loaded with `require`. */
  pattern: RegExp;
  onLoad(module: NodeJS.Module): void;
}

/** Calls each observer after a module that it matches has been evaluated, before its exports are used. */
export function observeModules(observers: ModuleObserver[]): void {
  wrapMethod<NodeJS.Module>(Module.prototype, 'load', (callOriginal, [file], module) => {
    const result = callOriginal();
    for (const { pattern, onLoad } of observers) if (pattern.test(String(file))) onLoad(module);
    return result;
  });
}
