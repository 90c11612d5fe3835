import { areEditsOverlapping, type TextEdit } from '../../../core/text.js';
import type { DropReason } from '../../../syntax/mutant.js';
import { isAssignmentTarget, isFreeVariable } from '../analysis/variables.js';
import type { Import } from '../modules/imports.js';
import type { ModuleGraph } from '../modules/module-graph.js';
import type { Binding, Code } from '../tree/code.js';
import { type Edit, getEditTarget, getReplacedNodes, isCode } from './edits.js';
import type { Fragment } from './fragment.js';
import { PieceWriter } from './piece-writer.js';
import { createImportEdit } from './print.js';
import { replaceCode, replaceRange, type Splice } from './splice.js';

const invalidSyntax: DropReason = { name: 'syntax-error', reason: 'The mutated code would not parse.' };
const unboundName: DropReason = { name: 'unbound-name', reason: 'The mutated code uses a name that is not in scope.' };
const declarationConflict: DropReason = {
  name: 'declaration-conflict',
  reason: 'The mutant would remove a declaration that is in use, or declare a name twice.',
};
const constantAssignment: DropReason = {
  name: 'constant-assignment',
  reason: 'The mutant would assign to a constant.',
};
const overlappingEdits: DropReason = { name: 'overlapping-edits', reason: 'Two edits of the mutant overlap.' };

function getEditParent(edit: Edit): Code | undefined {
  return 'target' in edit ? edit.target.parent : edit.range.parent;
}

/** Converts an operator's edits to text edits, followed by the imports that they require. */
export function renderEdits(edits: Edit[], modules: ModuleGraph): TextEdit[] | DropReason {
  const imports = new Map<string, Import>();
  const restored = edits.flatMap((edit) => edit.pieces.filter(isCode));
  const replaced = edits.flatMap(getReplacedNodes);
  const splices: { edit: Edit; splice: Splice; writer: PieceWriter }[] = [];
  for (const edit of edits) {
    const writer = new PieceWriter(getEditTarget(edit), restored, modules, imports);
    const text = edit.pieces.map((piece) => writer.write(piece)).join('');
    const splice = 'target' in edit ? replaceCode(edit.target, text) : replaceRange(edit.range, text);
    if (!splice) return invalidSyntax;
    if (writer.hasUnresolvedName) return unboundName;
    splices.push({ edit, splice, writer });
  }
  for (const { edit, splice, writer } of splices) {
    // One edit may restore a declaration that another needs.
    const isDeclared = (name: string): boolean =>
      splices.some(
        (other) =>
          other.edit !== edit &&
          getEditParent(other.edit)?.contains(getEditTarget(edit)) &&
          listOuterBindings(other.splice.fragment.items).some((binding) => binding.name === name),
      );
    const { fragment } = splice;
    if (!fragment.freeVariables.every((name) => writer.isBound(name, splice.edit) || isDeclared(name)))
      return unboundName;
    if (hasDeclarationConflict(edit, replaced, fragment, isDeclared)) return declarationConflict;
    if (assignsConstant(edit, fragment)) return constantAssignment;
  }
  const textEdits = splices.map(({ splice }) => splice.edit);
  const { source } = getEditTarget(edits[0] as Edit);
  for (const [local, imported] of imports) textEdits.push(createImportEdit(source, imported, local));
  const hasOverlap = textEdits.some((edit, index) =>
    textEdits.slice(0, index).some((other) => areEditsOverlapping(edit, other)),
  );
  return hasOverlap ? overlappingEdits : textEdits;
}

/** Returns the bindings that the statements in `items` add to an enclosing scope. */
function listOuterBindings(items: Code[]): Binding[] {
  return items
    .filter((item) => item.category !== 'expression' && item.role !== 'init')
    .flatMap((item) =>
      item.findAll(
        (code) =>
          code.binding?.id === code && item.parent?.closest(({ scope }) => scope?.get(code.label) === code.binding),
      ),
    )
    .map((id) => id.binding as Binding);
}

function hasDeclarationConflict(
  edit: Edit,
  replaced: Code[],
  fragment: Fragment,
  isDeclared: (name: string) => boolean,
): boolean {
  const isReplaced = (code: Code): boolean => replaced.some((item) => item.contains(code));
  const added = listOuterBindings(fragment.items);
  const block = getEditParent(edit);
  const isVar = ({ keyword }: Binding): boolean => keyword === 'var';
  const isRedeclared = (binding: Binding): boolean => {
    const existing = block?.findBinding(binding.name);
    if (!existing || isReplaced(existing.id)) return false;
    // A `var` is hoisted to its function. Other declarations are block-scoped.
    if (isVar(binding))
      return !isVar(existing) && existing.id.enclosingFunction === block?.closest((code) => code.is('Function'));
    const blockOwner = block?.parent?.is('Function', 'SwitchStatement', 'CatchClause') ? block.parent : undefined;
    return (
      [block, blockOwner].some((owner) => owner?.scope?.get(binding.name) === existing) ||
      !!(isVar(existing) && block?.contains(existing.id))
    );
  };
  const isRemovedWhileUsed = ({ name, references, declaration }: Binding): boolean =>
    !added.some((binding) => binding.name === name) &&
    !isDeclared(name) &&
    (!references.every(isReplaced) || declaration.enclosingStatement?.outerNode.type === 'ExportNamedDeclaration');
  return added.some(isRedeclared) || listOuterBindings(getReplacedNodes(edit)).some(isRemovedWhileUsed);
}

/** Tree matching ignores the difference between `const` and `let`, so restored code can assign to a constant. */
function assignsConstant(edit: Edit, { items }: Fragment): boolean {
  const isConstantTarget = (code: Code): boolean =>
    isFreeVariable(code) &&
    isAssignmentTarget(code) &&
    getEditTarget(edit).findBinding(code.label)?.keyword === 'const';
  return items.some((item) => item.find(isConstantTarget));
}
