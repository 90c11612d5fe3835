import traverse, { Scope } from '@babel/traverse';
import type { File, Node, Program } from '@babel/types';
import { walkTree } from '../../../syntax/syntax-node.js';
import type { Code } from './code.js';

const declarationKinds = /^(VariableDeclarator|Function|Class|CatchClause|Import\w*Specifier|TS\w+Declaration)$/;

/** By declaring identifier: the Babel node of its scope, and Babel's binding kind. */
type Declarations = Map<Node, { scopeNode: Node; kind: string }>;

/** Makes Babel build the scopes of `program`. Returns the declarations whose name was already bound in their scope. */
function crawlScopes(program: Program): Declarations {
  const redeclarations: Declarations = new Map();
  // Babel throws on redeclarations that the parser accepts, such as a type and a value with one name, or one name in
  // two script blocks. It has no option for this, so the check is replaced for the duration of this synchronous call.
  const { checkBlockScopedCollisions } = Scope.prototype;
  Scope.prototype.checkBlockScopedCollisions = function (_binding, kind, _name, identifier) {
    redeclarations.set(identifier, { scopeNode: this.block, kind });
  };
  try {
    traverse({ type: 'File', program } as File, { Program: (path) => path.stop() });
  } finally {
    Scope.prototype.checkBlockScopedCollisions = checkBlockScopedCollisions;
  }
  return redeclarations;
}

function addBinding(id: Code, owner: Code | undefined, isParameter = false): void {
  if (!owner || owner.scope?.has(id.label)) return;
  const declaration = id.closest(({ kind }) => declarationKinds.test(kind)) as Code;
  const keyword = (declaration.parent?.node as { kind?: string } | undefined)?.kind;
  id.binding = { name: id.label, id, declaration, isParameter, keyword, references: [] };
  owner.scope ??= new Map();
  owner.scope.set(id.label, id.binding);
}

/** Babel does not bind enums, namespaces or parameter properties. */
function addTypeScriptBinding(id: Code): void {
  const parent = id.parent as Code;
  const parameter = id.role === 'left' ? parent : id;
  if (parameter.outerNode.type === 'TSParameterProperty') addBinding(id, parameter.parent, true);
  if (!parent.kind.startsWith('TS')) return;
  const name = id.closest((ancestor) => !ancestor.parent?.is('TSQualifiedName'));
  if (name?.role !== 'id' || !name.parent?.is('TSEnumDeclaration', 'TSModuleDeclaration')) return;
  // `namespace A.B` declares `A` in the enclosing block, and `B` only inside the namespace.
  const isBlock = (code: Code): boolean => code.category === 'block' || code.is('BlockStatement', 'SwitchStatement');
  addBinding(id, id.start === name.start ? name.closest(isBlock) : name.parent);
}

/** Copies Babel's scopes and bindings onto the tree, so that Babel's paths, which are large, can be released. */
export function analyzeScopes(root: Code): void {
  // Most fragments declare nothing.
  if (!root.find(({ role }) => role === 'id' || role === 'params' || role === 'param' || role === 'local')) return;
  const identifiers: Code[] = [];
  try {
    const declarations = crawlScopes(root.node as Program);
    walkTree(root, (code) => {
      if (code.kind === 'Identifier') identifiers.push(code);
      const scope = code.children.length > 0 ? traverse.cache.scope.get(code.node) : undefined;
      for (const { identifier, scope: owner, kind } of Object.values(scope?.bindings ?? {})) {
        declarations.set(identifier, { scopeNode: owner.block, kind });
      }
    });
    for (const id of identifiers) {
      const declared = declarations.get(id.node);
      if (!declared) {
        addTypeScriptBinding(id);
        continue;
      }
      const owner = id.closest(({ node }) => node === declared.scopeNode);
      // Babel gives a function and its body one scope, but only `var` is visible to the parameters.
      const body = owner?.is('Function', 'CatchClause') && declared.kind !== 'var' ? owner.child('body') : undefined;
      addBinding(id, body?.contains(id) ? body : owner, declared.kind === 'param');
    }
  } finally {
    // The cache is keyed by node, and two versions of a file can share nodes.
    traverse.cache.clear();
  }
  for (const id of identifiers) {
    if (id.binding) continue;
    id.binding = id.findBinding(id.label);
    id.binding?.references.push(id);
  }
}
