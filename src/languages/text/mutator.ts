import { LineIndex } from '../../core/text.js';
import { createIgnoreCommentFilter } from '../../syntax/ignore-comments.js';
import type {
  ChangedRegion,
  FileAnalysis,
  HunkEdit,
  Mutator,
  ProjectReader,
  SourceFile,
} from '../../syntax/language.js';
import { type Draft, getTextKey, type MutationMetadata, type RenderedMutant } from '../../syntax/mutant.js';
import type { OperatorMetadata } from '../../syntax/operator.js';
import type { Span } from '../../syntax/syntax-node.js';
import { createHunks, diffTexts, type Hunk, splitLines, type TextFile } from './hunks.js';
import { hasCode, isImportLine } from './structure.js';

export interface HunkMutation extends MutationMetadata {
  edits: HunkEdit[];
}

export interface HunkOperator extends OperatorMetadata {
  /** Called for every hunk of a file that is not parsed. */
  mutateHunk?(hunk: Hunk): Iterable<HunkMutation>;
}

interface HunkDraft extends Draft {
  file: TextFile;
  mutation: HunkMutation;
}

/** Each added line of code is a region. A deletion is the line before it. */
function findChangedRegions(hunks: Hunk[], lineIndex: LineIndex): ChangedRegion[] {
  return hunks.flatMap(({ file, start, end, added }) => {
    const indexes = added.flatMap((line, index) =>
      hasCode(line) && /\w/.test(line.skeleton) && !isImportLine(line) ? start + index : [],
    );
    const getSpan = (index: number): Span => {
      const text = file.lines[index]?.text ?? '';
      const offset = Math.max(lineIndex.startOf(index + 1), Number(file.text.startsWith('\uFEFF')));
      return { start: offset + text.search(/\S|$/), end: offset + text.trimEnd().length };
    };
    const scope = { start: lineIndex.startOf(Math.max(1, start - 2)), end: lineIndex.startOf(end + 2) };
    const isDeletion = !added.some(hasCode);
    return isDeletion ? { ...getSpan(Math.max(0, start - 1)), scope } : indexes.map(getSpan);
  });
}

/** With `spans`, only the hunks that touch one of them count. */
function analyzeFile(file: string, text: string, revertEdits: HunkEdit[], spans?: Span[]): FileAnalysis<HunkDraft> {
  const lineIndex = new LineIndex(text);
  const isSelected = ({ start, end }: Hunk): boolean =>
    spans?.some((span) => span.start <= lineIndex.startOf(end + 1) && lineIndex.startOf(start + 1) < span.end) ?? true;
  const hunks = createHunks(file, text, revertEdits).filter(isSelected);
  return {
    file,
    changedRegions: findChangedRegions(hunks, lineIndex),
    *runOperator(operator: HunkOperator) {
      for (const hunk of hunks) {
        for (const mutation of operator.mutateHunk?.(hunk) ?? []) {
          if (mutation.edits.length > 0) yield { operator, mutation, file: hunk.file };
        }
      }
    },
  };
}

/** `getSpans` limits the analysis of a file to the parts that its own language could not parse. */
export async function* analyzeHunks(
  files: SourceFile[],
  project: ProjectReader,
  getSpans?: (file: string) => Span[],
): AsyncIterable<FileAnalysis<HunkDraft>> {
  const changedFiles = files.filter(({ text, old }) => text !== undefined && text !== old?.text);
  const hunksByFile = await project.readHunks(changedFiles.filter(({ old }) => old));
  for (const { path, old, text = '' } of changedFiles) {
    const revertEdits = old ? hunksByFile.get(path) : [{ start: 0, end: splitLines(text).length, lines: [] }];
    yield analyzeFile(path, text, revertEdits ?? [], getSpans?.(path));
  }
}

export const textMutator: Mutator<HunkDraft> = {
  filters: [createIgnoreCommentFilter((draft: HunkDraft) => draft.file)],
  analyzeDiff: (files, project) => analyzeHunks(files, project),
  analyzeExample: ({ file, before = '', after }) => analyzeFile(file, after, diffTexts(before, after)),
  renderDraft({ file, mutation }) {
    const edits = mutation.edits.map((edit) => file.toTextEdit(edit)) as RenderedMutant['edits'];
    const was = mutation.edits[0]?.lines.join('\n').trim() || undefined;
    return { file: file.path, edits, span: edits[0], keys: [getTextKey(file.text, edits)], was };
  },
  locateDraft: ({ file, mutation }) => ({ file: file.path, line: (mutation.edits[0]?.start ?? 0) + 1 }),
};
