import {
  type Code,
  type Context,
  type Edit,
  getImport,
  isAssignmentTarget,
  type Mutation,
  replace,
} from 'diff-mutant/operator';
import { rejectInlining } from './inlining.js';
import { revertLists } from './lists.js';
import { revertName } from './names.js';
import { findRevertSteps, type RevertStep } from './revert-steps.js';

// A larger revert is too long to read, and a test that catches some part of it proves little.
const maxChangedNodes = 400;

function hasIndividualRevert({ oldItems, newItems, target, statement }: RevertStep, context: Context): boolean {
  const isRemovedVariable = ({ binding }: Code): boolean =>
    !!binding && !binding.id.current && !getImport(binding) && !oldItems.some((old) => old.contains(binding.id));
  const assignsNewConstant = (use: Code): boolean =>
    isAssignmentTarget(use) && use.binding?.id.current?.binding?.keyword === 'const';
  const isUsedElsewhere = (id: Code): boolean =>
    id.binding?.id === id &&
    !id.old &&
    id.binding.references.some((use) => !newItems.some((item) => item.contains(use)));
  if (
    oldItems.some((old) => old.find(isRemovedVariable) || old.find(assignsNewConstant)) ||
    newItems.some((item) => item.find(isUsedElsewhere))
  )
    return false;
  const lists = [target, ...target.children.filter((child) => child.category === 'block')];
  const isRenamed = target.category !== 'block' && target.find((code) => [...revertName(code)].length > 0);
  return (
    !!statement ||
    !!isRenamed ||
    lists.some((list) =>
      [...revertLists(list, context)].some(
        ({ unlessProbed, filters }) =>
          !unlessProbed && !filters?.some((filter) => filter !== false && filter?.matches()),
      ),
    )
  );
}

/** Replaces each edited function as a whole, so that its old variables cannot conflict with its new ones. */
function groupByFunction(steps: RevertStep[]): Edit[] {
  const getEnclosingFunction = ({ target }: RevertStep): Code | undefined =>
    target.closest((ancestor) => ancestor.is('Function') && ancestor.name !== undefined);
  const functions = new Set(steps.map(getEnclosingFunction));
  const edits = new Map<unknown, Edit>();
  for (const step of steps) {
    const enclosingFunction = getEnclosingFunction(step);
    if (!enclosingFunction?.parent?.closest((ancestor) => functions.has(ancestor)))
      edits.set(
        enclosingFunction ?? step,
        enclosingFunction ? replace(enclosingFunction, enclosingFunction.old as Code) : step.edit,
      );
  }
  return [...edits.values()];
}

/**
 * Reverts all changes in a file. Reverting only one of several dependent edits gives code that never existed, which the
 * old tests catch too.
 */
export function* revertFile(root: Code, context: Context): Iterable<Mutation> {
  if (!root.is('Program') || !root.old || context.changes.length > maxChangedNodes) return;
  const steps = findRevertSteps(root, root.old, context) ?? [];
  const significant = steps.filter(({ changeKind }) => changeKind !== 'incidental');
  const changeCount = new Set(significant.map((step) => step.statement ?? step)).size;
  // Pure additions are reverted exactly by the operators that remove them.
  const rewritten = significant.filter(({ changeKind }) => changeKind === 'rewritten');
  const [first] = rewritten;
  if (!first || (changeCount === 1 && hasIndividualRevert(first, context))) return;
  const ordered = [first, ...steps.filter((step) => step !== first)];
  const shared = { claim: 'All changes in this file reverted', rank: 25, complements: true };
  yield {
    ...shared,
    edit: ordered.map(({ edit }) => edit),
    alternative: { ...shared, edit: groupByFunction(ordered) },
    filters: [rejectInlining(rewritten)],
  };
}
