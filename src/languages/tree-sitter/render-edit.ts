import type { TextEdit } from '../../core/text.js';
import type { TreeEdit, TreeNode, TreePiece } from './tree-node.js';

/** Returns the name that an identifier of the old version has now. */
export type NameMapper = (name: TreeNode) => string;

const operatorKinds = [
  'conditional_expression',
  'lambda',
  'named_expression',
  'unary_operator',
  'unary_expression',
  'reference_expression',
  'type_cast_expression',
  'range_expression',
  'await',
];
const isOperation = (node: TreeNode): boolean =>
  node.is('logical', 'comparison', 'arithmetic', 'not', ...operatorKinds);

function getIndentation({ source, start }: TreeNode): string {
  return /^[ \t]*/.exec(source.text.slice(source.text.lastIndexOf('\n', start - 1) + 1, start))?.[0] ?? '';
}

function needsParentheses(piece: TreeNode, target: TreeNode): boolean {
  const { parent } = target;
  if (target.isParenthesized || !parent || piece.category !== 'expression') return false;
  if (piece.isParenthesized && piece.text.includes('\n')) return true;
  if (!isOperation(piece)) return false;
  if (parent.is('logical')) return !piece.is('comparison', 'arithmetic', 'not') && piece.label !== parent.label;
  if (parent.is('conditional_expression')) return piece.is('conditional_expression', 'lambda', 'named_expression');
  if (parent.is('comparison')) return !piece.is('arithmetic');
  return (
    isOperation(parent) ||
    parent.is('try_expression') ||
    (parent.children[0] === target && (parent.is('member', 'call') || /subscript|index|slice/.test(parent.kind)))
  );
}

function printNode(node: TreeNode, target: TreeNode, indentation: string, mapName: NameMapper): string {
  let text = node.text;
  if (node.source !== target.source) {
    for (const name of node
      .findAll(({ kind }) => kind.endsWith('identifier'))
      .filter(({ children }) => children.length === 0)
      .reverse())
      text = text.slice(0, name.start - node.start) + mapName(name) + text.slice(name.end - node.start);
  }
  // The lines of a string are part of its value.
  if (node.findAll((part) => part.is('literal') && part.text.includes('\n')).length > 0) return text;
  return text.replaceAll(`\n${getIndentation(node)}`, `\n${indentation}`);
}

/** Removes whole lines if nothing else is on them. */
function removeSpan(text: string, start: number, end: number): TextEdit {
  const lineStart = text.lastIndexOf('\n', start - 1) + 1;
  const rest = /[ \t]*\r?\n/y;
  rest.lastIndex = end;
  const isAlone = /^[ \t]*$/.test(text.slice(lineStart, start)) && rest.test(text);
  return isAlone ? { start: lineStart, end: rest.lastIndex, text: '' } : { start, end, text: '' };
}

function getOuterSpan(node: TreeNode): [number, number] {
  const { text } = node.source;
  return node.isParenthesized
    ? [text.lastIndexOf('(', node.start - 1), text.indexOf(')', node.end) + 1]
    : [node.start, node.end];
}

function renderRemoval({ parent, nodes }: TreeEdit): TextEdit {
  const { text, grammar } = parent.source;
  const [first, last] = [nodes[0], nodes.at(-1)] as [TreeNode, TreeNode];
  const [[start], [, end]] = [getOuterSpan(first), getOuterSpan(last)];
  const siblings = parent.list(first.role);
  if (parent.is('block') && grammar.id === 'python' && siblings.length === nodes.length)
    return { start, end, text: 'pass' };
  const separator = /\s*[,;][ \t]*/y;
  separator.lastIndex = end;
  if (separator.test(text)) return removeSpan(text, start, separator.lastIndex);
  if (text[end - 1] === ',') return removeSpan(text, start, end);
  const precedingSeparator = /,\s*$|(?<=\S) +$/.exec(text.slice(Math.max(0, start - 200), start));
  return precedingSeparator
    ? { start: start - precedingSeparator[0].length, end, text: '' }
    : removeSpan(text, start, end);
}

export function renderEdit(edit: TreeEdit, mapName: NameMapper): TextEdit {
  const { parent, nodes, pieces, previous } = edit;
  if (pieces.length === 0) return renderRemoval(edit);
  const target = nodes[0] ?? previous ?? parent.list('items')[0] ?? parent;
  const indentation = getIndentation(target);
  const printPiece = (piece: TreePiece): string =>
    typeof piece === 'string' ? piece : printNode(piece, target, indentation, mapName);
  const lineBreak = `${parent.source.text.includes('\r\n') ? '\r\n' : '\n'}${indentation}`;
  const isStatementList = pieces.every((piece) => typeof piece !== 'string' && piece.category === 'statement');
  const text = pieces.map(printPiece).join(isStatementList ? lineBreak : '');
  if (nodes.length > 0) {
    const [piece] = pieces;
    const isWrapped = pieces.length === 1 && typeof piece === 'object' && needsParentheses(piece, target);
    return { start: target.start, end: (nodes.at(-1) as TreeNode).end, text: isWrapped ? `(${text})` : text };
  }
  // A mutant's location is never empty, so an insertion includes its neighbour.
  const { start, end } = target;
  if (target === parent) return { start, end, text: `${parent.text.slice(0, -1)}${text}\n}` };
  return { start, end, text: previous ? target.text + lineBreak + text : text + lineBreak + target.text };
}
