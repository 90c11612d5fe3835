import type { Code } from '../tree/code.js';

export function isFreeVariable(code: Code): boolean {
  return code.kind === 'Identifier' && !code.binding && !code.parent?.is('TSEnumMember');
}

export function isAssignmentTarget(reference: Code): boolean {
  const { parent, role } = reference;
  if (parent?.is('UpdateExpression', 'ArrayPattern', 'RestElement', 'VariableDeclarator')) return role !== 'init';
  return role === 'left' ? !parent?.is('BinaryExpression', 'LogicalExpression') : !!parent?.parent?.is('ObjectPattern');
}

/** Returns the initializer of the variable that `identifier` names, if the variable is never reassigned. */
export function getConstantValue(identifier: Code | undefined): Code | undefined {
  const binding = identifier?.binding;
  if (!binding?.declaration.is('VariableDeclarator') || binding.id.role !== 'id') return undefined;
  return binding.references.some(isAssignmentTarget) ? undefined : binding.declaration.child('init');
}
