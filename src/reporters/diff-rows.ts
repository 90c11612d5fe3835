import type { MutantResult } from '../core/results.js';
import { truncateText } from './format.js';
import { sanitizeText } from './sanitize.js';

export interface DiffRow {
  /** `@` marks a hunk header, `…` omitted rows, and `---` and `+++` file headers. */
  sign: ' ' | '-' | '+' | '@' | '…' | '---' | '+++';
  code: string;
  /** In the unmutated file, so an added row has none. */
  line?: number;
}

const maxLineLength = 300;
const maxRowCount = 30;

function getUnifiedLines({ diff, find, replace }: MutantResult): string[] {
  const addSign = (sign: string, text: string): string[] =>
    text ? text.split(/\r?\n/).map((line) => sign + line) : [];
  return diff ? diff.split('\n') : [...addSign('-', find), ...addSign('+', replace)];
}

/** Truncates `code` to `maxLineLength`, keeping the edit at `column` visible. */
function truncateAroundColumn(code: string, column: number): string {
  const from = code.length > maxLineLength && column > maxLineLength / 2 ? column - maxLineLength / 4 : 0;
  return truncateText(sanitizeText(from > 0 && from < code.length ? `…${code.slice(from)}` : code), maxLineLength);
}

/** Splits the diff into the rows of each file. */
function parseFileDiffs(mutant: MutantResult): DiffRow[][] {
  const { line = mutant.line ?? 1, column = 1 } = mutant.location?.start ?? {};
  const files: DiffRow[][] = [];
  let nextLine = line;
  // A removed line can also start with `--- `, so a file header is only recognised after the end of a hunk.
  let hunkEndLine = mutant.diff ? 0 : Infinity;
  for (const text of getUnifiedLines(mutant)) {
    if (nextLine >= hunkEndLine && text.startsWith('--- ')) {
      files.push([{ sign: '---', code: sanitizeText(text.slice(3)) }]);
      continue;
    }
    if (files.length === 0) files.push([]);
    const rows = files.at(-1) as DiffRow[];
    if (rows.at(-1)?.sign === '---') {
      rows.push({ sign: '+++', code: sanitizeText(text.slice(3)) });
      continue;
    }
    const hunk = /^@@ -(\d+)(?:,(\d+))?/.exec(text);
    if (hunk) [nextLine, hunkEndLine] = [Number(hunk[1]), Number(hunk[1]) + Number(hunk[2] ?? 1)];
    const sign = hunk ? '@' : text.startsWith('+') ? '+' : text.startsWith('-') ? '-' : ' ';
    const code = truncateAroundColumn(text.slice(1), files.length === 1 ? column : 1);
    rows.push({ sign, code, line: sign === ' ' || sign === '-' ? nextLine++ : undefined });
  }
  return files;
}

/** The mutant's diff. Each file is truncated separately, so that a long edit cannot hide another file. */
export function getDiffRows(mutant: MutantResult): DiffRow[] {
  return parseFileDiffs(mutant).flatMap((rows) => {
    if (rows.length <= maxRowCount + 2) return rows;
    const ellipsisRow: DiffRow = { sign: '…', code: ` ${rows.length - maxRowCount} more lines` };
    return [...rows.slice(0, maxRowCount / 2), ellipsisRow, ...rows.slice(-maxRowCount / 2)];
  });
}

export function formatDiff(mutant: MutantResult): string {
  return getDiffRows(mutant)
    .map(({ sign, code }) => sign + code)
    .join('\n');
}
