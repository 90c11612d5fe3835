import { isUtf8 } from 'node:buffer';

/** Replaces `[start, end)`, counted in UTF-16 units of the text that `decodeSource` gives. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** Both 1-based. Only `\n` ends a line, as in git. */
export interface Position {
  line: number;
  column: number;
}

/** Keeps a BOM and every line ending, so the text encodes back to the same bytes. Undefined unless UTF-8. */
export function decodeSource(bytes: Buffer): string | undefined {
  return isUtf8(bytes) ? bytes.toString('utf8') : undefined;
}

export function areEditsOverlapping(a: TextEdit, b: TextEdit): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Keeps one of each set of equal edits, such as an import that several mutants add. */
export function deduplicateEdits(edits: readonly TextEdit[]): TextEdit[] {
  return [...new Map(edits.map((edit) => [`${edit.start} ${edit.end} ${edit.text}`, edit])).values()];
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let cursor = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < cursor) throw new Error(`Edits overlap at offset ${edit.start}`);
    result += text.slice(cursor, edit.start) + edit.text;
    cursor = edit.end;
  }
  return result + text.slice(cursor);
}

/** Maps offsets to positions and lines to offsets, for many look-ups in one text. */
export class LineIndex {
  readonly #starts: number[] = [0];
  readonly #length: number;

  constructor(text: string) {
    this.#length = text.length;
    for (let offset = text.indexOf('\n'); offset !== -1; offset = text.indexOf('\n', offset + 1))
      this.#starts.push(offset + 1);
  }

  get lineCount(): number {
    return this.#starts.length;
  }

  /** Past the last line, the end of the text. */
  startOf(line: number): number {
    return this.#starts[line - 1] ?? this.#length;
  }

  getPosition(offset: number): Position {
    let low = 1;
    let high = this.#starts.length;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, column: offset - this.startOf(low) + 1 };
  }
}
