import parseDiff from 'parse-diff';
import { type ChangedFile, diffArguments } from './changes.js';
import { createGit } from './client.js';

/** The 0-based lines `[start, end)` of a file, and the `lines` that they replaced. */
export interface ChangedRange {
  start: number;
  end: number;
  lines: string[];
}

const patchFlags = [
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '-U0',
  '--inter-hunk-context=0',
  '--text',
  '--ignore-space-at-eol',
];
const filesPerCall = 400;
const escapes: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Undoes git's quoting of a name, which parse-diff keeps. */
function unquotePath(name: string): string {
  const bytes = Buffer.from(name)
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** Returns the ranges by path. A file whose text is unchanged is omitted. */
export async function readChangedRanges(
  root: string,
  commit: string,
  files: ChangedFile[],
): Promise<Map<string, ChangedRange[]>> {
  const ranges = new Map<string, ChangedRange[]>();
  for (let index = 0; index < files.length; index += filesPerCall) {
    const paths = files.slice(index, index + filesPerCall).flatMap(({ path, old }) => [path, old?.path ?? path]);
    const patch = await createGit(root)(...diffArguments, ...patchFlags, commit, '--', ...new Set(paths));
    for (const { to = '', chunks } of parseDiff(patch)) {
      const fileRanges = chunks.map(({ newStart, newLines, changes }) => {
        const start = newLines === 0 ? newStart : newStart - 1;
        const removed = changes.filter(({ content }) => content.startsWith('-'));
        return {
          start,
          end: start + newLines,
          lines: removed.map(({ content }) => content.replace(/^-\uFEFF?|\r$/g, '')),
        };
      });
      ranges.set(unquotePath(to), fileRanges);
    }
  }
  return ranges;
}
