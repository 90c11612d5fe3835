import type { Code } from '../tree/code.js';
import { getAtomicConditions, getOperands, isBoolean, isInBooleanContext } from './conditions.js';
import { canonicalizeIdiom } from './idioms.js';
import { isExtractedOrInlined } from './refactoring.js';

const mirroredOperators: Record<string, string> = { '>': '<', '>=': '<=' };

/** Returns the parts of a string that is built with `+` or a template. */
function getStringParts(code: Code): string[] | undefined {
  if (code.is('StringLiteral', 'TemplateElement')) return [code.label];
  const parts = code.children.toSorted((a, b) => a.start - b.start);
  const isString =
    code.is('TemplateLiteral') || (code.is('BinaryExpression') && code.label === '+' && parts.some(getStringParts));
  return isString ? parts.flatMap((part) => getStringParts(part) ?? [`\${${canonicalize(part)}}`]) : undefined;
}

function canonicalizeBinary(code: Code, [left, right]: [Code, Code]): string {
  // A length is an integer, so `<= 1` equals `< 2`.
  if (/^(length|size)$/.test(left.lastName ?? '') && /^\d+$/.test(right.text) && /^[<>]=$/.test(code.label)) {
    const bound = `NumericLiteral${Number(right.text) + (code.label === '<=' ? 1 : -1)}()`;
    return code.label === '<=' ? `<(${canonicalize(left)},${bound})` : `<(${bound},${canonicalize(left)})`;
  }
  const operands = [canonicalize(left), canonicalize(right)];
  if (code.label.startsWith('!=')) return `not(${code.label.replace('!', '=')}(${operands.sort()}))`;
  const label = mirroredOperators[code.label] ?? code.label;
  if (label !== code.label) operands.reverse();
  return `${label}(${/^([!=]==?|\*)$/.test(label) ? operands.sort() : operands})`;
}

/** Pushes a `!` inward, by De Morgan's laws. */
function canonicalizeNegation(code: Code): string {
  if (code.is('LogicalExpression') && code.label !== '??')
    return `${code.label === '&&' ? '||' : '&&'}(${getOperands(code).map(canonicalizeNegation).sort()})`;
  const text = canonicalize(code);
  const isBooleanInside =
    code.is('BinaryExpression') || (code.is('UnaryExpression') && isInBooleanContext(code.parent ?? code));
  return text.startsWith('not(') && isBooleanInside ? text.slice(4, -1) : `not(${text})`;
}

function getCurrentName({ current, label }: Code): string {
  return current && !current.isRelabeled ? current.label : label;
}

/** Returns a canonical form that is equal for the common ways to write one expression. */
function canonicalize(code: Code): string {
  const text = getStringParts(code);
  if (text) return JSON.stringify(text.join(''));
  if (code.is('Identifier')) return getCurrentName(code.current ? code : (code.binding?.id ?? code));
  if (code.text === 'void 0') return 'undefined';
  const idiom = canonicalizeIdiom(code, canonicalize);
  if (idiom) return idiom;
  if (code.is('BinaryExpression')) return canonicalizeBinary(code, code.children as [Code, Code]);
  if (code.is('LogicalExpression')) {
    const operands = getOperands(code);
    const last = operands.at(-1) as Code;
    // `a && a.b` is `a?.b`.
    const isReceiverCheck = (operand: Code): boolean =>
      !!last.find((descendant) => descendant.role === 'object' && descendant.hash === operand.hash);
    if (
      code.label === '&&' &&
      last.is('MemberExpression', 'CallExpression') &&
      operands.slice(0, -1).every(isReceiverCheck) &&
      code.change === 'removed'
    )
      return canonicalize(last);
    const isUnordered = isInBooleanContext(code) || operands.every(isBoolean);
    return `${code.label}(${isUnordered ? operands.map(canonicalize).sort() : operands.map(canonicalize)})`;
  }
  if (code.is('UnaryExpression') && code.label === '!') return canonicalizeNegation(code.children[0] as Code);
  if (code.is('JSXExpressionContainer')) return code.children.map(canonicalize).join();
  const name = code.is('Name') ? getCurrentName(code) : code.label;
  return `${code.kind}${name === '?.' ? '' : name.replace(/^substring$/, 'slice')}(${code.children.map(canonicalize)})`;
}

/** Whether the two expressions have the same canonical form. */
export function areEquivalent(old: Code, current: Code): boolean {
  if (
    old.size + current.size > 400 ||
    (current.old === old && current.isRelabeled && current.is('MemberExpression', 'CallExpression'))
  )
    return false;
  return canonicalize(old) === canonicalize(current);
}

/** Returns the clauses of `condition` that have no equivalent in `oldCondition`. */
export function findNewClauses(condition: Code, oldCondition: Code | undefined): Code[] {
  const oldClauses = oldCondition ? getAtomicConditions(oldCondition) : [];
  const isKept = (clause: Code): boolean =>
    (clause.change === 'same' && !!oldCondition?.contains(clause.old)) ||
    oldClauses.some((old) => isExtractedOrInlined(clause, old) || areEquivalent(old, clause));
  return getAtomicConditions(condition).filter((clause) => !isKept(clause));
}
