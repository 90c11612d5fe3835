import type { TextEdit } from '../../../core/text.js';
import { type DropReason, getTextKey, type RenderedMutant } from '../../../syntax/mutant.js';
import { copySpan, type Span } from '../../../syntax/syntax-node.js';
import { foldCondition } from '../analysis/conditions.js';
import type { CodeDraft } from '../analyze-source.js';
import type { Code, Source } from '../tree/code.js';
import { getEditTarget } from './edits.js';
import { renderEdits } from './render-edits.js';

const noChange: DropReason = { name: 'no-change', reason: 'The mutant leaves the text as it is.' };
const maxContextLength = 100;

/** Returns the edit that puts `comment` on a line of its own, before all code. */
function createHeaderEdit({ text }: Source, comment: string): TextEdit {
  const start = /^\uFEFF?(#!.*\n)?/.exec(text)?.[0].length ?? 0;
  return { start, end: start, text: `${comment}\n` };
}

function renderFiles({ mutation, file }: CodeDraft): Map<string, TextEdit[]> | DropReason {
  const editsByFile = new Map<string, TextEdit[]>();
  for (const [source, edits] of Map.groupBy([mutation.edit].flat(), (edit) => getEditTarget(edit).source)) {
    const textEdits = renderEdits(edits, file.modules);
    if (!Array.isArray(textEdits)) return textEdits;
    const comment = source.text.includes('@ts-nocheck') ? undefined : file.getTypeCheckComment?.(source.file);
    if (textEdits.every(({ start, end, text }) => source.text.slice(start, end) === text)) {
      if (editsByFile.size === 0) return noChange;
    } else editsByFile.set(source.file, comment ? [...textEdits, createHeaderEdit(source, comment)] : textEdits);
  }
  return editsByFile;
}

export function renderDraft(draft: CodeDraft): RenderedMutant | DropReason {
  const { mutation, target } = draft;
  const { source } = target;
  const otherFiles = renderFiles(draft);
  if ('reason' in otherFiles) return otherFiles;
  const edits = otherFiles.get(source.file) as TextEdit[];
  otherFiles.delete(source.file);
  const [mainEdit, ...otherEdits] = edits as RenderedMutant['edits'];
  const { forces, unlessProbed } = mutation;
  const folded = forces && foldCondition(forces.condition, forces.to);
  const isInsertion = mainEdit.start === mainEdit.end;
  const isReplacement = !isInsertion && (target.change !== 'same' || target.was !== target.old);
  return {
    file: source.file,
    edits: [widenEdit(mainEdit, target, otherEdits), ...otherEdits],
    otherFiles: otherFiles.size > 0 ? otherFiles : undefined,
    span: copySpan(isInsertion ? mainEdit : target),
    keys: [
      getTextKey(source.text, edits) + (otherFiles.size > 0 ? JSON.stringify([...otherFiles]) : ''),
      ...(folded ? [`${folded.condition.start}-${folded.condition.end} ${folded.to}`] : []),
    ],
    fallbackScope: unlessProbed && copySpan(unlessProbed),
    isSupplementary: mutation.complements,
    isComposite: Array.isArray(mutation.edit) && mutation.complements,
    minOccurrences: mutation.minOccurrences,
    helper: mutation.helper,
    was: mutation.was ?? (isReplacement ? target.was?.text : undefined),
  };
}

/**
 * Extends an insertion over its line, because a plan entry needs code to find, and a deleted list item over a short
 * parent, for readability.
 */
function widenEdit(edit: TextEdit, target: Code, others: TextEdit[]): TextEdit {
  const { text } = target.source;
  const expandTo = ({ start, end }: Span): TextEdit => ({
    start,
    end,
    text: text.slice(start, edit.start) + edit.text + text.slice(edit.end, end),
  });
  if (edit.start === edit.end) {
    const restOfLine = /[^\r\n]{0,80}/uy;
    restOfLine.lastIndex = edit.end;
    const rest = restOfLine.exec(text)?.[0] ?? '';
    const end = Math.min(
      edit.end + rest.length,
      ...others.map(({ start }) => start).filter((start) => start >= edit.end),
    );
    const lineStart = text.lastIndexOf('\n', edit.start - 1) + 1;
    return expandTo(
      rest.trim()
        ? { start: edit.start, end }
        : {
            start: Math.max(lineStart, ...others.map((other) => other.end).filter((index) => index <= edit.start)),
            end: edit.end,
          },
    );
  }
  const listParent =
    target.category === 'expression' && target.isListItem && edit.text === '' ? target.parent : undefined;
  const isShort =
    listParent && listParent.end - listParent.start <= maxContextLength && !listParent.text.includes('\n');
  return isShort && others.length === 0 && listParent.start <= edit.start && edit.end <= listParent.end
    ? expandTo(listParent)
    : edit;
}
