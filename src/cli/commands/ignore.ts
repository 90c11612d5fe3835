import path from 'node:path';
import { proposePlan } from '../../api/propose.js';
import { findRecentFinding } from '../../api/recent-findings.js';
import type { Project } from '../../core/config.js';
import { UserError } from '../../core/errors.js';
import { ExitCode } from '../../core/exit-code.js';
import { getKnownGapsPath, recordGap } from '../../plan/known-gaps.js';
import { locateMutant } from '../../plan/locate.js';
import { createSourceReader } from '../../plan/sources.js';
import { formatClaim } from '../../reporters/findings.js';
import { formatJson } from '../../reporters/format.js';
import { escapeJsonForLog, escapeLineForLog } from '../../reporters/formats/github.js';

export async function runIgnoreCommand(project: Project, id: string, reason: string): Promise<number> {
  if (reason.trim() === '')
    throw new UserError('--reason is empty. Say why no test should catch this mutant.', 'usage');
  const mutant =
    findRecentFinding(project.root, id) ??
    (await proposePlan(project, [])).plan.mutants.find((other) => other.id === id);
  if (!mutant) {
    throw new UserError(
      `Neither a recent survivor nor a proposed mutant has the id ${id}. \`mutant plan\` lists the ids.`,
      'unknown-id',
    );
  }
  const located = locateMutant(mutant, createSourceReader(project.root));
  if ('stale' in located) throw new UserError(`The mutant ${id} is stale. ${located.stale}`, 'unknown-id');
  const gap = { ...mutant, decision: 'known-gap', note: reason } as const;
  await recordGap(project, gap);
  const file = path.relative(project.cwd, getKnownGapsPath(project));
  const text = `Recorded ${id} (${mutant.file}: ${formatClaim(mutant)}) as a known gap. Commit ${file}.`;
  process.stdout.write(
    project.config.json ? escapeJsonForLog(formatJson({ file, knownGap: gap })) : `${escapeLineForLog(text)}\n`,
  );
  return ExitCode.ok;
}
