import { types } from 'node:util';

// Evaluation that cannot have a side effect: it throws `unknown` wherever it might run the program's own code.

const unknown = Symbol('unknown');
const { getOwnPropertyDescriptor, getPrototypeOf } = Object;
const { apply } = Reflect;

export const isPrimitive = (value: unknown): boolean =>
  value === null || (typeof value !== 'object' && typeof value !== 'function');

// By source text, not identity, since a test sandbox has built-ins of its own.
const { toString: sourceOf } = Function.prototype;
const pureBuiltins = new RegExp(
  `^function (${[
    'at|charAt|charCodeAt|codePointAt|indexOf|lastIndexOf|includes|startsWith|endsWith|slice|substring',
    'toLowerCase|toUpperCase|trim|trimStart|trimEnd',
  ].join('|')})\\(\\) \\{ \\[native code\\] \\}$`,
);
const pureOnAnything = /^function (isArray|isInteger|isSafeInteger)\(\) \{ \[native code\] \}$/;

export const pure = {
  unknown(): never {
    throw unknown;
  },

  /** For an operand that will be converted, which calls an object's own methods. */
  primitive(value: unknown): unknown {
    return isPrimitive(value) ? value : pure.unknown();
  },

  get(object: unknown, key: PropertyKey): unknown {
    pure.primitive(key);
    if (object === null || object === undefined) pure.unknown();
    for (let holder = object; holder !== null; holder = getPrototypeOf(holder)) {
      if (types.isProxy(holder)) pure.unknown();
      const descriptor = getOwnPropertyDescriptor(holder, key);
      if (descriptor) return 'value' in descriptor ? descriptor.value : pure.unknown();
    }
    return undefined;
  },

  call(object: unknown, key: PropertyKey, args: unknown[]): unknown {
    const method = pure.get(object, key);
    const source = typeof method === 'function' ? apply(sourceOf, method, []) : '';
    const safe =
      typeof object === 'string' ? pureBuiltins.test(source) && args.every(isPrimitive) : pureOnAnything.test(source);
    return safe ? apply(method as () => unknown, object, args) : pure.unknown();
  },

  same: Object.is,
};
