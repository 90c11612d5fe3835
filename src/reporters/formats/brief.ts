import { exitCodeOf } from '../../core/exit-code.js';
import type { MutantResult, Results } from '../../core/results.js';
import { formatClaim, formatEdits, formatLocation, formatSurvivalReason, getLine, groupFindings } from '../findings.js';
import { joinBlocks } from '../format.js';
import { sanitizeLine, sanitizeText } from '../sanitize.js';
import { formatStatusLines, getOutcome, listRunFailures } from '../summary.js';

const briefFields = [
  ...(['id', 'status', 'file', 'claim', 'find', 'replace', 'edits', 'gap'] as const),
  ...(['reason', 'example', 'search', 'reachedBy', 'suites', 'reused', 'reproduce'] as const),
];

/** An error or a stale entry has no verdict, so leaving it out would read as a catch. */
function listProblems(results: Results): string[] {
  const undecided = results.mutants.filter(
    ({ status, detail }) => /^(error|stale|invalid|not-run)$/.test(status) && detail,
  );
  const reasons = Map.groupBy(undecided, ({ status, detail }) => `${status}: ${detail}`);
  return [
    ...listRunFailures(results),
    ...reasons.entries().map(([reason, mutants]) => `${mutants.map(({ id }) => id).join(', ')} ${reason}`),
  ];
}

function renderFinding(mutant: MutantResult, results: Results): string[] {
  return [
    sanitizeLine(`${formatLocation(mutant)} [${mutant.id}] ${mutant.status}: ${formatClaim(mutant)}`),
    ...formatEdits(mutant)
      .slice(mutant.claim ? 0 : 1)
      .map((edit) => `  ${edit}`),
    `  ${formatSurvivalReason(mutant, results)}`,
    ...(mutant.reproduce ? [`  ${sanitizeText(mutant.reproduce)}`] : []),
  ];
}

/** Only the findings and the outcome, for `--brief`. */
export function renderBrief(results: Results): string {
  return joinBlocks([
    ...groupFindings(results).map((group) => group.flatMap((mutant) => renderFinding(mutant, results))),
    [
      ...listProblems(results).map(sanitizeLine),
      [getOutcome(results).sentence, ...formatStatusLines(results)].join(' '),
    ],
  ]);
}

/** For `--brief --json`. Its fields have the names that they have in the results. */
export function createBriefResults(results: Results): object {
  const statusCounts = Map.groupBy(results.mutants, ({ status }) => status)
    .entries()
    .map(([status, { length }]) => [status, length]);
  const mutants = groupFindings(results)
    .flat()
    .map((mutant) => {
      const values = briefFields.map((name) => [name, mutant[name]]);
      return { ...Object.fromEntries(values), line: getLine(mutant) };
    });
  return {
    summary: getOutcome(results).sentence,
    exitCode: exitCodeOf(results),
    counts: Object.fromEntries(statusCounts),
    mutants,
    problems: listProblems(results),
    tree: results.tree,
  };
}
