import type { HunkEdit } from '../../syntax/language.js';
import { getIndentWidth, type Hunk, normalizeLines } from './hunks.js';
import type { Line } from './lexer.js';
import {
  countOpenBrackets,
  definitionPattern,
  findBlockEnd,
  findScopeEnd,
  getNameIndex,
  hasCode,
  isImportLine,
  isSignature,
  listDeclaredNames,
  listEnclosingParameters,
  listIdentifiers,
} from './structure.js';

/** Edits that revert a hunk, or part of one, and should leave the file compilable. */
export interface HunkRevert {
  edits: HunkEdit[];
  added: Line[];
  removed: Line[];
}

const loggingPattern =
  /^\s*((self\.)?_?(log|logger|logging|slog|LOG|LOGGER|metrics|statsd)\.\w+\(|((log|tracing)::)?(debug|info|warn|error|trace|dbg)!)/;
const maxGroupSize = 4;

/** Returns another hunk that must be reverted for `group` to compile, or `impossible` if none can fix it. */
function findDependency(group: Hunk[]): Hunk | 'impossible' | undefined {
  const { file, start, end } = group[0] as Hunk;
  const { used, declared } = getNameIndex(file);
  const findOtherHunk = (test: (hunk: Hunk) => boolean): Hunk | undefined =>
    file.hunks.find((hunk) => (hunk.start >= end || hunk.end <= start) && !group.includes(hunk) && test(hunk));
  const [added, removed] = [group.flatMap((hunk) => hunk.added), group.flatMap((hunk) => hunk.removed)];
  const isOutside = (line: number): boolean => !group.some((hunk) => hunk.start <= line && line < hunk.end);
  const findHunkAt = (line = -1): Hunk | 'impossible' =>
    findOtherHunk((hunk) => hunk.start <= line && line < hunk.end) ?? 'impossible';
  if (countOpenBrackets(added) !== countOpenBrackets(removed)) {
    return (
      findOtherHunk((hunk) => hunk.start >= end && countOpenBrackets(hunk.added) !== countOpenBrackets(hunk.removed)) ??
      'impossible'
    );
  }
  const [restored, restoredIdentifiers] = [new Set(listDeclaredNames(removed)), new Set(listIdentifiers(removed))];
  for (const name of listDeclaredNames(added)) {
    if (restored.has(name) || restoredIdentifiers.has(name)) continue;
    const use = used.get(name)?.find((line) => line >= start && isOutside(line) && line < findScopeEnd(file, start));
    const isDeclaredBefore =
      declared.get(name)?.some((line) => line < start && findScopeEnd(file, line) > start) ||
      listEnclosingParameters(file, start).includes(name);
    // Reverting only the hunk with the use gives an equivalent mutant.
    if (use !== undefined && !isDeclaredBefore) return group.length === 1 ? 'impossible' : findHunkAt(use);
  }
  for (const name of restoredIdentifiers) {
    const declaration =
      used.has(name) || declared.has(name) || restored.has(name)
        ? undefined
        : findOtherHunk(
            (hunk) =>
              listDeclaredNames(hunk.removed).includes(name) ||
              listIdentifiers(hunk.removed.filter(isSignature)).includes(name),
          );
    if (declaration) return declaration.removed.some(isSignature) ? 'impossible' : declaration;
  }
  for (const name of file.rules.rejectsUnusedNames ? new Set(listIdentifiers(added)) : []) {
    const declarations =
      declared.get(name)?.filter((line) => isOutside(line) && line < start && findScopeEnd(file, line) > start) ?? [];
    const declaration = declarations.at(-1);
    if (declaration === undefined || restoredIdentifiers.has(name)) continue;
    const line = file.lines[declaration] as Line;
    const isUsed = used
      .get(name)
      ?.some((index) => isOutside(index) && index > declaration && index < findScopeEnd(file, declaration));
    if (!isUsed && (isImportLine(line) || getIndentWidth(line) > 0)) return findHunkAt(declaration);
  }
  return undefined;
}

/** Returns undefined if the old lines would be wrongly indented. A block that would be empty gets `pass`. */
function createRevertEdit({ file, start, end, removed, added }: Hunk): HunkEdit | undefined {
  const edit = { start, end, lines: removed.map((line) => line.text) };
  const above = file.lines.slice(Math.max(0, start - 200), start).findLast((line) => line.skeleton.trim());
  const below = file.lines.slice(end, end + 200).find(hasCode);
  if (!file.rules.isIndentationSensitive || !above || /[,([{\\]\s*$/.test(above.skeleton)) return edit;
  const isValidIndentation = (first: Line, second: Line | undefined): boolean =>
    /[,([{\\]\s*$/.test(first.skeleton) ||
    /^\s*[)\]}]/.test(first.skeleton) ||
    /:\s*$/.test(first.skeleton) === (!!second && getIndentWidth(second) > getIndentWidth(first));
  const code = removed.filter(hasCode);
  if (code.length > 0)
    return isValidIndentation(above, code[0]) && isValidIndentation(code.at(-1) as Line, below) ? edit : undefined;
  const first = added.find(hasCode) as Line;
  if (
    below &&
    /^\s*(elif|else|except|finally)\b/.test(below.skeleton) &&
    getIndentWidth(below) === getIndentWidth(first) &&
    !/^\s*(elif|except)\b/.test(first.skeleton)
  )
    return undefined;
  if (isValidIndentation(above, below)) return edit;
  return /:\s*$/.test(above.skeleton) && (!below || getIndentWidth(below) <= getIndentWidth(above))
    ? { ...edit, lines: [`${first.text.slice(0, getIndentWidth(first))}pass`] }
    : undefined;
}

/** Whether the hunks differ from their old lines only in the names that they declare. */
function isRename(group: Hunk[]): boolean {
  const normalizeNames = (lines: Line[]): string => {
    const names = [...new Set(listDeclaredNames(lines))];
    const text = normalizeLines(lines, (group[0] as Hunk).file.rules);
    return text.replace(/\w+/g, (word) => (names.includes(word) ? `$${names.indexOf(word)}` : word));
  };
  return (
    group.length > 1 &&
    normalizeNames(group.flatMap((hunk) => hunk.added)) === normalizeNames(group.flatMap((hunk) => hunk.removed))
  );
}

function revertWithDependencies(hunk: Hunk): HunkRevert | undefined {
  const group = [hunk];
  for (let dependency = findDependency(group); dependency; dependency = findDependency(group)) {
    if (dependency === 'impossible' || group.push(dependency) > maxGroupSize) return undefined;
  }
  if (isRename(group)) return undefined;
  const edits = group.map(createRevertEdit).filter((edit) => edit !== undefined);
  return edits.length === group.length ? { edits, added: hunk.added, removed: hunk.removed } : undefined;
}

/** Returns the innermost `if` blocks without `else` among the hunk's new lines. */
function findNewGuards({ file, start, end, removed }: Hunk): Hunk[] {
  const guards: Hunk[] = [];
  const oldCode = normalizeLines(removed, { ...file.rules, isIndentationSensitive: false });
  for (let index = start; index < end; index++) {
    const line = file.lines[index] as Line;
    if (!/^\s*(if|unless|guard)\b/.test(line.skeleton) || /__name__|TYPE_CHECKING|err != nil/.test(line.skeleton))
      continue;
    const blockEnd = findBlockEnd(file, index);
    const added = file.lines.slice(index, blockEnd);
    const hasElse = /^\s*\}?\s*(else|elif|elsif)\b/.test(
      file.lines.slice(blockEnd, blockEnd + 20).find(hasCode)?.skeleton ?? '',
    );
    const isInnermost = !added.slice(1).some((inner) => /^\s*(if|unless)\b/.test(inner.skeleton));
    const isOld = oldCode.includes(normalizeLines([line], { ...file.rules, isIndentationSensitive: false }));
    if (blockEnd <= end && !hasElse && isInnermost && !isOld && countOpenBrackets(added) === 0)
      guards.push({ file, start: index, end: blockEnd, added, removed: [] });
  }
  return guards;
}

function isNoise({ added, removed }: Hunk): boolean {
  const lines = [...added, ...removed].filter(hasCode);
  return (
    lines.every(
      (line) => isImportLine(line) || loggingPattern.test(line.skeleton) || /^type \w+/.test(line.skeleton),
    ) || added.some((line) => /pragma: no cover|LCOV_EXCL|:nocov:/.test(line.text))
  );
}

/**
 * Reverts a hunk together with the hunks that it depends on, such as its import. Reverting a new or changed definition
 * would only break its callers, so its guards are removed one at a time instead.
 */
export function findHunkReverts(hunk: Hunk): HunkRevert[] {
  const listDefinitions = (lines: Line[]): string =>
    lines.flatMap((line) => [...line.skeleton.matchAll(definitionPattern)].map((match) => match[1])).join();
  const countParameters = (lines: Line[]): number =>
    lines.filter(isSignature).flatMap((line) => line.skeleton.split(',')).length;
  const isNewFile = hunk.removed.length === 0 && hunk.added.length === hunk.file.lines.length;
  const isDefinition =
    isNewFile ||
    listDefinitions(hunk.added) !== listDefinitions(hunk.removed) ||
    countParameters(hunk.added) !== countParameters(hunk.removed);
  const hunkRevert = isDefinition || isNoise(hunk) ? undefined : revertWithDependencies(hunk);
  if (hunkRevert) return [hunkRevert];
  return findNewGuards(hunk).flatMap((guard) => (isNoise(guard) ? [] : (revertWithDependencies(guard) ?? [])));
}
