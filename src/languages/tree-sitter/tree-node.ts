import { diffLists, type ListDifference } from '../../syntax/matching/list-diff.js';
import { type Span, type SyntaxNode, walkTree } from '../../syntax/syntax-node.js';
import type { Construct, GrammarRules } from './grammar.js';

export type Grammar = GrammarRules<TreeNode, TreeBinding>;

export interface TreeSource {
  file: string;
  text: string;
  grammar: Grammar;
}

export interface TreeBinding {
  name: string;
  /** The identifier, or the import, that first declares it. */
  id: TreeNode;
  declaration: TreeNode;
  scope: TreeNode;
  /** Every other identifier that refers to it. */
  references: TreeNode[];
}

/** Text, or a node of either version. */
export type TreePiece = string | TreeNode;

/** Replaces `nodes`, which are adjacent. Without `nodes`, it inserts statements into `parent`, after `previous`. */
export interface TreeEdit {
  parent: TreeNode;
  nodes: TreeNode[];
  pieces: TreePiece[];
  previous?: TreeNode | undefined;
}

/** A node of a Python, Go or Rust file. The tree omits comments, parentheses and tests. */
export class TreeNode implements SyntaxNode<TreeNode>, Span {
  children: TreeNode[] = [];
  construct: Construct | undefined;
  /** The operator, keywords, name or literal value. */
  label = '';
  name: string | undefined;
  head: string | undefined;
  category: SyntaxNode<TreeNode>['category'] = 'expression';
  size = 1;
  hash = 0;
  tokenHash = 0;
  structuralHash = 0;
  fingerprint: Int32Array | undefined;
  isParenthesized = false;
  /** It is, or is in, a statement that the grammar could not parse. */
  isUnparsed = false;
  binding: TreeBinding | undefined;
  scope: Map<string, TreeBinding[]> | undefined;
  /** `edited` means that this node or a descendant differs from `old`. */
  change: 'added' | 'edited' | 'same' = 'added';
  /** On a new node: the matching node of the old version. */
  old: TreeNode | undefined;
  /** On an old node: the matching node of the new version. */
  current: TreeNode | undefined;
  /** The old node at this position: `old`, or the node that this one replaced or wrapped. */
  was: TreeNode | undefined;
  /** Whether `label` differs from that of `old`, other than by a rename. */
  isRelabeled = false;

  constructor(
    readonly source: TreeSource,
    /** The grammar's node type. */
    readonly kind: string,
    readonly start: number,
    readonly end: number,
    readonly parent: TreeNode | undefined,
    /** The grammar's field name, or `items`. */
    readonly role: string,
    readonly isListItem: boolean,
  ) {}

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get grammar(): Grammar {
    return this.source.grammar;
  }

  /** Whether the node has one of these constructs or kinds. */
  is(...names: (Construct | (string & {}))[]): boolean {
    return names.includes(this.kind) || (this.construct !== undefined && names.includes(this.construct));
  }

  child(role: string): TreeNode | undefined {
    return this.children.find((child) => child.role === role);
  }

  list(role: string): TreeNode[] {
    return this.children.filter((child) => child.role === role);
  }

  /** Searches this node and its ancestors. */
  closest(predicate: (node: TreeNode) => unknown): TreeNode | undefined {
    return predicate(this) ? this : this.parent?.closest(predicate);
  }

  /** Searches this node and its descendants. */
  findAll(predicate: (node: TreeNode) => unknown): TreeNode[] {
    const nodes: TreeNode[] = [];
    walkTree<TreeNode>(this, (node) => void (predicate(node) && nodes.push(node)));
    return nodes;
  }

  contains(node: TreeNode | undefined): boolean {
    return node?.source === this.source && this.start <= node.start && node.end <= this.end;
  }

  /** Returns the ranges in which the list `role` differs from the old one. */
  gaps(role: string): ListDifference<TreeNode>[] {
    return diffLists(this.old?.list(role) ?? [], this.list(role), (node) => node.old);
  }

  replaceWith(...pieces: TreePiece[]): TreeEdit {
    return { parent: this.parent ?? this, nodes: [this], pieces };
  }

  /** Removes a statement or a list item, with its separator. */
  remove(): TreeEdit {
    return this.replaceWith();
  }
}
