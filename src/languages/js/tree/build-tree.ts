import type { ImportExpression, Node, Program } from '@babel/types';
import { combineHashes, hashText } from '../../../syntax/syntax-node.js';
import { Code, type Source } from './code.js';
import { erasedFields, getKind, getLabel, isBodyField, isErased, unwrapNode } from './normalize.js';
import { analyzeScopes } from './scope.js';

/** Keeps every recursive traversal well within the stack limit. */
export const maxNesting = 500;

export function buildTree(source: Source, program: Program): Code {
  const root = new Code(source, program, 'Program', undefined, 'program', false);
  root.category = 'block';
  addChildren(root, 0);
  analyzeScopes(root);
  computeHashes(root);
  return root;
}

function appendChild(parent: Code, code: Code): Code {
  code.index = parent.children.push(code) - 1;
  return code;
}

function addChildren(parent: Code, depth: number): void {
  if (depth > maxNesting) throw new RangeError('Nested too deeply');
  if (parent.kind === 'Name' || parent.kind === 'StringLiteral') return;
  const parentNode = parent.node;
  if (parentNode.type === 'ImportExpression') {
    addImportChildren(parent, parentNode, depth);
    return;
  }
  for (const role in parentNode) {
    const value: unknown = parentNode[role as keyof Node];
    if (typeof value !== 'object' || value === null || erasedFields.has(role)) continue;
    if (Array.isArray(value)) {
      for (const item of value) if (item) addChild(parent, item, role, true, depth);
    } else if ('type' in value) {
      const node = value as Node;
      if (node.type !== 'BlockStatement' && isBodyField(parentNode, role)) addImplicitBlock(parent, node, role, depth);
      else addChild(parent, node, role, false, depth);
    }
  }
}

/** Operators and tree matching treat `import(source, options)` as a call: the keyword is its callee. */
function addImportChildren(parent: Code, { start, source, options }: ImportExpression, depth: number): void {
  addChild(parent, { type: 'Import', start, end: (start as number) + 'import'.length }, 'callee', false, depth);
  for (const argument of [source, options]) if (argument) addChild(parent, argument, 'arguments', true, depth);
}

function addImplicitBlock(parent: Code, node: Node, role: string, depth: number): void {
  const block = appendChild(parent, new Code(parent.source, node, 'BlockStatement', parent, role, false));
  block.category = 'block';
  block.isImplicit = true;
  if (parent.kind !== 'Function') {
    addChild(block, node, 'body', true, depth);
    return;
  }
  const result = appendChild(block, new Code(parent.source, node, 'ReturnStatement', block, 'body', true));
  result.category = 'statement';
  result.isImplicit = true;
  addChild(result, node, 'argument', false, depth, parent.node);
}

function addChild(
  parent: Code,
  outerNode: Node,
  role: string,
  isListItem: boolean,
  depth: number,
  owner = parent.node,
): void {
  let node = outerNode;
  let parentNode = owner;
  for (let inner = unwrapNode(node); inner; inner = unwrapNode(node)) [parentNode, node] = [node, inner];
  if (isErased(node) || (node !== outerNode && isErased(outerNode))) return;
  const code = appendChild(parent, new Code(parent.source, node, getKind(node, role, owner), parent, role, isListItem));
  code.outerNode = outerNode;
  code.parentNode = parentNode;
  code.label = getLabel(node);
  if (code.kind === 'Function') code.category = 'function';
  else if (
    isListItem &&
    (parent.category === 'block' || parent.kind === 'BlockStatement' || role === 'cases' || role === 'consequent')
  )
    code.category = 'statement';
  else if (code.is('BlockStatement', 'TSModuleBlock', 'StaticBlock')) code.category = 'block';
  addChildren(code, depth + 1);
}

function getDeclaredName(code: Code): string | undefined {
  const { parent } = code;
  if (code.is('VariableDeclarator')) {
    const isFunctionValue = code.child('init')?.is('Function', 'Class');
    return parent?.parent?.is('Program') && !isFunctionValue ? code.child('id')?.path : undefined;
  }
  if (!code.is('Function', 'Class')) return undefined;
  if (parent?.is('VariableDeclarator', 'AssignmentExpression', 'ObjectProperty', 'ClassProperty')) return parent.head;
  const ownName = (code.child('id') ?? code.child('key'))?.label || undefined;
  const { kind } = code.node as { kind?: string };
  return kind === 'get' || kind === 'set' ? `${kind} ${ownName}` : ownName;
}

const wordHashes = new Map<string, number>();

function hashWord(word: string): number {
  return wordHashes.getOrInsertComputed(word, hashText);
}

function computeHashes(code: Code): void {
  const kind = hashWord(code.kind);
  code.hash = combineHashes(kind, hashText(code.label));
  code.tokenHash = code.binding ? kind : code.hash;
  code.structuralHash = code.tokenHash;
  for (const child of code.children) {
    computeHashes(child);
    const role = hashWord(child.role);
    code.size += child.size;
    code.hash = combineHashes(combineHashes(code.hash, role), child.hash);
    code.structuralHash = combineHashes(combineHashes(code.structuralHash, role), child.structuralHash);
  }
  code.name = getDeclaredName(code);
}
