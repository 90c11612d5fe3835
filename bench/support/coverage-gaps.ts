import type { MutantResult } from '../../src/core/results.js';

/** A location where the workload's tests are known to miss a change in behaviour. */
export interface CoverageGap {
  workload: string;
  file: string;
  /** A survivor on any of these lines shows the gap. */
  lines: number[];
  /** Code that the survivor must remove, without removing any other line. */
  removes?: string;
  effect: string;
  strykerFinds?: boolean;
}

const createRange = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

export const coverageGaps: CoverageGap[] = [
  ...[140, 175].map((line) => ({
    workload: 'qs',
    file: 'lib/parse.js',
    lines: [line],
    removes: 'options.plainObjects',
    effect: 'the overflow object regains Object.prototype',
  })),
  { workload: 'qs', file: 'lib/utils.js', lines: [83], removes: 'setMaxIndex', effect: 'merging twice loses a value' },
  {
    workload: 'find-my-way',
    file: 'index.js',
    lines: [470],
    removes: 'Object.create(null)',
    effect: "find('constructor', '/') throws after reset()",
  },
  ...[685, 710, 730].flatMap((line) =>
    ['brotherPathIndex', 'params.splice'].map((removes, offset) => ({
      workload: 'find-my-way',
      file: 'index.js',
      lines: [line + offset],
      removes,
      effect: 'a wrong wildcard parameter',
    })),
  ),
  {
    workload: 'qs',
    file: 'lib/parse.js',
    lines: createRange(209, 213),
    effect: 'the prototype guard at depth 0',
    strykerFinds: true,
  },
  {
    workload: 'zod',
    file: 'src/v4/core/schemas.ts',
    lines: [3436, 3504, 3921],
    effect: 'the new async branches',
    strykerFinds: true,
  },
  {
    workload: 'find-my-way',
    file: 'index.js',
    lines: [694, 720],
    effect: 'the maxParamLength boundary',
    strykerFinds: true,
  },
];

export function revealsGap({ file, lines, removes }: CoverageGap, mutant: MutantResult): boolean {
  const { location, status, find, replace } = mutant;
  if (status !== 'survived' || mutant.file !== file || !location) return false;
  if (!lines.some((line) => location.start.line <= line && line <= location.end.line)) return false;
  if (removes === undefined) return true;
  const removed = find.split('\n').filter((line) => !replace.includes(line.trim().replace(/,$/, '')));
  return removed.length === 1 && find.includes(removes) && !replace.includes(removes);
}
