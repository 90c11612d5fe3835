import type { MutantResult } from '../core/results.js';
import { listChangedFiles } from './changes.js';
import { detectCiTarget } from './ci-target.js';
import { createGit } from './client.js';
import { type ChangedRange, readChangedRanges } from './hunks.js';

/** Maps a 1-based `line` to the text that `ranges` replaced. A line that only the new text has maps to the one above. */
export function getFormerLine(line: number, ranges: ChangedRange[]): number {
  let shift = 0;
  for (const { start, end, lines } of ranges) {
    if (line <= start) break;
    if (line <= end) return Math.max(1, start + shift + Math.min(line - start, lines.length));
    shift += lines.length - (end - start);
  }
  return line + shift;
}

/** CI tests a pull request merged into its target, but shows annotations on the lines of the pull request's head. */
export async function addHeadLocations(root: string, mutants: MutantResult[]): Promise<void> {
  const commit = process.env.GITHUB_SHA;
  if (mutants.length === 0 || !commit || !detectCiTarget(process.env, commit).isMergeCommit) return;
  const revisions = await createGit(root)('rev-parse', 'HEAD', 'HEAD^2').catch(() => '');
  const [mergeCommit, headCommit] = revisions.split('\n');
  if (mergeCommit !== commit || !headCommit) return;
  const files = (await listChangedFiles(root, headCommit)).filter(({ path }) =>
    mutants.some(({ file }) => file === path),
  );
  const rangesByFile = await readChangedRanges(root, headCommit, files);
  for (const mutant of mutants) {
    const file = files.find(({ path }) => path === mutant.file)?.old?.path;
    if (!file || !mutant.location) continue;
    const ranges = rangesByFile.get(mutant.file) ?? [];
    const { start, end } = mutant.location;
    mutant.headLocation = {
      file,
      startLine: getFormerLine(start.line, ranges),
      endLine: getFormerLine(end.line, ranges),
    };
  }
}
