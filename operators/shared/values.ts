import { type Code, getConstantValue } from 'diff-mutant/operator';

/** Whether `code` is a literal, or arithmetic on literals. */
export function isConstant(code: Code): boolean {
  if (code.is('UnaryExpression', 'BinaryExpression')) return code.children.every(isConstant);
  return (
    /^(String|Numeric|Boolean|Null|BigInt|RegExp)Literal$/.test(code.kind) ||
    /^(undefined|Infinity)$/.test(code.path ?? '')
  );
}

/** Also counts a name that is in upper case, or that is bound to a constant. */
export function isConstantOperand(code: Code): boolean {
  const value = getConstantValue(code);
  return (
    isConstant(code) ||
    /^[A-Z][A-Z\d_]+$/.test(code.lastName ?? '') ||
    (!!value && isConstant(value)) ||
    (code.is('BinaryExpression') && code.children.every(isConstantOperand))
  );
}

export function isStringConcatenation(code: Code): boolean {
  const isString = (operand: Code): boolean =>
    !!(getConstantValue(operand) ?? operand).is('StringLiteral', 'TemplateLiteral') || isStringConcatenation(operand);
  return code.is('BinaryExpression') && code.label === '+' && code.children.some(isString);
}

export function isFalseOrNullish(code: Code): boolean {
  return /^(false|null|undefined)$/.test(code.text);
}
