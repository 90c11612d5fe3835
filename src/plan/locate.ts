import type { Patch } from '../core/patch.js';
import { type EditSpec, listMutatedFiles, type Mutant } from '../core/plan.js';
import { areEditsOverlapping, type TextEdit } from '../core/text.js';
import { parseAnchor, resolveAnchor } from './anchor.js';
import { getOccurrences } from './occurrences.js';
import { getOutline, type Outline, toLf } from './outline.js';
import type { SourceReader, Stale } from './sources.js';

export type Edits = [TextEdit, ...TextEdit[]];

export interface LocatedMutant {
  patch: Patch;
  /** The unmutated text of each file in `patch`. */
  sources: ReadonlyMap<string, string>;
  /** The unmutated text and the edits of the entry's own file, the main edit first. */
  text: string;
  edits: Edits;
}

const codeNotFound: Stale = { stale: 'Its code is no longer in the file.' };

/** Locates every edit of `mutant` in the current text of its file. One stale edit makes the whole mutant stale. */
export function locateMutant(mutant: Mutant, readSource: SourceReader): LocatedMutant | Stale {
  // `readSource` throws for an unsafe path, and an earlier stale edit must not hide that.
  for (const file of listMutatedFiles(mutant)) readSource(file);
  const ownSource = readSource(mutant.file);
  if ('stale' in ownSource) return ownSource;
  const mainEdit = locateEdit(mutant, ownSource.text);
  if ('stale' in mainEdit) return mainEdit;

  const edits: Edits = [mainEdit];
  const patch = new Map<string, TextEdit[]>([[mutant.file, edits]]);
  const sources = new Map([[mutant.file, ownSource.text]]);
  const filesByRealPath = new Map([[ownSource.realPath ?? mutant.file, mutant.file]]);
  for (const [index, editSpec] of (mutant.edits ?? []).entries()) {
    const { file = mutant.file } = editSpec;
    const label = file === mutant.file ? `edits[${index}]` : `edits[${index}] in ${file}`;
    const source = readSource(file);
    if ('stale' in source) return { stale: `${label}: ${source.stale}` };
    // Writing one file under two paths would lose the edits of the first.
    const firstPath = filesByRealPath.getOrInsert(source.realPath ?? file, file);
    if (firstPath !== file) return { stale: `${label}: It is the same file as ${firstPath}. Use one path for both.` };
    const edit = locateEdit(editSpec, source.text);
    if ('stale' in edit) return { stale: `${label}: ${edit.stale}` };
    const fileEdits = patch.getOrInsert(file, []);
    if (fileEdits.some((other) => areEditsOverlapping(edit, other)))
      return { stale: `${label} overlaps another edit.` };
    fileEdits.push(edit);
    sources.set(file, source.text);
  }
  return { patch, sources, text: ownSource.text, edits };
}

export function locateEdit(editSpec: EditSpec, text: string): TextEdit | Stale {
  const outline = getOutline(text);
  const find = toLf(editSpec.find);
  const start = editSpec.anchor
    ? locateByAnchor(editSpec.anchor, find, outline)
    : locateByPosition(editSpec, find, outline);
  if (typeof start !== 'number') return start;
  return {
    start: outline.toSource(start),
    end: outline.toSource(start + find.length),
    text: outline.convertLineEndings(editSpec.replace, start),
  };
}

function locateByAnchor(anchorText: string, find: string, outline: Outline): number | Stale {
  const anchor = parseAnchor(anchorText);
  if (!anchor) return { stale: 'Its "anchor" is malformed. Remove it to locate the code by "find" and "line".' };
  const occurrences = getOccurrences(outline, find);
  if (occurrences.count === 0) return codeNotFound;
  return (
    resolveAnchor(anchor, occurrences)?.offset ?? {
      stale:
        'The file has the same code, but no occurrence clearly matches the planned location. Plan again, or remove its "anchor".',
    }
  );
}

function locateByPosition({ line, column }: EditSpec, find: string, outline: Outline): number | Stale {
  const offsets = outline.findOffsets(find);
  const [first] = offsets;
  if (first === undefined) return codeNotFound;
  if (offsets.length === 1) return first;

  const occurrences = offsets.map((offset) => ({ offset, ...outline.lines.getPosition(offset) }));
  const onLine = occurrences.filter((occurrence) => occurrence.line === line);
  const chosen = onLine.length === 1 ? onLine[0] : onLine.find((occurrence) => occurrence.column === column);
  if (chosen) return chosen.offset;
  const [field, choices] = onLine.length > 1 ? (['column', onLine] as const) : (['line', occurrences] as const);
  const values = [...new Set(choices.map((occurrence) => occurrence[field]))];
  const list = values.slice(0, 8).join(', ') + (values.length > 8 ? ', …' : '');
  return { stale: `Ambiguous: its code occurs ${choices.length} times. Set "${field}" to one of ${list}.` };
}
