import { type Code, type Context, type Edit, replace, replaceItems } from 'diff-mutant/operator';
import { isErrorMessage, isStyling, isVersion } from '../filters/presentation.js';
import { isEquivalentRewrite } from '../filters/refactorings.js';
import { type ChangeKind, classifyEdit, classifyListDifference } from './change-kind.js';
import { isDefinition, isImport, shouldRestoreDefinition } from './definitions.js';
import { isExpression, isValue, maxEditSize } from './expressions.js';

/** One edit of a whole-file revert. */
export interface RevertStep {
  edit: Edit;
  /** The node that it replaces, or the parent of the list that it edits. */
  target: Code;
  oldItems: Code[];
  newItems: Code[];
  /** For a small edit, its statement. All small edits in one statement count as one change. */
  statement?: Code | undefined;
  changeKind: ChangeKind;
}

function revertItems(list: Code, role: string, context: Context): RevertStep[] | undefined {
  const steps: RevertStep[] = [];
  const replaced = new Set<Code>();
  for (const difference of list.gaps(role)) {
    const oldItems = difference.olds.filter(
      (old) => !isDefinition(old) || (!old.current && shouldRestoreDefinition(old, list)),
    );
    const newItems = difference.news.filter((item) => !isDefinition(item));
    for (const item of newItems) replaced.add(item);
    const changeKind = classifyListDifference(oldItems, newItems, context);
    // A definition that is kept splits the range.
    const ranges = newItems
      .filter((item) => !newItems.includes(item.previous as Code))
      .map((first) => {
        const range = [first];
        for (let next = first.next; next && newItems.includes(next); next = next.next) range.push(next);
        return range;
      });
    if (ranges.length === 0 && oldItems.length > 0) ranges.push([]);
    for (const [index, items] of ranges.entries()) {
      const restored = index === 0 ? oldItems : [];
      const edit = replaceItems({ parent: list, role, items, previous: difference.previous }, restored);
      steps.push({
        edit,
        target: list,
        oldItems: restored,
        newItems: items,
        changeKind: index === 0 ? changeKind : 'incidental',
      });
    }
  }
  const kept = list.list(role).filter((item) => item.old?.parent === list.old && !replaced.has(item));
  const nestedSteps = kept.map((item) => findRevertSteps(item, item.old as Code, context));
  return nestedSteps.includes(undefined) ? undefined : [...steps, ...(nestedSteps as RevertStep[][]).flat()];
}

/** Returns the smallest edits that revert the children of `code`, or undefined if its own structure changed. */
function revertChildren(code: Code, old: Code, context: Context): RevertStep[] | undefined {
  if (code.isRelabeled || code.isImplicit !== old.isImplicit) return undefined;
  if (code.isImplicit && code.gaps('body').length > 0) return undefined;
  if (code.category === 'block' || code.is('ClassBody')) return revertItems(code, 'body', context);
  if (code.is('ObjectExpression')) return revertItems(code, 'properties', context);
  // A new trailing parameter is kept.
  const [children, oldChildren] = [code, old].map((node) =>
    node.children.filter(
      (child) => child.role !== 'params' || child.was || child.current || child.change === 'removed',
    ),
  ) as [Code[], Code[]];
  if (
    children.length !== oldChildren.length ||
    children.some((child, index) => child.role !== oldChildren[index]?.role)
  )
    return undefined;
  const nestedSteps = children.map((child, index) => findRevertSteps(child, oldChildren[index] as Code, context));
  return nestedSteps.includes(undefined) ? undefined : (nestedSteps as RevertStep[][]).flat();
}

function getParameterKinds(code: Code): string {
  return code
    .list('params')
    .map(({ kind }) => kind)
    .join();
}

/** Returns undefined if `code` can be reverted only by replacing an ancestor. */
export function findRevertSteps(code: Code, old: Code, context: Context): RevertStep[] | undefined {
  if ((code.old === old && code.change === 'same') || isImport(code)) return [];
  const isValueExpression = isExpression(code) && isExpression(old) && isValue(code) && !code.is('ObjectProperty');
  const isIrrelevant =
    isValueExpression &&
    ((code.was === old && isEquivalentRewrite(code)) || isVersion(code) || isErrorMessage(code) || isStyling(code));
  if (isIrrelevant) return [];
  const childSteps = code.old === old ? revertChildren(code, old, context) : undefined;
  const isReplaceable = code.is('Function')
    ? code.old === old && code.name !== undefined && getParameterKinds(code) !== getParameterKinds(old)
    : code.category === 'statement' && !code.isImplicit && !code.is('Class');
  if (childSteps || !(isValueExpression || isReplaceable)) return childSteps;
  const isSmall = isValueExpression && Math.max(code.size, old.size) <= maxEditSize;
  const statement = isSmall ? code.enclosingStatement : undefined;
  return [
    {
      edit: replace(code, old),
      target: code,
      oldItems: [old],
      newItems: [code],
      statement,
      changeKind: classifyEdit(code, old, context),
    },
  ];
}
