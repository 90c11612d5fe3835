import { inspect, types } from 'node:util';
import { formatKey, formatPrimitive } from './values.js';

const maxDepth = 8;
const maxItemCount = 200;

/** Prints what a caller can see of `value`: no private field, no stack and no function body. Keys are sorted. */
export function formatResult(value: unknown, depth = 0, ancestors: unknown[] = []): string {
  if (typeof value === 'function') return '[Function]';
  if (typeof value !== 'object' || value === null) return formatPrimitive(value);
  if (depth > maxDepth || ancestors.includes(value)) return '…';
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (value instanceof URL || value instanceof URLSearchParams) return `${value.constructor.name} "${value}"`;
  if (types.isDate(value) || types.isRegExp(value) || ArrayBuffer.isView(value)) return inspect(value);
  const className = Object.getPrototypeOf(value)?.constructor?.name ?? 'Object';
  const isInstance = !/^(Object|Array|Map|Set)$/.test(className);
  // The fields of an instance are mostly its implementation.
  const formatItem = (item: unknown): string => formatResult(item, depth + (isInstance ? 7 : 1), [...ancestors, value]);
  if (Array.isArray(value) || types.isMap(value) || types.isSet(value)) {
    const items = Iterator.from<unknown>(value[Symbol.iterator]()).take(maxItemCount).map(formatItem).toArray();
    return `${Array.isArray(value) ? '' : `${className} `}[${items.join(', ')}]`;
  }
  const entries = Object.entries(value)
    .filter(([key]) => !(isInstance || '$$typeof' in value) || !/^[_~$]/.test(key))
    .slice(0, maxItemCount)
    .map(([key, item]) => `${formatKey(key)}: ${formatItem(item)}`)
    .sort();
  if (Object.getPrototypeOf(value) === null) entries.unshift('__proto__: null');
  return `${isInstance ? `${className} ` : ''}${entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}'}`;
}
