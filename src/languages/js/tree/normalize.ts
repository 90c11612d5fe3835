import type { Node } from '@babel/types';
import type { Kind } from './code.js';

const mergedKinds: Partial<Record<Node['type'], Kind>> = {
  ArrowFunctionExpression: 'Function',
  FunctionExpression: 'Function',
  FunctionDeclaration: 'Function',
  ObjectMethod: 'Function',
  ClassMethod: 'Function',
  ClassPrivateMethod: 'Function',
  ClassDeclaration: 'Class',
  ClassExpression: 'Class',
  ClassPrivateProperty: 'ClassProperty',
  ClassAccessorProperty: 'ClassProperty',
  OptionalCallExpression: 'CallExpression',
  ImportExpression: 'CallExpression',
  OptionalMemberExpression: 'MemberExpression',
  PrivateName: 'Name',
};

const nameRoles = new Set(['key', 'property', 'label', 'imported', 'exported', 'meta']);

export function getKind(node: Node, role: string, parent: Node | undefined): Kind {
  if (nameRoles.has(role)) {
    const isComputed = (parent as { computed?: boolean }).computed;
    if (node.type === 'StringLiteral' || (!isComputed && node.type !== 'JSXIdentifier')) return 'Name';
  }
  if (node.type === 'TemplateLiteral' && node.expressions.length === 0 && role !== 'quasi') return 'StringLiteral';
  // A capitalised tag refers to a variable.
  if (node.type === 'JSXIdentifier' && role !== 'property' && parent?.type !== 'JSXAttribute') {
    return role === 'object' || /^[A-Z]/.test(node.name) ? 'Identifier' : node.type;
  }
  return mergedKinds[node.type] ?? node.type;
}

export function getLabel(node: Node): string {
  switch (node.type) {
    case 'Identifier':
    case 'JSXIdentifier':
      return node.name;
    case 'PrivateName':
      return `#${node.id.name}`;
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
    case 'BigIntLiteral':
      return String(node.value);
    case 'RegExpLiteral':
      return `/${node.pattern}/${[...node.flags].sort().join('')}`;
    case 'TemplateLiteral':
      return node.expressions.length === 0 ? getLabel(node.quasis[0] as Node) : '';
    case 'TemplateElement':
      return node.value.cooked ?? node.value.raw;
    case 'JSXText':
      return node.value.trim().replace(/\s+/g, ' ');
    case 'OptionalCallExpression':
    case 'OptionalMemberExpression':
      return node.optional ? '?.' : '';
    case 'UpdateExpression':
      return node.prefix ? `${node.operator}x` : `x${node.operator}`;
    case 'ForOfStatement':
      return node.await ? 'await' : '';
    default:
      return (node as { operator?: string }).operator ?? '';
  }
}

/** Returns the node inside parentheses, a type cast or `export`. */
export function unwrapNode(node: Node): Node | undefined {
  switch (node.type) {
    case 'ParenthesizedExpression':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
    case 'TypeCastExpression':
      return node.expression;
    case 'TSParameterProperty':
      return node.parameter;
    case 'ExportNamedDeclaration':
      return node.declaration ?? undefined;
    case 'ExportDefaultDeclaration':
      return node.declaration.type.match(/Declar/) ? node.declaration : undefined;
    default:
      return undefined;
  }
}

const typeOnlyPattern =
  /^(TS(Interface|TypeAlias|Declare|Index|NamespaceExport)|Declare|TypeAlias|OpaqueType|InterfaceDeclaration)/;

/** Matches `import.meta.vitest`, below which Vitest finds the tests in a source file. */
function isTestBlockCondition(test: Node): boolean {
  if (test.type === 'LogicalExpression')
    return test.operator === '&&' && [test.left, test.right].some(isTestBlockCondition);
  return (
    test.type === 'MemberExpression' && test.object.type === 'MetaProperty' && getLabel(test.property) === 'vitest'
  );
}

/** Whether `node` has no effect in the product: a type, an empty statement, white space in JSX or in-source tests. */
export function isErased(node: Node): boolean {
  switch (node.type) {
    case 'Identifier':
      return node.name === 'this';
    case 'IfStatement':
      return isTestBlockCondition(node.test);
    case 'EmptyStatement':
    case 'JSXClosingElement':
    case 'JSXClosingFragment':
      return true;
    case 'JSXText':
      return node.value.trim() === '';
    case 'JSXExpressionContainer':
      return (
        node.expression.type === 'JSXEmptyExpression' ||
        (node.expression.type === 'StringLiteral' && node.expression.value === ' ')
      );
    case 'ClassProperty':
      return !node.value && !node.decorators?.length;
    default: {
      const { declare, importKind, exportKind } = node as {
        declare?: boolean;
        importKind?: string;
        exportKind?: string;
      };
      return (
        declare === true || importKind?.startsWith('type') || exportKind === 'type' || typeOnlyPattern.test(node.type)
      );
    }
  }
}

/** Fields that hold no run-time code. */
export const erasedFields = new Set([
  'loc',
  'extra',
  'directives',
  'interpreter',
  'typeAnnotation',
  'returnType',
  'typeParameters',
  'typeArguments',
  'superTypeArguments',
  'implements',
  'predicate',
  'variance',
]);

/** Whether the field is a body that may be written without braces. */
export function isBodyField(parent: Node, role: string): boolean {
  if (parent.type === 'IfStatement') return role !== 'test';
  return role === 'body' && /^(For|While|DoWhile|ArrowFunction)/.test(parent.type);
}
