import { walkTree } from '../../syntax/syntax-node.js';
import type { TreeBinding, TreeNode } from './tree-node.js';

const isScope = (node: TreeNode): boolean => !node.parent || node.grammar.scopeKinds.includes(node.kind);

/** Whether `node` is an identifier that may refer to a variable, function, type or import. */
export function isVariable(node: TreeNode): boolean {
  const { parent, role } = node;
  const isLabel =
    role === 'attribute' ||
    (role === 'name' &&
      parent?.is('keyword_argument', 'scoped_identifier', 'qualified_type', 'scoped_type_identifier'));
  return node.is('name') && !isLabel;
}

/** In a typed language, a local variable starts after its declaration. A condition or a clause ends before its block. */
function isVisible({ scope, declaration, id }: TreeBinding, offset: number): boolean {
  return (
    !scope.grammar.isTyped ||
    !scope.parent ||
    declaration.is('function', 'type') ||
    offset >= (declaration === scope ? id.end : declaration.end)
  );
}

/** Returns the binding that `name` has at `offset` in `node`. */
export function findBinding(node: TreeNode | undefined, name: string, offset: number): TreeBinding | undefined {
  for (let scope = node; scope; scope = scope.parent) {
    // The body of a Python class is not visible in its methods.
    if (scope.is('class_definition') && scope.contains(node?.closest((ancestor) => ancestor.is('function')))) continue;
    const binding = scope.scope?.get(name)?.findLast((candidate) => isVisible(candidate, offset));
    if (binding) return binding;
  }
  return undefined;
}

function declareName(name: string, id: TreeNode, declaration: TreeNode): void {
  const isOwnName = declaration.is('function', 'type') && id.role === 'name';
  const scope = (isOwnName ? declaration.parent : declaration)?.closest(isScope) as TreeNode;
  scope.scope ??= new Map();
  const bindings = scope.scope.getOrInsert(name, []);
  // Only Rust declares a name twice in one scope. Elsewhere, that assigns to it.
  const existing = id.grammar.id === 'rust' ? undefined : bindings[0];
  id.binding = existing ?? { name, id, declaration, scope, references: [] };
  if (existing) existing.references.push(id);
  else bindings.push(id.binding);
}

export function resolveBindings(root: TreeNode): void {
  const { grammar } = root;
  const uses: TreeNode[] = [];
  walkTree(root, (node) => {
    if (node.is('import')) {
      for (const name of grammar.listImportedNames(node)) declareName(name, node, node);
      return false;
    }
    if (!isVariable(node)) return true;
    const declaration = grammar.findDeclaration(node);
    if (declaration) declareName(node.label, node, declaration);
    else uses.push(node);
    return true;
  });
  for (const use of uses) {
    use.binding = findBinding(use, use.label, use.start);
    use.binding?.references.push(use);
  }
}

/** Whether `name` is only assigned to. */
export function isWrite(name: TreeNode): boolean {
  const target = name.parent?.is('expression_list', 'pattern_list') ? name.parent : name;
  return (
    Boolean(name.grammar.findDeclaration(name)) ||
    (target.role === 'left' && target.parent?.is('assignment') === true) ||
    name.parent?.is('inc_statement', 'dec_statement') === true
  );
}

/** Whether the Python variable of `binding` is sure to have a value at `node`. `isRemoved` marks code to disregard. */
export function isAssignedBefore(
  binding: TreeBinding,
  node: TreeNode,
  isRemoved: (node: TreeNode) => boolean,
): boolean {
  const enclosingScope = node.closest((ancestor) => ancestor.is('function'));
  return [binding.id, ...binding.references].some((name) => {
    if (isRemoved(name) || (name !== binding.id && !name.grammar.findDeclaration(name))) return false;
    if (binding.scope.kind.endsWith('comprehension') || binding.scope.is('generator_expression')) return true;
    if (enclosingScope && !enclosingScope.contains(binding.scope)) return true;
    let block =
      name.closest(
        (ancestor) =>
          ancestor.is('block', 'function', 'loop') &&
          ancestor !== name.parent?.closest(({ name: declared }) => declared === binding.name),
      ) ?? binding.scope;
    // The body of a `with` or a `try` runs unless an error ends it.
    while (block.role === 'body' && block.parent?.is('with_statement', 'try_statement'))
      block = block.parent.parent as TreeNode;
    const declaration = name.grammar.findDeclaration(name);
    return block.contains(node) && (declaration?.is('assignment') ? declaration : name).end <= node.start;
  });
}
