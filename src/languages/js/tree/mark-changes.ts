import { matchTrees } from '../../../syntax/matching/match-trees.js';
import { walkTree } from '../../../syntax/syntax-node.js';
import { getImport } from '../modules/imports.js';
import type { Code, Source } from './code.js';

/** What the other files of the diff reveal about one file. */
export interface CrossFileChanges {
  /** The old and new node of each declaration that moved here from another file. */
  moves: [Code, Code][];
  /** Maps the new name of each renamed declaration to its old name. */
  renames: ReadonlyMap<string, string>;
}

/** Sets `change`, `old`, `current`, `was` and `isRelabeled`. Without `old`, every node stays `added`. */
export function markChanges(
  old: Source | undefined,
  current: Source,
  crossFileChanges: CrossFileChanges = { moves: [], renames: new Map() },
): void {
  if (!old) return;
  const { getMatch } = matchTrees(old.root, current.root, crossFileChanges.moves);
  for (const root of [old.root, ...crossFileChanges.moves.map(([from]) => from)]) {
    walkTree(root, (code) => {
      code.current = getMatch(code);
      code.change = code.current ? 'same' : 'removed';
      if (code.current) code.current.old = code;
    });
  }
  const isRename = createRenamePredicate(old, current, crossFileChanges.renames);
  const classifyChange = (code: Code): void => {
    for (const child of code.children) classifyChange(child);
    const oldCode = code.old;
    if (!oldCode) return;
    code.isRelabeled = oldCode.label !== code.label && !isRename(oldCode, code);
    const isSame =
      !code.isRelabeled &&
      oldCode.children.length === code.children.length &&
      code.children.every(
        (child, index) =>
          child.change === 'same' && child.old === oldCode.children[index] && child.role === child.old?.role,
      );
    code.change = isSame ? 'same' : 'edited';
    oldCode.change = code.change;
    if (isSame) for (const child of code.children) child.was = child.old;
    else markReplacedNodes(code, oldCode);
  };
  classifyChange(current.root);
}

function markReplacedNodes(code: Code, oldCode: Code): void {
  const listRoles = new Set<string>();
  for (const child of code.children) {
    if (child.isListItem) listRoles.add(child.role);
    child.was = child.isListItem ? (child.old?.parent === oldCode ? child.old : undefined) : oldCode.child(child.role);
  }
  for (const role of listRoles) {
    for (const { olds, news, next } of code.gaps(role)) {
      const isPositional = (role === 'arguments' || role === 'params') && !next;
      for (const [index, item] of news.entries()) {
        const wrapped =
          item.category === 'expression' ? olds.slice(0, 20).find((old) => item.contains(old.current)) : undefined;
        const replaced = olds.length === news.length || isPositional ? olds[index] : undefined;
        item.was ??= wrapped ?? (replaced?.current?.parent === code ? undefined : replaced);
      }
    }
  }
}

/** A changed identifier is a rename only if its old and new declarations match. */
function createRenamePredicate(
  old: Source,
  current: Source,
  renames: CrossFileChanges['renames'],
): (oldCode: Code, code: Code) => boolean {
  const collectPropertyNames = (source: Source): Set<string> =>
    new Set(source.root.findAll((code) => code.kind === 'Name').map((code) => code.label));
  let names: { old: Set<string>; current: Set<string>; own: Set<string> } | undefined;

  const isRenamedMember = (oldCode: Code, code: Code): boolean => {
    names ??= {
      old: collectPropertyNames(old),
      current: collectPropertyNames(current),
      own: new Set(current.root.findAll(isOwnMember).map((member) => member.label)),
    };
    return names.own.has(code.label) && !names.current.has(oldCode.label) && !names.old.has(code.label);
  };

  return (oldCode, code) => {
    if (code.is('Name')) {
      return code.role === 'label' || renames.get(code.label) === oldCode.label || isRenamedMember(oldCode, code);
    }
    if (!oldCode.binding || !code.binding) return false;
    const [from, to] = [getImport(oldCode.binding), getImport(code.binding)];
    if (!from && !to)
      return (
        oldCode.binding.id.current === code.binding.id ||
        (oldCode.binding.declaration.current === code.binding.declaration &&
          !code.binding.isParameter &&
          code.binding.id.role === 'id') ||
        renames.get(code.label) === oldCode.label
      );
    const [oldName, newName] = [from?.name ?? oldCode.label, to?.name ?? code.label];
    if (oldName !== newName) return renames.get(newName) === oldName;
    return !/^(\*|default)$/.test(newName) || from?.specifier === to?.specifier;
  };
}

/** Whether `code` names a method or field that this file defines. */
function isOwnMember(code: Code): boolean {
  if (code.kind !== 'Name') return false;
  const { parent } = code;
  return !!(parent?.parent?.is('ClassBody') || (parent?.role === 'left' && parent.path?.startsWith('this.')));
}
