import type { Node } from '@babel/types';
import type { TextEdit } from '../../../core/text.js';
import type { Span } from '../../../syntax/syntax-node.js';
import type { Code } from '../tree/code.js';
import { type Fragment, parseFragment } from './fragment.js';
import { needsParentheses } from './precedence.js';

/** Consecutive items of one list, or a position between two items. */
export interface ListRange {
  parent: Code;
  role: string;
  items: Code[];
  /** If `items` is empty: the item before the position. Undefined means the start of the list. */
  previous?: Code | undefined;
}

/** A text edit, and the parsed code that it inserts. */
export interface Splice {
  edit: TextEdit;
  fragment: Fragment;
}

const emptyFragment: Fragment = { items: [], freeVariables: [], isExpression: false };

function getOuterSpan(first: Code, last: Code): Span {
  return { start: first.outerNode.start as number, end: last.outerNode.end as number };
}

/** Avoids a parse: an operand, receiver or argument is valid wherever its parent expression is. */
function findOperandFragment(target: Code, text: string): Fragment | undefined {
  if (!target.is('CallExpression', 'LogicalExpression') || target.parent?.kind.startsWith('JSX')) return undefined;
  const receiver = target.child('callee')?.child('object');
  const operand = [receiver, ...target.children].find((code) => code?.outerNode === code?.node && code?.text === text);
  return operand && !operand.is('Super', 'SpreadElement', 'Import')
    ? { items: [operand], freeVariables: [], isExpression: true }
    : undefined;
}

/** Replaces one expression or list item with `text`. Returns undefined if `text` is invalid there. */
export function replaceCode(target: Code, text: string): Splice | undefined {
  const { parent, role } = target;
  if (!parent) return undefined;
  if (target.category === 'statement' || target.node.type === 'FunctionDeclaration') {
    return replaceRange({ parent, role, items: [target] }, text);
  }
  const fragment = findOperandFragment(target, text) ?? parseFragment(text, parent, role);
  if (!fragment) return undefined;
  const value = fragment.isExpression ? getOutermostNode(fragment, text) : undefined;
  let replacement = value && needsParentheses(value, text, target) ? `(${text})` : text;
  if (role === 'value' && (parent.node as { shorthand?: boolean }).shorthand)
    replacement = `${target.label}: ${replacement}`;
  return { fragment, edit: addSeparators(target, { start: target.start, end: target.end, text: replacement }) };
}

/** Returns the outermost node of `text`, without the parentheses of the fragment's wrapper. */
function getOutermostNode({ items: [item] }: Fragment, text: string): Node | undefined {
  const outerNode = item?.outerNode;
  const isWrapper =
    outerNode?.type === 'ParenthesizedExpression' &&
    (outerNode.end as number) - (outerNode.start as number) > text.length;
  return isWrapper ? outerNode.expression : outerNode;
}

