import {
  type Code,
  isAssignmentTarget,
  isJump,
  isLoggingOnly,
  type Mutation,
  quote,
  remove,
  replaceItems,
} from 'diff-mutant/operator';

// A list with more moves counts as sorted, and the position of one item in it has no significance.
const maxMoves = 5;

const movesByList = new WeakMap<Code, Map<Code, Code | undefined>>();

/** Maps each item that moved within this item's list to the item that it followed before. */
function getListMoves({ parent, role }: Code): Map<Code, Code | undefined> {
  const list = parent as Code;
  return movesByList.getOrInsertComputed(list, () => {
    const moves = new Map<Code, Code | undefined>();
    for (const { olds: oldItems, previous } of list.gaps(role))
      for (const { current } of oldItems) if (current?.parent === list) moves.set(current, previous);
    if (moves.size > maxMoves) moves.clear();
    return moves;
  });
}

/** Returns the siblings whose order relative to the moved `item` changed. */
function findCrossedItems(item: Code): Code[] {
  const { old } = item;
  if (!old || !getListMoves(item).has(item)) return [];
  return item.siblings.filter(
    (other) => other.old && other.old.parent === old.parent && other.start < item.start !== other.old.start < old.start,
  );
}

/** Returns what `code` writes to: an assignment target, or the receiver of a call whose result is unused. */
function getWriteTarget(code: Code): Code | undefined {
  if (isAssignmentTarget(code) || code.parent?.label === 'delete') return code;
  if (!code.is('CallExpression') || !code.parent?.is('ExpressionStatement')) return undefined;
  const callee = code.child('callee');
  return callee?.path === 'Object.assign' ? code.child('arguments') : callee?.child('object');
}

/** Whether `declaration` reads something that the statement `other` writes to. */
function readsWrittenValue(declaration: Code, other: Code): boolean {
  if (!declaration.is('VariableDeclaration') || other.is('VariableDeclaration', 'Function', 'Class')) return false;
  const isInSameFunction = (code: Code): boolean => code.enclosingFunction === declaration.enclosingFunction;
  const readPaths = new Set(declaration.findAll(isInSameFunction).map(({ path }) => path));
  return !!other.find((code) => {
    const path = isInSameFunction(code) ? getWriteTarget(code)?.path : undefined;
    return path !== undefined && readPaths.has(path);
  });
}

/** Whether a declaration and a write to something that it reads changed their order. */
function crossesWrite(item: Code, crossed: Code[]): boolean {
  return crossed.some((other) => readsWrittenValue(item, other) || readsWrittenValue(other, item));
}

/** Whether a property and a spread changed their order, and so which of them takes precedence. */
function crossesSpread(item: Code, crossed: Code[]): boolean {
  return (
    item.role === 'properties' && crossed.some((other) => [item, other].some((entry) => entry.is('SpreadElement')))
  );
}

/** Whether `item` moved between two blocks that exist in both versions, and so runs under other conditions. */
export function isMovedToOtherBlock(item: Code): boolean {
  const from = item.old?.parent?.current;
  if (item.category !== 'statement' || !from || from === item.parent || !item.parent?.old) return false;
  if (!item.is('VariableDeclaration')) return !isLoggingOnly(item);
  // A moved variable matters only if it is computed and moved into or out of a function.
  const isComputed = item.find((code) => code.is('CallExpression', 'MemberExpression'));
  return !!isComputed && item.old?.enclosingFunction?.current !== item.enclosingFunction;
}

function containsCallOrJump(item: Code): boolean {
  const isCallOrJump = (code: Code): boolean => code.is('CallExpression') || isJump(code);
  return item.is('IfStatement', 'ExpressionStatement') && !!item.find(isCallOrJump);
}

/** Whether two statements of a function changed their order, one of which contains a call or a jump. */
function crossesEffect(item: Code, crossed: Code[]): boolean {
  const isMentioned = ({ path }: Code): unknown => path && item.find((code) => code.path === path);
  const isAffected = (other: Code): unknown =>
    other.is('VariableDeclaration')
      ? other.find((code) => code.is('CallExpression') || isMentioned(code))
      : !isLoggingOnly(other);
  const affected = item.enclosingFunction && !isLoggingOnly(item) ? crossed.filter(isAffected) : [];
  return affected.some(
    (other) => containsCallOrJump(item) || (item.is('ExpressionStatement') && containsCallOrJump(other)),
  );
}

/** Whether `item` moved in a way that can change behaviour. */
export function isSignificantMove(item: Code): boolean {
  const crossed = findCrossedItems(item);
  return (
    crossesWrite(item, crossed) ||
    crossesSpread(item, crossed) ||
    crossesEffect(item, crossed) ||
    isMovedToOtherBlock(item)
  );
}

/** Whether the old order would use a variable before its declaration. */
function wouldPrecedeDeclaration(item: Code, crossed: Code[]): boolean {
  const usesDeclaration = (user: Code, declaration: Code): unknown =>
    user.start > declaration.start && user.find(({ binding }) => declaration.contains(binding?.id));
  return crossed.some((other) => usesDeclaration(item, other) || usesDeclaration(other, item));
}

/** Moves a statement or property back to its old index in its list. */
export function* revertMove(item: Code, list: Code): Iterable<Mutation> {
  const crossed = findCrossedItems(item);
  const isOrdered = crossesWrite(item, crossed) || crossesSpread(item, crossed);
  if (!(isOrdered || crossesEffect(item, crossed)) || wouldPrecedeDeclaration(item, crossed)) return;
  const previous = getListMoves(item).get(item);
  yield {
    claim: `${quote(item)} moved back to its old position`,
    edit: [remove(item), replaceItems({ parent: list, role: item.role, items: [], previous }, [item])],
    unlessProbed: isOrdered ? undefined : list,
    rank: 60,
  };
}
