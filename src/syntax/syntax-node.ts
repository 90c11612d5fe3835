/** The offsets `[start, end)`, in UTF-16 code units. */
export interface Span {
  start: number;
  end: number;
}

/** What outlives a file's tree must not refer to a node. */
export function copySpan({ start, end }: Span): Span {
  return { start, end };
}

/** What tree matching needs to know about a node of any language. */
export interface SyntaxNode<T> {
  /** Only nodes of the same kind can match. */
  readonly kind: string;
  /** The name of the parent's field that holds this node. */
  readonly role: string;
  readonly isListItem: boolean;
  readonly parent: T | undefined;
  readonly children: readonly T[];
  /** The number of nodes in the subtree, including this one. */
  readonly size: number;
  /** Hash of the node's kind and label, ignoring the names of local variables. */
  readonly tokenHash: number;
  readonly hash: number;
  /** Hash of the subtree, like `hash`, but ignoring the names of local variables. */
  readonly structuralHash: number;
  /** Cached by `getFingerprint`. A WeakMap would slow every garbage collection. */
  fingerprint: Int32Array | undefined;
  /** The declared name. Declarations with the same name match however much they were edited. */
  readonly name: string | undefined;
  /** The node's callee, assignment target or key. */
  readonly head: string | undefined;
  /**
   * Statements and functions are matched across parents. Blocks and expressions follow their parent. `expression`
   * includes properties, patterns and attributes.
   */
  readonly category: 'statement' | 'function' | 'block' | 'expression';
}

export function combineHashes(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ (value + 0x9e3779b9 + (hash << 6)), 0x85ebca6b);
  return (mixed ^ (mixed >>> 15)) & 0x3fffffff;
}

export function hashText(text: string): number {
  let hash = text.length;
  for (let index = 0; index < text.length; index++) hash = combineHashes(hash, text.charCodeAt(index));
  return hash;
}

/** Pre-order traversal. If `visit` returns false, the node's children are skipped. */
export function walkTree<T extends SyntaxNode<T>>(node: T, visit: (node: T) => unknown): void {
  if (visit(node) === false) return;
  for (const child of node.children) walkTree(child, visit);
}