/** Separates the new text from adjacent code, as needed for `return!x` or a leading `(` without semicolons. */
function addSeparators(target: Code, edit: TextEdit): TextEdit {
  const { text: sourceText } = target.source;
  const formsOneToken = (left = '', right = ''): boolean => /^([\w$]{2}|\+\+|--|\/[/*]|<!|\d\.)$/.test(left + right);
  let { text } = edit;
  const statement = target.enclosingStatement;
  if (statement?.start === edit.start && continuesPreviousStatement(statement.previous, text)) text = `;${text}`;
  if (formsOneToken(sourceText[edit.start - 1], text[0])) text = ` ${text}`;
  if (formsOneToken(text.at(-1), sourceText[edit.end])) text = `${text} `;
  return { ...edit, text };
}

function continuesPreviousStatement(previous: Code | undefined, text: string): boolean {
  return previous !== undefined && !previous.text.endsWith(';') && /^[([`+\-/<*]/.test(text);
}

function getIndentAt(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start === 0 || text[start - 1] === '\n' || text[start - 1] === '\uFEFF'
    ? text.slice(start, offset)
    : undefined;
}

/** Expands a span that is to be deleted over its lines, if nothing else is on them. */
function expandToWholeLines(text: string, span: Span): Span {
  const indent = getIndentAt(text, span.start);
  const rest = /[ \t]*\r?\n/y;
  rest.lastIndex = span.end;
  if (indent !== undefined && rest.test(text)) return { start: span.start - indent.length, end: rest.lastIndex };
  if (text[span.start - 1] !== ' ') return span;
  return text[span.end] === ' '
    ? { ...span, end: span.end + 1 }
    : indent === undefined
      ? { ...span, start: span.start - 1 }
      : span;
}

/** Replaces `range` with `text`, which may be empty. Returns undefined if the result would be invalid. */
export function replaceRange(range: ListRange, text: string): Splice | undefined {
  const fragment = text === '' ? emptyFragment : parseFragment(text, range.parent, range.role);
  if (!fragment) return undefined;
  const hasCommas = /^(arguments|elements|properties)$/.test(range.role);
  const edit = range.parent.isImplicit
    ? spliceImplicitBlock(range, text)
    : hasCommas
      ? spliceCommaList(range, text)
      : spliceSpacedList(range, text);
  return edit && { edit, fragment };
}

function spliceImplicitBlock({ parent, items, previous }: ListRange, text: string): TextEdit {
  const statement = parent.children[0];
  const kept =
    items.length > 0 || !statement ? '' : statement.isImplicit ? `return ${statement.text};` : statement.text;
  const body = (previous ? [kept, text] : [text, kept]).filter(Boolean).join('\n');
  return { start: parent.start, end: parent.end, text: body === '' ? '{}' : `{ ${body} }` };
}

function findCommaAfter(text: string, offset: number): number | undefined {
  const comma = /(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/y;
  comma.lastIndex = offset;
  return comma.test(text) ? comma.lastIndex : undefined;
}

function spliceCommaList({ parent, role, items, previous }: ListRange, text: string): TextEdit | undefined {
  const sourceText = parent.source.text;
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last) {
    const next = parent.child(role);
    if (previous) return createInsertion(previous.outerNode.end as number, `, ${text}`);
    if (next) return createInsertion(next.outerNode.start as number, `${text}, `);
    return /[)\]}]$/.test(parent.text) ? createInsertion(parent.end - 1, text) : undefined;
  }
  const span = getOuterSpan(first, last);
  if (text !== '') return { ...span, text };
  const end = findCommaAfter(sourceText, span.end);
  // If the last item has its own line, the preceding comma stays, so that the edit touches only that line.
  if (end === undefined && first.previous && getIndentAt(sourceText, span.start) === undefined) {
    return { start: first.previous.outerNode.end as number, end: span.end, text };
  }
  if (end !== undefined && sourceText[end] === ' ') return { start: span.start, end: end + 1, text };
  return { ...expandToWholeLines(sourceText, { start: span.start, end: end ?? span.end }), text };
}

function createInsertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

/** Handles statements, cases, JSX attributes and JSX children. */
function spliceSpacedList({ parent, role, items, previous: after }: ListRange, text: string): TextEdit | undefined {
  const sourceText = parent.source.text;
  const [first, last] = [items[0], items.at(-1)];
  const previous = first ? first.previous : after;
  const next = last ? last.next : previous ? previous.next : parent.child(role);
  const isStatementList = !parent.kind.startsWith('JSX');
  const nextText = next?.text ?? '';
  let replacement = isStatementList && continuesPreviousStatement(previous, text || nextText) ? `;${text}` : text;
  const sharesLine = next !== undefined && getIndentAt(sourceText, next.outerNode.start as number) === undefined;
  if (isStatementList && text !== '' && !text.endsWith(';') && (/^[([`+\-/<*]/.test(nextText) || sharesLine))
    replacement += ';';

  if (first && last) {
    const span = getOuterSpan(first, last);
    if (replacement === '') return { ...expandToWholeLines(sourceText, span), text: '' };
    return { ...span, text: replacement };
  }
  const sibling = next ?? previous;
  if (!sibling) {
    if (parent.is('JSXOpeningElement'))
      return createInsertion(parent.child('name')?.end ?? parent.start, ` ${replacement}`);
    return parent.is('BlockStatement') ? createInsertion(parent.start + 1, ` ${replacement} `) : undefined;
  }
  const indent = getIndentAt(sourceText, sibling.outerNode.start as number);
  const separator =
    indent === undefined ? (role === 'children' ? '' : ' ') : `${sourceText.includes('\r\n') ? '\r\n' : '\n'}${indent}`;
  if (next) return createInsertion(next.outerNode.start as number, replacement + separator);
  const terminator = isStatementList && indent === undefined && !sibling.text.endsWith(';') ? ';' : '';
  return createInsertion(sibling.outerNode.end as number, terminator + separator + replacement);
}
