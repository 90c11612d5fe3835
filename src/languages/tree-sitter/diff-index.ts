import { linkVersions, markChanges } from './mark-changes.js';
import type { TreeNode } from './tree-node.js';

export interface TreeVersions {
  /** An empty file stands for a version that does not exist. */
  oldRoot: TreeNode;
  root: TreeNode;
}

/** Returns the nodes that give a name to a function, type, field, variant or constant. */
function listDeclaredNames(root: TreeNode): TreeNode[] {
  return root.findAll(
    (node) =>
      (node.role === 'name' &&
        /definition|declaration$|_item$|_spec$|_elem$|variant/.test(node.parent?.kind ?? '') &&
        !node.parent?.is('parameter', 'import')) ||
      (node.binding?.id === node &&
        !node.is('import') &&
        !node.binding.scope.closest((scope) => scope.is('function'))) ||
      (node.role === 'attribute' && node.parent?.role === 'left' && node.parent.parent?.is('assignment')),
  );
}

/** What a use of the declared `name` must agree with: a function's parameter and result types, or another's type. */
export function getSignature(name: TreeNode): string {
  const declaration = name.parent as TreeNode;
  // Each field and method has a signature of its own.
  if (declaration.is('type') && declaration.child('type')?.is('struct_type', 'interface_type')) return '';
  const formatParameter = (parameter: TreeNode): string => {
    if (parameter.grammar.isTyped)
      return `${parameter.child('type')?.text ?? parameter.text} `.repeat(parameter.list('name').length || 1);
    return parameter.is('default_parameter', 'typed_default_parameter') || parameter.text.startsWith('*')
      ? ''
      : 'required ';
  };
  const types = declaration.children.filter(
    ({ role }) =>
      /^(type|result|return_type|type_parameters)$/.test(role) || (role === 'body' && declaration.is('enum_variant')),
  );
  return [...declaration.list('parameters').map(formatParameter), ...types.map(({ text }) => text)]
    .join('')
    .replace(/\s/g, '');
}

/** Matches the versions of every changed file of one language, and knows what the diff does to their declarations. */
export class DiffIndex {
  /** Names that the old version declares, and that are gone or now have another signature. */
  readonly incompatibleNames = new Set<string>();
  /** Maps the old name of each renamed declaration to its new name. */
  readonly newNames = new Map<string, string>();
  /** It adds a variant or a field, so an old Rust `match` or struct literal may no longer be complete. */
  readonly extendsType: boolean;
  readonly #functions: Map<string | undefined, TreeNode[]>;

  constructor(files: TreeVersions[]) {
    const listFunctions = (root: TreeNode): TreeNode[] => root.findAll((node) => node.is('function') && node.name);
    const isAbsentFrom = (root: TreeNode): ((node: TreeNode) => boolean) => {
      const names = new Set(listFunctions(root).map(({ name }) => name));
      return ({ name }) => !names.has(name);
    };
    const removed = Map.groupBy(
      files.flatMap(({ oldRoot, root }) => listFunctions(oldRoot).filter(isAbsentFrom(root))),
      ({ name }) => name,
    );
    for (const { oldRoot, root } of files) {
      const moves = listFunctions(root)
        .filter(isAbsentFrom(oldRoot))
        .flatMap((node): [TreeNode, TreeNode][] => {
          const origin = removed.get(node.name)?.shift();
          return origin ? [[origin, node]] : [];
        });
      linkVersions(oldRoot, root, moves);
    }
    const oldNames = Map.groupBy(
      files.flatMap(({ oldRoot }) => listDeclaredNames(oldRoot)),
      ({ label }) => label,
    );
    const names = Map.groupBy(
      files.flatMap(({ root }) => listDeclaredNames(root)),
      ({ label }) => label,
    );
    for (const [name, declarations] of oldNames) {
      const newName = declarations[0]?.current?.label;
      if (!names.has(name) && newName && !oldNames.has(newName)) this.newNames.set(name, newName);
      const signatures = new Set(names.get(this.newNames.get(name) ?? name)?.map(getSignature));
      if (!declarations.every((declaration) => signatures.has(getSignature(declaration))))
        this.incompatibleNames.add(name);
    }
    const changedTypes = [...this.incompatibleNames].filter((name) =>
      names.get(name)?.some(({ parent }) => parent?.is('type')),
    );
    for (const [name, declarations] of names)
      if (declarations.some((declaration) => changedTypes.some((type) => getSignature(declaration).includes(type))))
        this.incompatibleNames.add(name);
    this.extendsType = names
      .entries()
      .some(
        ([name, [declaration]]) => !oldNames.has(name) && declaration?.parent?.is('enum_variant', 'field_declaration'),
      );
    const renames = new Map(this.newNames.entries().map(([from, to]) => [to, from]));
    for (const { root } of files) markChanges(root, renames);
    this.#functions = Map.groupBy(
      files.flatMap(({ root }) => listFunctions(root)),
      (node) => node.child('name')?.text,
    );
  }

  /** Returns the function that `call` names, if exactly one changed file defines one of that name. */
  findDefinition(call: TreeNode): TreeNode | undefined {
    const callee = call.child('function');
    const declaration = callee?.binding?.declaration;
    if (declaration?.is('function')) return declaration;
    const [definition, ...others] = this.#functions.get(/\w+$/.exec(callee?.text ?? '')?.[0]) ?? [];
    return others.length === 0 ? definition : undefined;
  }
}
