import type { Code } from '../tree/code.js';
import { isInBooleanContext } from './conditions.js';

type Canonicalizer = (code: Code) => string;

/** The canonical form of both a method call and the older idiom for it. */
const formatCall = (name: string, parts: (Code | undefined)[], canonicalize: Canonicalizer): string =>
  `${name}(${parts.map((part) => part && canonicalize(part))})`;

const getReceiver = (call: Code): Code | undefined => call.child('callee')?.child('object');

/** `list.indexOf(x)` as a test: `!== -1`, `< 0`, `=== 0` or with `~`. */
function canonicalizeIndexOf(code: Code, canonicalize: Canonicalizer): string | undefined {
  const [call, limit] = code.children;
  if (call?.head !== 'indexOf') return undefined;
  const formatAs = (name: string): string =>
    formatCall(name, [getReceiver(call), ...call.list('arguments')], canonicalize);
  const test = `${code.label}${limit?.text ?? ''}`;
  if (/^(!==?-1|>-1|>=0)$/.test(test) || (test === '~' && isInBooleanContext(code))) return formatAs('includes');
  if (/^(===?-1|<0)$/.test(test)) return `not(${formatAs('includes')})`;
  return /^===?0$/.test(test)
    ? formatAs('startsWith')
    : /^!==?0$/.test(test)
      ? `not(${formatAs('startsWith')})`
      : undefined;
}

function canonicalizeCall(code: Code, canonicalize: Canonicalizer): string | undefined {
  const [path, argumentList] = [code.child('callee')?.path ?? '', code.list('arguments')];
  if (/^Object\.(hasOwn|prototype\.hasOwnProperty\.call)$/.test(path))
    return formatCall('hasOwn', argumentList, canonicalize);
  if (path === 'Math.pow') return formatCall('**', argumentList, canonicalize);
  if (path === 'Object.assign' && argumentList[0]?.text === '{}')
    return `ObjectExpression(${argumentList.slice(1).map((part) => formatCall('SpreadElement', [part], canonicalize))})`;
  const isReplacement = /^(includes|startsWith|at)$/.test(code.head ?? '');
  return isReplacement
    ? formatCall(code.head as string, [getReceiver(code), ...argumentList], canonicalize)
    : undefined;
}

/** `list[list.length - 1]`. */
function canonicalizeLastIndex(code: Code, canonicalize: Canonicalizer): string | undefined {
  const [list, index] = code.children as [Code, Code];
  const [length, distance] = index.label === '-' ? index.children : [];
  const isFromEnd = length?.lastName === 'length' && length.child('object')?.hash === list.hash;
  return isFromEnd && distance?.is('NumericLiteral')
    ? `at(${canonicalize(list)},UnaryExpression-(${canonicalize(distance)}))`
    : undefined;
}

/** `a ? a : b` equals `a || b`. A removed `a ? a.b : c` is treated as equal to `a?.b ?? c`. */
function canonicalizeConditional(code: Code, canonicalize: Canonicalizer): string | undefined {
  const [test, value, fallback] = code.children as [Code, Code, Code];
  if (test.path && test.hash === value.hash) return formatCall('||', [value, fallback], canonicalize);
  const isReceiverCheck =
    code.change === 'removed' && value.find((part) => part.role === 'object' && part.hash === test.hash);
  if (!isReceiverCheck || !value.is('MemberExpression', 'CallExpression')) return undefined;
  return fallback.path === 'undefined' ? canonicalize(value) : formatCall('??', [value, fallback], canonicalize);
}

/** `typeof x === 'undefined'`. */
function canonicalizeTypeof(code: Code, canonicalize: Canonicalizer): string | undefined {
  const [type, name] = code.children;
  const subject = type?.label === 'typeof' && name?.label === 'undefined' ? type.children[0] : undefined;
  if (!subject || !/^[!=]=/.test(code.label)) return undefined;
  const test = `===(${[canonicalize(subject), 'undefined'].sort()})`;
  return code.label.startsWith('!') ? `not(${test})` : test;
}

/** Returns one canonical form for an old idiom and for the newer syntax that replaces it. */
export function canonicalizeIdiom(code: Code, canonicalize: Canonicalizer): string | undefined {
  if (code.is('BinaryExpression', 'UnaryExpression'))
    return canonicalizeIndexOf(code, canonicalize) ?? canonicalizeTypeof(code, canonicalize);
  if (code.is('CallExpression')) return canonicalizeCall(code, canonicalize);
  if (code.is('MemberExpression')) return canonicalizeLastIndex(code, canonicalize);
  return code.is('ConditionalExpression') ? canonicalizeConditional(code, canonicalize) : undefined;
}
