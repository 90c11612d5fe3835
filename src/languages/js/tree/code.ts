import type { Comment, Node } from '@babel/types';
import type { LineIndex } from '../../../core/text.js';
import { diffLists, type ListDifference } from '../../../syntax/matching/list-diff.js';
import { type Span, type SyntaxNode, walkTree } from '../../../syntax/syntax-node.js';

/**
 * Babel's node types, with some merged: every function, arrow and method is a `Function`; a key or property that is not
 * computed is a `Name`; optional calls and members are plain ones; `import()` is a call whose callee is an `Import`;
 * class declarations and expressions are a `Class`.
 */
export type Kind = Node['type'] | 'Function' | 'Name' | 'Class';

/** One parsed version of one file. */
export interface Source {
  /** Relative to the git root. */
  readonly file: string;
  readonly text: string;
  readonly root: Code;
  readonly comments: Comment[];
  readonly isModule: boolean;
  readonly lines: LineIndex;
  /** A file name whose extension selects the parser plug-ins for a fragment of this file. */
  readonly dialect: string;
  /** The names that the file uses without declaring them. */
  readonly globals: Set<string>;
}

/** A name declared in this file. */
export interface Binding {
  name: string;
  /** The identifier that declares it. */
  id: Code;
  /** The declarator, function, class, import specifier or catch clause. For a parameter, the function. */
  declaration: Code;
  isParameter: boolean;
  /** For a variable: `var`, `let`, `const` or `using`. */
  keyword: string | undefined;
  /** Every other identifier that refers to it. */
  references: Code[];
}

/**
 * A node of the normalized syntax tree, which omits comments, parentheses, types and `export`. Every branch, loop body
 * and function body is a `BlockStatement`, with or without braces.
 */
export class Code implements SyntaxNode<Code>, Span {
  readonly children: Code[] = [];
  /** The operator, name or literal value. */
  label = '';
  name: string | undefined;
  category: SyntaxNode<Code>['category'] = 'expression';
  size = 1;
  tokenHash = 0;
  hash = 0;
  structuralHash = 0;
  fingerprint: Int32Array | undefined;
  /** True for a block without braces, and for the `return` of an arrow function without them. */
  isImplicit = false;
  /** The Babel node with its parentheses, type casts and `export`. */
  outerNode: Node;
  /** The Babel parent of `node`. */
  parentNode: Node | undefined;
  /** For an identifier, its declaration in this file. */
  binding: Binding | undefined;
  /** The bindings of the scope that this node opens. */
  scope: Map<string, Binding> | undefined;
  /** `edited` means that this node or a descendant differs from `old`. */
  change: 'added' | 'edited' | 'same' | 'removed' = 'added';
  /** On a new node: the matching node of the old version. */
  old: Code | undefined;
  /** On an old node: the matching node of the new version. */
  current: Code | undefined;
  /** The old node at this position: `old`, or the node that this one replaced or wrapped. */
  was: Code | undefined;
  /** Whether `label` differs from that of `old`, other than by a rename. */
  isRelabeled = false;
  /** Its index in the parent's `children`. */
  index = 0;

  constructor(
    readonly source: Source,
    readonly node: Node,
    readonly kind: Kind,
    readonly parent: Code | undefined,
    /** The parent's Babel field that holds it, such as `test` or `arguments`. */
    readonly role: string,
    readonly isListItem: boolean,
  ) {
    this.outerNode = node;
  }

  get start(): number {
    return this.node.start as number;
  }

  get end(): number {
    return this.node.end as number;
  }

