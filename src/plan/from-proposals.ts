import type { EditSpec, Mutant, Plan } from '../core/plan.js';
import type { Proposal } from '../core/proposal.js';
import type { TextEdit } from '../core/text.js';
import { type Anchor, createAnchor, formatAnchor, getAnchorIdentity } from './anchor.js';
import { appendChecksum } from './checksum.js';
import { allocateId } from './digest.js';
import { getOccurrences } from './occurrences.js';
import { getOutline, type Outline, toLf } from './outline.js';

export function createPlan(proposals: Proposal[], sources: Map<string, string>): Plan {
  const usedIds = new Set<string>();
  const mutants = proposals.map((proposal) => {
    const getSource = (file: string): string => {
      const source = sources.get(file);
      if (source === undefined) throw new Error(`No text was given for ${file}`);
      return source;
    };
    const entry = createEntry(proposal, getSource(proposal.file), usedIds);
    const otherEdits = [...(proposal.otherFiles ?? [])].flatMap(([file, edits]) => {
      const outline = getOutline(getSource(file));
      return normalizeEdits(edits, outline).map((edit) => ({ file, ...createEditSpec(edit, outline) }));
    });
    return appendChecksum(otherEdits.length > 0 ? { ...entry, edits: [...(entry.edits ?? []), ...otherEdits] } : entry);
  });
  return { version: 1, mutants };
}

/** Creates an anchored entry with an id that is not in `usedIds`. */
export function createEntry(proposal: Proposal, source: string, usedIds: Set<string>): Mutant {
  const { file, operator, claim, helper, was, gap, rank } = proposal;
  const outline = getOutline(source);
  const [mainEdit, ...furtherEdits] = normalizeEdits(proposal.edits, outline) as Proposal['edits'];
  const anchor = createEditAnchor(mainEdit, outline);
  const editSpec = createEditSpec(mainEdit, outline, anchor);
  return {
    id: allocateId(usedIds, file, operator, editSpec.find, editSpec.replace, getAnchorIdentity(anchor)),
    operator,
    decision: 'accept',
    claim: toLf(claim),
    file,
    ...editSpec,
    ...(furtherEdits.length > 0 && { edits: furtherEdits.map((edit) => createEditSpec(edit, outline)) }),
    ...(helper && { helper }),
    ...(was !== undefined && { was: toLf(was) }),
    ...(gap !== undefined && { gap }),
    rank,
  };
}

function normalizeEdits(edits: TextEdit[], outline: Outline): TextEdit[] {
  return widenInsertions(
    edits.map((edit) => convertToOutlineOffsets(edit, outline)),
    outline.text,
  );
}

function convertToOutlineOffsets({ start, end, text }: TextEdit, outline: Outline): TextEdit {
  const endsInsideCrlf = outline.source.startsWith('\r\n', end - 1) && end > 0;
  const startsInsideCrlf = outline.source.startsWith('\r\n', start - 1) && start > 0;
  return {
    start: outline.fromSource(start - Number(startsInsideCrlf)),
    end: outline.fromSource(end - Number(endsInsideCrlf)),
    text: toLf(endsInsideCrlf ? text.replace(/\r$/, '') : text),
  };
}

function createEditAnchor({ start, end }: TextEdit, outline: Outline): Anchor {
  return createAnchor(getOccurrences(outline, outline.text.slice(start, end)), start);
}

function createEditSpec(edit: TextEdit, outline: Outline, anchor = createEditAnchor(edit, outline)): EditSpec {
  return {
    line: outline.lines.getPosition(edit.start).line,
    find: outline.text.slice(edit.start, edit.end),
    replace: edit.text,
    anchor: formatAnchor(anchor),
  };
}

/** `find` must not be empty, so each insertion is merged into an adjacent edit or widened to an adjacent line. */
function widenInsertions(edits: TextEdit[], text: string): TextEdit[] {
  const result = edits.filter((edit) => edit.start < edit.end);
  const insertions = edits.filter((edit) => edit.start === edit.end);
  for (const { start: offset, text: inserted } of insertions) {
    const adjacentEdit = result.find((edit) => edit.end === offset) ?? result.find((edit) => edit.start === offset);
    if (adjacentEdit) {
      adjacentEdit.text = adjacentEdit.end === offset ? adjacentEdit.text + inserted : inserted + adjacentEdit.text;
      continue;
    }
    const others = [...result, ...insertions.filter((edit) => edit.start !== offset)];
    const minOffset = Math.max(0, ...others.map((edit) => edit.end).filter((end) => end <= offset));
    const maxOffset = Math.min(text.length, ...others.map((edit) => edit.start).filter((start) => start >= offset));
    const precedingText = text.slice(minOffset, offset);
    const before = precedingText.slice(precedingText.trimEnd().lastIndexOf('\n') + 1);
    const after = before.trim() ? '' : (/^\s*.*/.exec(text.slice(offset, maxOffset))?.[0] ?? '');
    const prefix = after ? '' : before;
    result.push({ start: offset - prefix.length, end: offset + after.length, text: prefix + inserted + after });
  }
  return result;
}
