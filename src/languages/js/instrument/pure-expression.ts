import type { Node } from '@babel/types';
import { getSourceText } from './tree-difference.js';

/** The name under which a comparison receives the functions of src/runners/hooks/pure.ts. */
export const pureToolsName = '__pure__';
const unknown = `${pureToolsName}.unknown()`;

/**
 * Returns code that evaluates `root` without running any of the program's own code, and throws where it cannot.
 * Returns undefined if that code would always throw.
 */
export function createPureExpression(root: Node, text: string): string | undefined {
  const translatePrimitive = (node: Node): string => `${pureToolsName}.primitive(${translateNode(node)})`;
  const translateKey = ({ computed, property }: { computed: boolean; property: Node }): string =>
    computed || property.type !== 'Identifier' ? translateNode(property) : JSON.stringify(property.name);

  function translateNode(node: Node): string {
    switch (node.type) {
      case 'Identifier':
        return node.name;
      case 'ThisExpression':
      case 'NullLiteral':
      case 'BooleanLiteral':
      case 'NumericLiteral':
      case 'BigIntLiteral':
      case 'StringLiteral':
        return getSourceText(node, text);
      case 'TSAsExpression':
      case 'TSNonNullExpression':
      case 'TSSatisfiesExpression':
        return translateNode(node.expression);
      case 'MemberExpression':
        return `${pureToolsName}.get(${translateNode(node.object)}, ${translateKey(node)})`;
      case 'OptionalMemberExpression':
        return node.optional
          ? `(${translateNode(node.object)} == null ? void 0 : ${pureToolsName}.get(${translateNode(node.object)}, ${translateKey(node)}))`
          : unknown;
      case 'CallExpression': {
        const { callee } = node;
        if (callee.type !== 'MemberExpression') return unknown;
        return `${pureToolsName}.call(${translateNode(callee.object)}, ${translateKey(callee)}, [${node.arguments.map(translateNode).join(', ')}])`;
      }
      case 'UnaryExpression':
        if (node.operator === 'delete' || node.operator === 'throw') return unknown;
        return `(${node.operator} ${(/^[-+~]$/.test(node.operator) ? translatePrimitive : translateNode)(node.argument)})`;
      case 'BinaryExpression': {
        if (/^(in|instanceof|\|>)$/.test(node.operator)) return unknown;
        const withNull = /^[!=]=$/.test(node.operator) && node.right.type === 'NullLiteral';
        const operand = /^[!=]==$/.test(node.operator) || withNull ? translateNode : translatePrimitive;
        return `(${operand(node.left)} ${node.operator} ${operand(node.right)})`;
      }
      case 'LogicalExpression':
        return `(${translateNode(node.left)} ${node.operator} ${translateNode(node.right)})`;
      case 'ConditionalExpression':
        return `(${translateNode(node.test)} ? ${translateNode(node.consequent)} : ${translateNode(node.alternate)})`;
      default:
        return unknown;
    }
  }

  const code = translateNode(root);
  return code === unknown ? undefined : code;
}

/** A call counts as impure, because its callee is known only at run time. */
export function isFullyPure(node: Node, text: string): boolean {
  const code = createPureExpression(node, text) ?? unknown;
  return !code.includes(unknown) && !code.includes(`${pureToolsName}.call(`);
}