  /** Counted from 1, as git counts. */
  get line(): number {
    return this.source.lines.getPosition(this.start).line;
  }

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get head(): string | undefined {
    switch (this.kind) {
      case 'CallExpression':
      case 'NewExpression':
        return this.child('callee')?.lastName;
      case 'MemberExpression':
        return this.lastName;
      case 'ObjectProperty':
      case 'ClassProperty': {
        // The label of a compound key, such as `[a + b]`, is only its operator.
        const key = this.child('key');
        return key?.children.length ? undefined : key?.label || undefined;
      }
      case 'JSXElement':
        return this.children[0]?.head;
      case 'JSXAttribute':
      case 'JSXOpeningElement':
        return this.child('name')?.text;
      case 'VariableDeclarator':
      case 'AssignmentExpression':
      case 'AssignmentPattern':
        return this.children[0]?.path;
      case 'ExpressionStatement':
      case 'VariableDeclaration':
        return this.children[0]?.head;
      case 'IfStatement':
      case 'WhileStatement':
      case 'SwitchCase':
        return this.child('test')?.hash.toString();
      default:
        return this.name;
    }
  }

  /** Returns `a.b.c` for a chain of identifiers. */
  get path(): string | undefined {
    if (this.is('Identifier')) return this.label;
    if (this.is('ThisExpression')) return 'this';
    const property = this.is('MemberExpression') ? this.child('property') : undefined;
    const object = property?.is('Name') ? this.child('object')?.path : undefined;
    return object && `${object}.${property?.label}`;
  }

  /** Returns `c` for both `c` and `anything.c`. */
  get lastName(): string | undefined {
    if (this.is('Identifier', 'Name')) return this.label;
    const property = this.is('MemberExpression') ? this.child('property') : undefined;
    return property?.is('Name') ? property.label : undefined;
  }

  /** Whether the node was added and contains no node that moved here. */
  get isEntirelyNew(): boolean {
    return this.change === 'added' && !this.find((code) => code.old !== undefined);
  }

  get siblings(): Code[] {
    return this.parent?.list(this.role) ?? [this];
  }

  get previous(): Code | undefined {
    return this.#getSibling(-1);
  }

  get next(): Code | undefined {
    return this.#getSibling(1);
  }

  #getSibling(step: number): Code | undefined {
    const sibling = this.parent?.children[this.index + step];
    return sibling?.role === this.role ? sibling : undefined;
  }

  is(kind: Kind, ...otherKinds: Kind[]): boolean {
    return this.kind === kind || (otherKinds.length > 0 && otherKinds.includes(this.kind));
  }

  child(role: string): Code | undefined {
    return this.children.find((child) => child.role === role);
  }

  list(role: string): Code[] {
    return this.children.filter((child) => child.role === role);
  }

  /** Returns this node or its nearest ancestor that satisfies `predicate`. */
  closest(predicate: (code: Code) => unknown): Code | undefined {
    for (let code: Code | undefined = this; code; code = code.parent) if (predicate(code)) return code;
    return undefined;
  }

  /** Returns this node or its first descendant that satisfies `predicate`. */
  find(predicate: (code: Code) => unknown): Code | undefined {
    if (predicate(this)) return this;
    for (const child of this.children) {
      const found = child.find(predicate);
      if (found) return found;
    }
    return undefined;
  }

  /** Returns the nodes of this subtree that satisfy `predicate`, in source order. */
  findAll(predicate: (code: Code) => unknown): Code[] {
    const found: Code[] = [];
    walkTree<Code>(this, (code) => {
      if (predicate(code)) found.push(code);
    });
    return found;
  }

  contains(other: Code | undefined): boolean {
    return other?.source === this.source && other.closest((code) => code === this) !== undefined;
  }

  get enclosingStatement(): Code | undefined {
    return this.closest((code) => code.category === 'statement');
  }

  get enclosingFunction(): Code | undefined {
    return this.parent?.closest((code) => code.is('Function'));
  }

  /** Returns the ranges in which the list `role` differs from that of `old`. */
  gaps(role: string): ListDifference<Code>[] {
    return diffLists(this.old?.list(role) ?? [], this.list(role), (code) => code.old);
  }

  /** Returns the binding that `name` resolves to at this node. */
  findBinding(name: string): Binding | undefined {
    return this.closest((code) => code.scope?.has(name))?.scope?.get(name);
  }
}
