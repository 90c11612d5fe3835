import { type SyntaxNode, walkTree } from '../syntax-node.js';

/** A one-to-one relation between the nodes of an old tree and a new one. */
export class NodeMapping<T extends SyntaxNode<T>> {
  readonly #matches = new Map<T, T>();
  readonly #identical = new Set<T>();

  readonly getMatch = (node: T): T | undefined => this.#matches.get(node);
  readonly isUnmatched = (node: T): boolean => !this.#matches.has(node);

  /** Whether `node` is the root of a subtree that is identical to its match. */
  isIdenticalSubtree(node: T): boolean {
    return this.#identical.has(node);
  }

  /** Matches two nodes, and all their descendants if the subtrees are identical. */
  link(oldNode: T, newNode: T): void {
    if (oldNode.hash !== newNode.hash || oldNode.size !== newNode.size) {
      this.#linkOne(oldNode, newNode);
      return;
    }
    this.#linkSubtrees(oldNode, newNode);
    this.#identical.add(oldNode).add(newNode);
  }

  unlinkSubtree(root: T): void {
    walkTree(root, (node) => this.#unlink(node));
  }

  #linkSubtrees(oldNode: T, newNode: T): void {
    this.#linkOne(oldNode, newNode);
    for (const [index, child] of newNode.children.entries()) {
      const oldChild = oldNode.children[index];
      if (oldChild?.kind === child.kind) this.#linkSubtrees(oldChild, child);
    }
  }

  #linkOne(oldNode: T, newNode: T): void {
    this.#unlink(oldNode);
    this.#unlink(newNode);
    this.#matches.set(oldNode, newNode).set(newNode, oldNode);
  }

  #unlink(node: T): void {
    const match = this.#matches.get(node);
    if (!match) return;
    for (const side of [node, match]) {
      this.#matches.delete(side);
      this.#identical.delete(side);
    }
  }
}
