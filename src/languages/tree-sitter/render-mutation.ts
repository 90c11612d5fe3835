import type { TextEdit } from '../../core/text.js';
import { type DropReason, getTextKey, type RenderedMutant } from '../../syntax/mutant.js';
import { copySpan } from '../../syntax/syntax-node.js';
import { type DiffIndex, getSignature } from './diff-index.js';
import type { TreeMutation } from './operator.js';
import { type NameMapper, renderEdit } from './render-edit.js';
import { findBinding, isAssignedBefore, isVariable, isWrite } from './scope.js';
import type { TreeBinding, TreeEdit, TreeNode } from './tree-node.js';

const missingName: DropReason = {
  name: 'missing-name',
  reason: 'It would use a name that is gone, or has another type.',
};
const unusedName: DropReason = {
  name: 'unused-name',
  reason: 'It would leave a name unused, which the compiler rejects.',
};
const noChange: DropReason = { name: 'no-change', reason: 'The edit leaves the text as it is.' };

/** What an edit does to the names of its file. */
class EditEffects {
  readonly #target: TreeNode;
  readonly #offset: number;
  readonly #oldNodes: TreeNode[];
  readonly #keptNodes: TreeNode[];

  constructor(
    private readonly edit: TreeEdit,
    private readonly index: DiffIndex,
  ) {
    const { parent, nodes, pieces, previous } = edit;
    this.#target = nodes[0] ?? parent;
    this.#offset = nodes[0]?.start ?? previous?.end ?? parent.list('items')[0]?.start ?? parent.start;
    const nodePieces = pieces.filter((piece) => typeof piece !== 'string');
    this.#oldNodes = nodePieces.filter(({ source }) => source !== parent.source);
    this.#keptNodes = nodePieces.filter(({ source }) => source === parent.source);
  }

  readonly isRemoved = (node: TreeNode): boolean =>
    this.edit.nodes.some((removed) => removed.contains(node)) && !this.#keptNodes.some((kept) => kept.contains(node));

  readonly mapName: NameMapper = (name) => {
    const current = name.binding?.id.current;
    const isKept = current?.is('name') && current.binding?.id === current && !this.isRemoved(current);
    return current && isKept
      ? current.label
      : name.binding?.scope.parent
        ? name.label
        : (this.index.newNames.get(name.label) ?? name.label);
  };

