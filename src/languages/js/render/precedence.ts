import type { Node } from '@babel/types';
import type { Code } from '../tree/code.js';

const operatorsByPrecedence = [
  '??',
  '||',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  '< > <= >= in instanceof',
  '<< >> >>>',
  '+ -',
  '* / %',
  '**',
];
const precedence = {
  sequence: 0,
  assignment: 1,
  conditional: 2,
  binary: 3,
  cast: 10,
  unary: 15,
  update: 16,
  member: 18,
};
const operatorPrecedences = new Map(
  operatorsByPrecedence.flatMap((group, index) =>
    group.split(' ').map((operator) => [operator, precedence.binary + index] as const),
  ),
);

function getPrecedence(node: Node): number {
  switch (node.type) {
    case 'SequenceExpression':
      return precedence.sequence;
    case 'AssignmentExpression':
    case 'ArrowFunctionExpression':
    case 'YieldExpression':
      return precedence.assignment;
    case 'ConditionalExpression':
      return precedence.conditional;
    case 'BinaryExpression':
    case 'LogicalExpression':
      return operatorPrecedences.get(node.operator) ?? precedence.binary;
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return precedence.cast;
    case 'UnaryExpression':
    case 'AwaitExpression':
    case 'TSTypeAssertion':
      return precedence.unary;
    case 'UpdateExpression':
      return precedence.update;
    default:
      return precedence.member;
  }
}

function getMinPrecedence(parent: Node, child: Node): number {
  switch (parent.type) {
    case 'BinaryExpression':
    case 'LogicalExpression':
      if (parent.operator === '**') return parent.left === child ? precedence.update : getPrecedence(parent);
      return getPrecedence(parent) + (parent.left === child ? 0 : 1);
    case 'ConditionalExpression':
      return parent.test === child ? precedence.binary : precedence.assignment;
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'UnaryExpression':
    case 'AwaitExpression':
    case 'TSTypeAssertion':
      return getPrecedence(parent);
    case 'ParenthesizedExpression':
    case 'ExpressionStatement':
    case 'IfStatement':
    case 'WhileStatement':
    case 'ReturnStatement':
      return precedence.sequence;
    default:
      return isChainStart(parent, child) ? precedence.member : precedence.assignment;
  }
}

function isChainStart(parent: Node, child: Node): boolean {
  const { object, callee, tag, superClass } = parent as Partial<
    Record<'object' | 'callee' | 'tag' | 'superClass', Node>
  >;
  return (
    [object, callee, tag, superClass].includes(child) ||
    /^(TSNonNull|TSInstantiation|Decorator|Update)/.test(parent.type)
  );
}

function isAmbiguous(node: Node, text: string, parent: Node, child: Node): boolean {
  if (parent.type === 'LogicalExpression' && node.type === 'LogicalExpression') {
    return (parent.operator === '??') !== (node.operator === '??');
  }
  if (!isChainStart(parent, child)) return false;
  if (parent.type === 'NewExpression' || parent.type === 'Decorator') return /[(?]/.test(text);
  if (node.type === 'NewExpression') return !text.endsWith(')');
  return node.type === 'NumericLiteral' || (node.type.startsWith('Optional') && !parent.type.startsWith('Optional'));
}

/** Whether `text`, which parses alone as `node`, would parse differently at the position of `target`. */
export function needsParentheses(node: Node, text: string, target: Code): boolean {
  const { parentNode: parent = target.node, node: child, start } = target;
  if (getPrecedence(node) < getMinPrecedence(parent, child) || isAmbiguous(node, text, parent, child)) return true;
  if (/\sin\s/.test(text) && target.closest((code) => code.role === 'init' && code.parent?.is('ForStatement')))
    return true;
  const statement = target.enclosingStatement;
  if (statement?.is('ExportDefaultDeclaration')) return /^(async\s+)?(function|class)\b/.test(text);
  if (statement?.start !== start) return false;
  return statement.isImplicit ? text.startsWith('{') : /^(\{|["']|((async\s+)?function|class|let)\b)/.test(text);
}
