import type { TextEdit } from '../../core/text.js';

/** What a node is, in terms that Python, Go and Rust share. */
export type Construct =
  | 'arithmetic'
  | 'assignment'
  | 'block'
  | 'call'
  | 'case'
  | 'comparison'
  | 'declaration'
  | 'entry'
  | 'function'
  | 'if'
  | 'import'
  | 'jump'
  | 'literal'
  | 'logical'
  | 'loop'
  | 'member'
  | 'name'
  | 'not'
  | 'parameter'
  | 'statement'
  | 'type';

/** What one language's tree-sitter grammar means. Kinds are the grammar's own node types. */
export interface GrammarRules<Node, Binding> {
  id: 'python' | 'go' | 'rust';
  /** A compiler rejects a value of the wrong type. */
  isTyped: boolean;
  /** The kinds of each construct, separated by spaces. `binary_expression` is classified by its operator. */
  constructs: Partial<Record<Construct, string>>;
  /** Kinds that are replaced by their children. A kind that is marked `single` is replaced only if it has one. */
  transparentKinds: Record<string, 'single' | 'list'>;
  /** Roles for the children of kinds to which the grammar gives no field names. */
  positionalRoles: Record<string, string[]>;
  scopeKinds: string[];
  keywords: { true: string; false: string; not: string };
  /** Matches the callee of a call that only logs. */
  loggingPattern: RegExp;
  /** Matches the callee of a call that ends the program or the function with an error. */
  abortPattern: RegExp;
  /** Matches the callee of a library function that returns a value of its first argument's type. */
  transformPattern: RegExp;
  /** Matches the name of a library method that returns a value of its receiver's type. */
  stepPattern?: RegExp;
  /** Whether the tree leaves `node` out, as it does for tests, type annotations and docstrings. */
  isOmitted(node: Node, previousText: string): boolean;
  /** Returns the construct that declares `name`, if `name` is not a use. */
  findDeclaration(name: Node): Node | undefined;
  /** Returns the names that an import makes available. */
  listImportedNames(declaration: Node): string[];
  /** Returns the literal for the empty value of a type, if it has one. */
  getZeroValue(type: string | undefined): string | undefined;
  /** Returns the edit that keeps the file valid when nothing reads `binding` any more. False if there is none. */
  keepUnusedBinding?(binding: Binding): TextEdit | false | undefined;
}