  #isRestored(node: TreeNode): boolean {
    return this.#oldNodes.some((old) => old.contains(node));
  }

  #findCurrentBinding(name: TreeNode): TreeBinding | undefined {
    return findBinding(this.#target, this.mapName(name), this.#offset);
  }

  #isAvailable(name: TreeNode): boolean {
    const { binding, grammar } = name;
    if (name.isUnparsed) return false;
    if (!name.kind.endsWith('identifier') || (binding && this.#isRestored(binding.id))) return true;
    if (!binding?.scope.closest((scope) => scope.is('function')) && this.index.incompatibleNames.has(name.label))
      return false;
    if (!isVariable(name) || !binding) return true;
    const current = this.#findCurrentBinding(name);
    if (!current || current.name === '_' || this.isRemoved(current.id)) return false;
    if (this.index.incompatibleNames.has(current.declaration.child('type')?.text ?? '')) return false;
    if (!grammar.isTyped) {
      const position = Object.create(this.#target, { start: { value: this.#offset }, end: { value: this.#offset } });
      return isAssignedBefore(current, position, this.isRemoved);
    }
    // The type of a variable follows from its declaration.
    const isSameDeclaration =
      current.id.is('import') ||
      !current.scope.parent ||
      (current.declaration.is('parameter')
        ? getSignature(current.id) === getSignature(binding.id)
        : current.id.old === binding.id && hasSameInitializer(current, binding));
    return isSameDeclaration;
  }

  #listRemovedBindings(): TreeBinding[] {
    return [
      ...new Set(
        this.edit.nodes
          .flatMap((node) => node.findAll(({ binding }) => binding))
          .filter(this.isRemoved)
          .map(({ binding }) => binding as TreeBinding),
      ),
    ];
  }

  usesMissingName(): boolean {
    const oldNames = this.#oldNodes.flatMap((old) => old.findAll(({ children }) => children.length === 0));
    if (!oldNames.every((name) => this.#isAvailable(name))) return true;
    const { role, parent, grammar } = this.#target;
    const callee = role === 'arguments' && grammar.isTyped ? /\w+$/.exec(parent?.head ?? '')?.[0] : undefined;
    if (callee && this.#oldNodes.length > 0 && this.index.incompatibleNames.has(callee)) return true;
    if (
      this.index.extendsType &&
      this.#oldNodes.some(
        (old) => old.findAll((node) => node.is('match_block', 'struct_expression', 'struct_pattern')).length > 0,
      )
    )
      return true;
    const restoredNames = new Set(oldNames.filter((name) => name.grammar.findDeclaration(name)).map(this.mapName));
    return this.#listRemovedBindings().some((binding) => {
      const remaining = binding.references.filter((name) => !this.isRemoved(name));
      if (binding.id.grammar.isTyped) return this.isRemoved(binding.id) && remaining.length > 0;
      const losesValue = (name: TreeNode): boolean =>
        !isAssignedBefore(binding, name, this.isRemoved) &&
        [binding.id, ...binding.references].some(
          (other) => this.isRemoved(other) && other.grammar.findDeclaration(other),
        );
      return (
        !restoredNames.has(binding.name) &&
        remaining.some((name) => !name.grammar.findDeclaration(name) && losesValue(name))
      );
    });
  }

  /** Returns the bindings that are read now, and that nothing would read. */
  listOrphans(): TreeBinding[] {
    const oldNames = this.#oldNodes.flatMap((old) =>
      old.findAll((name) => isVariable(name) && !isWrite(name) && !(name.binding && this.#isRestored(name.binding.id))),
    );
    const stillRead = new Set(oldNames.map((name) => this.#findCurrentBinding(name)));
    return this.#listRemovedBindings().filter(
      (binding) =>
        !this.isRemoved(binding.id) &&
        !stillRead.has(binding) &&
        binding.references.every((name) => this.isRemoved(name) || isWrite(name)),
    );
  }
}

function hasSameInitializer({ declaration }: TreeBinding, old: TreeBinding): boolean {
  const getType = (node: TreeNode): unknown => {
    const value = node.child('right') ?? node.child('value');
    return node.child('type')?.text ?? (value?.is('literal') ? value.kind : (value?.head ?? value?.text));
  };
  return declaration.change === 'same' || getType(declaration) === getType(old.declaration);
}

export function renderMutation(mutation: TreeMutation, index: DiffIndex): RenderedMutant | DropReason {
  const { edit } = mutation;
  const { file, text, grammar } = edit.parent.source;
  const effects = new EditEffects(edit, index);
  if (effects.usesMissingName()) return missingName;
  const mainEdit = renderEdit(edit, effects.mapName);
  if (text.slice(mainEdit.start, mainEdit.end) === mainEdit.text) return noChange;
  const repairs = grammar.keepUnusedBinding ? effects.listOrphans().map(grammar.keepUnusedBinding) : [];
  const overlapsMainEdit = (repair: TextEdit): boolean => repair.start < mainEdit.end && mainEdit.start < repair.end;
  if (repairs.some((repair) => repair === false || (repair && overlapsMainEdit(repair)))) return unusedName;
  const furtherEdits = Map.groupBy(
    repairs.filter((repair) => typeof repair === 'object'),
    ({ start }) => start,
  )
    .values()
    .map((group) => {
      // Each repair of one statement appends to it.
      const [{ start, end, text: firstText }, ...others] = group as [TextEdit, ...TextEdit[]];
      return { start, end, text: firstText + others.map((repair) => repair.text.slice(end - start)).join('') };
    });
  const [first] = edit.nodes;
  return {
    file,
    edits: [mainEdit, ...furtherEdits],
    span: first ? { start: first.start, end: (edit.nodes.at(-1) as TreeNode).end } : copySpan(mainEdit),
    keys: [getTextKey(text, [mainEdit])],
    fallbackScope: mutation.unlessProbed && copySpan(mutation.unlessProbed),
    isComposite: mutation.isComposite,
    helper: mutation.helper,
    was: first?.was?.text,
  };
}
