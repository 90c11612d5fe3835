import { createRequire } from 'node:module';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import { combineHashes, hashText } from '../../syntax/syntax-node.js';
import type { Construct } from './grammar.js';
import { resolveBindings } from './scope.js';
import type { Grammar } from './tree-node.js';
import { TreeNode, type TreeSource } from './tree-node.js';

export type TreeParser = (file: string, text: string) => TreeNode;

const punctuationPattern = /^[()[\]{},;:.]$|^["'`]+$/;
/** In Rust, a block can also end in an expression. */
const statementPattern = /_(statement|declaration|definition|item)$|^ERROR$/;
const listRoles = ['items', 'arguments', 'parameters'];

function classifyOperator(operator: string): Construct {
  if (/^(&&|\|\|)$/.test(operator)) return 'logical';
  return /^([<>]=?|[=!]=)$/.test(operator) ? 'comparison' : 'arithmetic';
}

class TreeBuilder {
  readonly #constructs: Map<string, Construct>;

  constructor(
    private readonly source: TreeSource,
    private readonly cursor: TreeCursor,
  ) {
    const entries = Object.entries(source.grammar.constructs) as [Construct, string][];
    this.#constructs = new Map(
      entries.flatMap(([construct, kinds]) => kinds.split(' ').map((kind) => [kind, construct])),
    );
  }

  /** Builds the node at the cursor. */
  buildNode(parent: TreeNode | undefined, role: string, isListItem: boolean): TreeNode {
    const { cursor, source } = this;
    const node = new TreeNode(source, cursor.nodeType, cursor.startIndex, cursor.endIndex, parent, role, isListItem);
    node.construct = this.#constructs.get(node.kind);
    const tokens: string[] = [];
    const isLeaf = !this.#addChildren(node, tokens);
    node.label = isLeaf ? node.text : tokens.join(' ');
    if (node.kind === 'binary_expression') node.construct = classifyOperator(node.label);
    if (node.kind === 'unary_expression' && node.label === '!') node.construct = 'not';
    if (node.is('block') || !parent) node.category = 'block';
    else if (node.is('function')) node.category = 'function';
    else if (
      node.is('if_statement', 'elif_clause', 'case') ||
      (statementPattern.test(node.kind) && (parent.is('block', 'case') || !parent.parent))
    )
      node.category = 'statement';
    if (node.is('function', 'type')) node.name = getDeclaredName(node);
    const head = ['function', 'macro', 'left', 'pattern', 'key', 'name'].map((name) => node.child(name)).find(Boolean);
    node.head = node.is('call', 'assignment', 'declaration', 'entry')
      ? head?.text
      : node.is('statement')
        ? node.children[0]?.head
        : undefined;
    if (node.kind === 'ERROR') node.isUnparsed = true;
    return node;
  }

  /** Returns false if the node at the cursor has no children. `listRole` is the role of a transparent node. */
  #addChildren(node: TreeNode, tokens: string[], listRole?: string, isSingle = false): boolean {
    const { cursor } = this;
    const { grammar, text } = this.source;
    if (!cursor.gotoFirstChild()) return false;
    let previousText = '';
    do {
      const kind = cursor.nodeType;
      if (cursor.nodeIsMissing) node.isUnparsed = true;
      if (/comment$|^line_continuation$/.test(kind)) continue;
      if (!cursor.nodeIsNamed) {
        if (!listRole && !punctuationPattern.test(kind)) tokens.push(kind);
        continue;
      }
      const role =
        listRole ?? cursor.currentFieldName ?? grammar.positionalRoles[node.kind]?.[node.children.length] ?? 'items';
      const transparency = grammar.transparentKinds[kind];
      const hasOneChild =
        transparency === 'single' && cursor.currentNode.namedChildren.filter((child) => !child.isExtra).length === 1;
      if (transparency === 'list' || hasOneChild) {
        const childCount = node.children.length;
        this.#addChildren(node, tokens, role, hasOneChild && (isSingle || !listRole));
        const inner = node.children[childCount];
        if (inner && kind === 'parenthesized_expression') inner.isParenthesized = true;
        continue;
      }
      const isListItem = listRoles.includes(role) || (node.kind === 'if_statement' && kind.endsWith('_clause'));
      const child = this.buildNode(node, role, isListItem);
      const isOmitted = grammar.isOmitted(child, previousText);
      previousText = kind === 'attribute_item' ? previousText + text.slice(child.start, child.end) : '';
      if (!isOmitted) node.children.push(child);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return true;
  }
}

/** Methods of different types may share a name. */
function getDeclaredName(node: TreeNode): string | undefined {
  const owner = node.child('receiver')?.child('type') ?? node.child('trait');
  const name = node.child('name') ?? (node.is('impl_item') ? node.child('type') : undefined);
  return name && `${owner ? `${owner.text.replace('*', '')}.` : ''}${name.text}`;
}

function finishNode(node: TreeNode): void {
  const kind = hashText(node.kind);
  node.hash = combineHashes(kind, hashText(node.label));
  node.tokenHash = node.binding?.scope.parent ? kind : node.hash;
  node.structuralHash = node.tokenHash;
  for (const child of node.children) {
    finishNode(child);
    node.size += child.size;
    node.hash = combineHashes(node.hash, child.hash);
    node.structuralHash = combineHashes(node.structuralHash, child.structuralHash);
  }
}

/** A parse error costs the statement around it, and no more. */
function markUnparsedStatements(root: TreeNode): void {
  for (const error of root.findAll(({ isUnparsed }) => isUnparsed)) {
    const statement = error.closest(({ category }) => category === 'statement' || category === 'function') ?? error;
    const isInHeader = statement.children.some((child) => child.is('block')) && error !== statement;
    const nodes = isInHeader ? statement.children.filter((child) => !child.is('block')) : [statement];
    for (const node of nodes.flatMap((part) => part.findAll(() => true))) node.isUnparsed = true;
  }
}

let initialization: Promise<void> | undefined;

export async function loadParser(grammar: Grammar): Promise<TreeParser> {
  initialization ??= Parser.init();
  await initialization;
  const language = await Language.load(createRequire(import.meta.url).resolve(`#grammars/${grammar.id}`));
  const parser = new Parser().setLanguage(language);
  return (file, text) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`tree-sitter returned no tree for ${file}`);
    const cursor = tree.walk();
    try {
      const root = new TreeBuilder({ file, text, grammar }, cursor).buildNode(undefined, 'root', false);
      markUnparsedStatements(root);
      resolveBindings(root);
      finishNode(root);
      return root;
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}
