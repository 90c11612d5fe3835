import { getIndentWidth, type TextFile } from './hunks.js';
import type { Line } from './lexer.js';

const importPattern =
  /^\s*(import\b|from\s+\S+\s+import\b|(pub\s+)?use\s|using\s|#\s*include|require\b|(package|nonlocal|global)\s|(\w+\s+)?"[\w./-]+"\s*$)/;
export const definitionPattern =
  /\b(?:def|func|fn|function|class|struct|enum|type|trait|interface|sub)\s+(?:\([^)]*\)\s*)?(\w+)/g;
const variablePattern =
  /\b(?:let|var|val|const|static)\s+(?:mut\s+)?(\w+)|^\s*(?:(?:if|for)\s+)?(\w+(?:\s*,\s*\w+)*)\s*(?::[^=]*)?=(?!=)/g;

export const hasCode = (line: Line): boolean => line.code.trim() !== '';
export const isImportLine = (line: Line): boolean => importPattern.test(line.code);
export const listIdentifiers = (lines: Line[]): string[] =>
  lines.flatMap((line) => line.skeleton.match(/[A-Za-z_]\w*/g) ?? []);

export function listDeclaredNames(lines: Line[]): string[] {
  let depth = 0;
  return lines
    .flatMap((line) => {
      // Inside parentheses, `name=value` is an argument.
      const patterns = depth > 0 ? [definitionPattern] : [definitionPattern, variablePattern];
      depth += countOpenBrackets([line], /[(]/g, /[)]/g);
      if (isImportLine(line)) return line.code.match(/\w+(?=["']?\s*(,|;|\}|\)|$))/g) ?? [];
      return patterns
        .flatMap((pattern) => [...line.skeleton.matchAll(pattern)])
        .flatMap((match) => (match[1] ?? match[2] ?? '').split(/\s*,\s*/));
    })
    .filter((name) => name !== '_');
}

export function countOpenBrackets(lines: Line[], open = /[([{]/g, close = /[)\]}]/g): number {
  return lines.reduce(
    (sum, { skeleton }) => sum + (skeleton.match(open)?.length ?? 0) - (skeleton.match(close)?.length ?? 0),
    0,
  );
}

interface NameIndex {
  /** The indexes of the lines on which each identifier occurs. */
  used: Map<string, number[]>;
  declared: Map<string, number[]>;
  /** The results of `findScopeEnd`, cached by line index. */
  scopeEnds: number[];
}

const nameIndexes = new WeakMap<TextFile, NameIndex>();

export function getNameIndex(file: TextFile): NameIndex {
  const indexNames = (listNames: (lines: Line[]) => string[]): Map<string, number[]> => {
    const linesByName = new Map<string, number[]>();
    for (const [index, line] of file.lines.entries()) {
      for (const name of listNames([line])) linesByName.getOrInsert(name, []).push(index);
    }
    return linesByName;
  };
  return nameIndexes.getOrInsertComputed(file, () => ({
    used: indexNames((lines) => (isImportLine(lines[0] as Line) ? [] : listIdentifiers(lines))),
    declared: indexNames(listDeclaredNames),
    scopeEnds: new Array(file.lines.length),
  }));
}

export const isSignature = (line: Line): boolean => line.skeleton.search(definitionPattern) !== -1;

function findEnclosingSignature(file: TextFile, index: number): number {
  let depth = getIndentWidth(file.lines.slice(index, index + 20).find(hasCode) ?? { text: '', code: '', skeleton: '' });
  for (let line = index - 1; line >= 0 && depth > 0; line--) {
    const above = file.lines[line] as Line;
    if (!hasCode(above) || getIndentWidth(above) >= depth || /^\s*\)/.test(above.skeleton)) continue;
    if (isSignature(above)) return line;
    depth = getIndentWidth(above);
  }
  return -1;
}

export function listEnclosingParameters(file: TextFile, index: number): string[] {
  const start = findEnclosingSignature(file, index);
  let end = start + 1;
  while (start >= 0 && end < index && countOpenBrackets(file.lines.slice(start, end), /\(/g, /\)/g) > 0) end++;
  return start < 0 ? [] : listIdentifiers(file.lines.slice(start, end));
}

/** Returns the end of the function that contains the line at `index`, or the end of the file. */
export function findScopeEnd(file: TextFile, index: number): number {
  const { scopeEnds } = getNameIndex(file);
  if (scopeEnds[index] === undefined) {
    const signature = findEnclosingSignature(file, index);
    scopeEnds[index] = signature < 0 ? file.lines.length : findBlockEnd(file, signature);
  }
  return scopeEnds[index];
}

/** Returns the index after the last line of the block that the line at `index` opens. */
export function findBlockEnd({ lines }: TextFile, index: number): number {
  const depth = getIndentWidth(lines[index] as Line);
  let end = index + 1;
  for (let next = end; next < lines.length; next++) {
    const line = lines[next] as Line;
    if (!line.skeleton.trim()) continue;
    if (getIndentWidth(line) <= depth && !/^\s*\)/.test(line.skeleton))
      return /^\s*(\};?|end|fi)\s*$/.test(line.skeleton) && getIndentWidth(line) === depth ? next + 1 : end;
    end = next + 1;
  }
  return end;
}
