import path from 'node:path';
import { styleText } from 'node:util';
import { proposePlan } from '../../api/propose.js';
import type { Project } from '../../core/config.js';
import { ExitCode } from '../../core/exit-code.js';
import { listGroups } from '../../core/group-by.js';
import type { Mutant, Plan } from '../../core/plan.js';
import { formatPlan, readExistingPlan, writePlan } from '../../plan/file.js';
import { locateMutant } from '../../plan/locate.js';
import { mergePlans } from '../../plan/merge.js';
import { createSourceReader, type SourceReader } from '../../plan/sources.js';
import { describeDiffNotes } from '../../reporters/diff-notes.js';
import { formatClaim, formatEdits, getOperatorName } from '../../reporters/findings.js';
import { formatJson, joinBlocks, pluralize } from '../../reporters/format.js';
import { escapeIndentedLine, escapeJsonForLog, escapeLineForLog } from '../../reporters/formats/github.js';
import { formatDroppedMutants } from './plan-explain.js';

export async function runPlanCommand(
  project: Project,
  files: string[],
  out: string | undefined,
  shouldExplain = false,
): Promise<number> {
  const file = out === undefined || out === '-' ? undefined : path.resolve(project.cwd, out);
  const previousPlan = file === undefined ? undefined : await readExistingPlan(file);
  const { plan: proposedPlan, base, notes, dropped } = await proposePlan(project, files, shouldExplain);
  const readSource = createSourceReader(project.root);
  const plan = previousPlan ? mergePlans(previousPlan, proposedPlan, readSource) : proposedPlan;
  if (file !== undefined) await writePlan(file, plan);

  const proposed = new Set(proposedPlan.mutants);
  const staleReasons = new Map(
    plan.mutants.map((mutant) => [
      mutant,
      proposed.has(mutant) && mutant.decision === 'accept' ? undefined : getStaleReason(mutant, readSource),
    ]),
  );
  const isJson = project.config.json || out === '-';
  const listedMutants =
    isJson || file !== undefined ? plan.mutants.filter((mutant) => staleReasons.get(mutant)) : plan.mutants;
  const blocks = [
    [`Base: ${escapeLineForLog(base.ref)} (${base.commit.slice(0, 7)})`],
    ...listGroups(listedMutants, (mutant) => mutant.file).map((group) => [
      applyStyle('bold', group[0].file),
      ...group.flatMap((mutant) => formatEntry(mutant, staleReasons.get(mutant))),
    ]),
    ...(dropped && !project.config.json ? formatDroppedMutants(dropped) : []),
    describeDiffNotes(notes).map(escapeIndentedLine),
    formatSummary(plan, previousPlan, file === undefined ? undefined : out),
  ];
  (isJson ? process.stderr : process.stdout).write(joinBlocks(blocks));
  if (project.config.json) {
    const stale = Object.fromEntries([...staleReasons].flatMap(([{ id }, reason]) => (reason ? [[id, reason]] : [])));
    const fullPlan = {
      ...JSON.parse(formatPlan(plan)),
      base,
      diffNotes: notes,
      ...(Object.keys(stale).length > 0 && { stale }),
    };
    // A plan file has no field for dropped mutants, so the output holds the plan beside them.
    process.stdout.write(escapeJsonForLog(formatJson(dropped ? { plan: fullPlan, dropped } : fullPlan)));
  } else if (isJson) process.stdout.write(escapeJsonForLog(formatPlan(plan)));
  return ExitCode.ok;
}

function getStaleReason(mutant: Mutant, readSource: SourceReader): string | undefined {
  const located = locateMutant(mutant, readSource);
  return 'stale' in located ? located.stale : undefined;
}

function applyStyle(style: 'bold' | 'dim', text: string): string {
  return styleText(style, escapeLineForLog(text), { stream: process.stdout });
}

function formatEntry(mutant: Mutant, staleReason: string | undefined): string[] {
  const annotations = [
    mutant.decision !== 'accept' && [mutant.decision.replace('-', ' '), mutant.note].filter(Boolean).join(': '),
    staleReason && `stale: ${staleReason}`,
  ].filter((annotation) => typeof annotation === 'string');
  const details = [...formatEdits(mutant).slice(mutant.claim ? 0 : 1), ...annotations].map(escapeLineForLog);
  return [
    `${String(mutant.line ?? '').padStart(6)}  ${escapeLineForLog(formatClaim(mutant))}`,
    ...[...details, applyStyle('dim', `${getOperatorName(mutant)} ${mutant.id}`)].map((line) => `          ${line}`),
  ];
}

function formatSummary({ mutants }: Plan, previousPlan: Plan | undefined, out: string | undefined): string[] {
  const size = `${pluralize(mutants.length, 'mutant')} in ${pluralize(new Set(mutants.map(({ file }) => file)).size, 'file')}`;
  if (out === undefined)
    return mutants.length > 0 ? [`${size}. Run them with \`mutant\`, or save them with --out FILE.`] : [];
  const previousIds = new Set(previousPlan?.mutants.map(({ id }) => id));
  const keptCount = mutants.filter(({ id }) => previousIds.has(id)).length;
  const changes = previousPlan
    ? ` (${keptCount} kept, ${mutants.length - keptCount} new, ${previousIds.size - keptCount} dropped)`
    : '';
  return [`Wrote ${size} to ${out}${changes}.`, `Next: mutant review ${out}, or mutant run ${out}`];
}
