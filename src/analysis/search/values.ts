import { types } from 'node:util';

/** What a test imported from a project module, under the name that the test gave it. */
export interface Import {
  name: string;
  file: string;
  /** Absent for the whole module. */
  exportName?: string;
}

/** A property of an import, or of the result of an earlier call. */
export interface Reference {
  kind: 'reference';
  source: Import | number;
  path: string[];
}

/** An argument, as a tree that can be edited and printed as source code. */
export type Value =
  | { kind: 'primitive'; value: string | number | boolean | bigint | null | undefined }
  | { kind: 'array'; items: Value[] }
  | { kind: 'object'; entries: [string, Value][] }
  | { kind: 'function' | 'code'; text: string }
  | Reference;

export interface Call {
  id: number;
  callee: Reference;
  args: Value[];
  isNew: boolean;
  isAwaited: boolean;
  /** Names the variable for its result. */
  className?: string;
}

/** The last call is observed. The others build its receiver and its arguments. */
export type Input = Call[];

export const emptyFunction: Value = { kind: 'function', text: '() => {}' };
const maxNodeCount = 300;
const maxTextLength = 300;

export class UnprintableValueError extends Error {}

function formatBuiltInObject(value: object, formatList: (items: unknown[]) => string): string | undefined {
  if (types.isRegExp(value)) return String(value);
  if (types.isDate(value)) return `new Date(${JSON.stringify(value) === 'null' ? 'NaN' : JSON.stringify(value)})`;
  if (types.isMap(value)) return `new Map(${formatList([...value])})`;
  if (types.isSet(value)) return `new Set(${formatList([...value])})`;
  if (types.isNativeError(value)) return `new Error(${JSON.stringify(value.message)})`;
  if (value instanceof URL) return `new URL(${JSON.stringify(value.href)})`;
  if (value instanceof URLSearchParams) return `new URLSearchParams(${JSON.stringify(String(value))})`;
  if (Buffer.isBuffer(value)) return `Buffer.from(${formatList([...value])})`;
  return types.isTypedArray(value) ? `new ${value.constructor.name}(${formatList([...value])})` : undefined;
}

/** Throws an `UnprintableValueError` for a value that is too large, cyclic or opaque. */
export function captureValue(root: unknown, findReference: (value: object) => Value | undefined): Value {
  let nodeCount = 0;
  const captureNode = (value: unknown): Value => {
    if (++nodeCount > maxNodeCount || (typeof value === 'string' && value.length > maxTextLength))
      throw new UnprintableValueError();
    if (typeof value === 'symbol') return { kind: 'code', text: `Symbol(${JSON.stringify(value.description)})` };
    if (value === null || (typeof value !== 'object' && typeof value !== 'function'))
      return { kind: 'primitive', value: value as string };
    const reference = findReference(value);
    if (reference) return reference;
    if (typeof value === 'function') {
      const text = String(value).replace(/\s*\n\s*/g, ' ');
      if (text.includes('[native code]') && value.name in globalThis) return { kind: 'code', text: value.name };
      const isExpression = /^(async )?(function\b|\([^)]*\) *=>|\w+ *=>)/.test(text) && !/\/\/|\[native/.test(text);
      return isExpression && text.length < maxTextLength ? { kind: 'function', text } : emptyFunction;
    }
    if (types.isProxy(value) || types.isPromise(value)) throw new UnprintableValueError();
    if (Array.isArray(value)) return { kind: 'array', items: Array.from(value, captureNode) };
    const text = formatBuiltInObject(value, (items) => {
      const list = captureNode(items);
      return formatValue(list, {
        formatReference() {
          throw new UnprintableValueError();
        },
      });
    });
    if (text) return { kind: 'code', text };
    return { kind: 'object', entries: Object.entries(value).map(([key, item]) => [key, captureNode(item)]) };
  };
  return captureNode(root);
}

export const isIdentifier = (name: string): boolean => /^[A-Za-z_$][\w$]*$/.test(name);

export function formatPrimitive(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : String(value);
}

/** In a literal, only a computed `__proto__` is an own property. */
export const formatKey = (key: string): string =>
  key === '__proto__' ? '["__proto__"]' : isIdentifier(key) ? key : JSON.stringify(key);

interface ValueFormat {
  formatReference(reference: Reference): string;
  formatFunction?(text: string): string;
}

export function formatValue(value: Value, format: ValueFormat): string {
  switch (value.kind) {
    case 'primitive':
      return formatPrimitive(value.value);
    case 'array':
      return `[${value.items.map((item) => formatValue(item, format)).join(', ')}]`;
    case 'object': {
      const entries = value.entries.map(([key, item]) => `${formatKey(key)}: ${formatValue(item, format)}`);
      return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
    }
    case 'function':
      return format.formatFunction?.(value.text) ?? value.text;
    case 'code':
      return value.text;
    case 'reference':
      return format.formatReference(value);
  }
}
