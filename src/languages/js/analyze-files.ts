import {
  type FileAnalysis,
  type ProjectReader,
  type SourceFile,
  tryRead,
  UnreadableFileError,
} from '../../syntax/language.js';
import { findDeclarations } from '../../syntax/matching/anchors.js';
import { type DeclarationSummary, matchMoves, summarizeDeclaration } from '../../syntax/matching/moves.js';
import { type AnalysisContext, analyzeSource, type CodeDraft, listChanges } from './analyze-source.js';
import { CallerIndex } from './modules/caller-index.js';
import type { Code, Source } from './tree/code.js';
import { markChanges } from './tree/mark-changes.js';
import { parseSource } from './tree/source.js';

interface Declaration extends DeclarationSummary {
  file: SourceFile;
  start: number;
}

type Move = [from: Declaration, to: Declaration];

interface ComparedFile {
  old?: Source | undefined;
  current?: Source | undefined;
  analysis?: FileAnalysis<CodeDraft>;
  /** The labels that changed, any of which may turn out to be a rename in another file. */
  newLabels?: string[];
}

function parseOldVersion({ old }: SourceFile, current?: Source): Source | undefined {
  return tryRead(() => (old?.text === undefined ? undefined : parseSource(old.path, old.text, current)));
}

/** Returns the top-level declarations of `source`, and the members of those that are not functions. */
function listMovableDeclarations(source: Source | undefined): Code[] {
  const topLevel = source ? findDeclarations(source.root) : [];
  return topLevel.flatMap((code) => (code.is('Function') ? [code] : [code, ...findDeclarations(code)]));
}

function findMovedNodes(
  moves: Move[],
  current: Source,
  getOldSource: (file: SourceFile) => Source | undefined,
): [Code, Code][] {
  const indexByStart = (source: Source | undefined): Map<number, Code> =>
    new Map(listMovableDeclarations(source).map((code) => [code.start, code]));
  const newNodes = indexByStart(current);
  return [...Map.groupBy(moves, ([from]) => from.file)].flatMap(([file, movesFromFile]) => {
    const oldNodes = indexByStart(getOldSource(file));
    return movesFromFile.flatMap(([from, to]): [Code, Code][] => {
      const [oldNode, newNode] = [oldNodes.get(from.start), newNodes.get(to.start)];
      return oldNode && newNode ? [[oldNode, newNode]] : [];
    });
  });
}

function compareFile(
  file: SourceFile,
  moves: Move[],
  renames: Map<string, string>,
  context: AnalysisContext,
): ComparedFile {
  try {
    const current = file.text === undefined ? undefined : parseSource(file.path, file.text);
    // A new file that received code from a deleted file is compared with that file.
    const baseFile = file.old ? file : (moves.find(([from]) => from.file.text === undefined)?.[0].file ?? file);
    const old = parseOldVersion(baseFile, current);
    if (!current) return { old };
    const movedNodes = findMovedNodes(moves, current, (other) => (other === baseFile ? old : parseOldVersion(other)));
    markChanges(old ?? (movedNodes.length > 0 ? parseSource('empty.js', '') : undefined), current, {
      moves: movedNodes,
      renames,
    });
    const changes = listChanges(current);
    const newLabels = changes.filter((code) => code.isRelabeled).map((code) => code.label);
    return { old, current, newLabels, analysis: analyzeSource(current, changes, context) };
  } catch (error) {
    if (!(error instanceof UnreadableFileError || error instanceof RangeError)) throw error;
    const failure = `${error.message}. It gets only hunk reverts`;
    const unparsedSpans = [{ start: 0, end: Infinity }];
    return { analysis: { file: file.path, failure, unparsedSpans, changedRegions: [], runOperator: () => [] } };
  }
}

function recordRename(renames: Map<string, string>, from = '', to = ''): void {
  const [oldName = '', newName = ''] = [from, to].map((name) => name.split(/[. ]/).at(-1));
  if (oldName !== newName) renames.set(newName, oldName);
}

/**
 * Analyses one file at a time, so that memory does not grow with the diff. A file is analysed a second time only if
 * the other files show that code moved into it or that a changed name in it is a rename, or if they call a function
 * that changed in it.
 */
export async function* analyzeFiles(
  files: SourceFile[],
  project: ProjectReader,
  context: AnalysisContext,
): AsyncIterable<FileAnalysis<CodeDraft>> {
  const callers = new CallerIndex(project, context.helpers.modules);
  const removed: Declaration[] = [];
  const added: Declaration[] = [];
  const renames = new Map<string, string>();
  const newLabelsByFile = new Map<SourceFile, string[] | undefined>();

  for (const file of files) {
    const { old, current, analysis, newLabels } = compareFile(file, [], renames, context);
    if (analysis && file.shouldMutate) yield analysis;
    newLabelsByFile.set(file, newLabels);
    if (current && file.shouldMutate) callers.addChangedFunctions(current);
    const createDeclaration = (code: Code): Declaration => ({ ...summarizeDeclaration(code), file, start: code.start });
    const [oldNodes, newNodes] = [listMovableDeclarations(old), listMovableDeclarations(current)];
    const [oldNames, newNames] = [new Set(oldNodes.map(({ name }) => name)), new Set(newNodes.map(({ name }) => name))];
    for (const code of oldNodes) if (!code.current) removed.push(createDeclaration(code));
    for (const code of newNodes) {
      if (!code.old) added.push(createDeclaration(code));
      else if (!oldNames.has(code.name) && !newNames.has(code.old.name))
        recordRename(renames, code.old.name, code.name);
    }
  }

  const moves = matchMoves(removed, added).filter(([from, to]) => from.file !== to.file);
  for (const [from, to] of moves) recordRename(renames, from.name, to.name);
  const movesByFile = Map.groupBy(moves, ([, to]) => to.file);
  await callers.searchProject((path) => {
    const file = files.find((other) => other.path === path);
    return file && compareFile(file, movesByFile.get(file) ?? [], renames, context).current;
  });
  const contextWithCallers = { ...context, findOtherCalls: (definition: Code) => callers.findCalls(definition) };
  for (const file of files) {
    const usesRename = newLabelsByFile.get(file)?.some((name) => renames.has(name));
    if (!file.shouldMutate || !(usesRename || movesByFile.has(file) || callers.hasCallers(file.path))) continue;
    const { analysis } = compareFile(file, movesByFile.get(file) ?? [], renames, contextWithCallers);
    if (analysis) yield analysis;
  }
}
