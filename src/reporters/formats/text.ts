import { stripVTControlCharacters, styleText } from 'node:util';
import stringWidth from 'string-width';
import type { MutantResult, Results, Status, SuiteResult } from '../../core/results.js';
import { formatBaselineFailure, listFailedSuites } from '../baseline.js';
import { type DiffRow, getDiffRows } from '../diff-rows.js';
import { formatExample, formatSearch, sanitizeExample } from '../examples.js';
import {
  formatClaim,
  formatGroupTitle,
  formatLocation,
  formatReason,
  formatStatus,
  formatTestNames,
  getOperatorName,
  groupFindings,
  type SurvivorGroup,
} from '../findings.js';
import { joinBlocks, truncateText } from '../format.js';
import { getRunMetadata } from '../metadata.js';
import { sanitizeLine, sanitizeText } from '../sanitize.js';
import { formatStatusLines, formatTreeCheck, getOutcome } from '../summary.js';
import { collectWarnings } from '../warnings.js';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';
type ApplyStyle = (style: Style, text: string) => string;

const statusStyles: Record<Status, Style> = {
  caught: 'green',
  timeout: 'green',
  survived: 'red',
  flaky: 'yellow',
  stale: 'yellow',
  error: 'yellow',
  'not-run': 'yellow',
  invalid: 'dim',
  skipped: 'dim',
};
const maxTableClaimLength = 140;
const outcomeStyles = { pass: 'green', fail: 'red', inconclusive: 'yellow', empty: 'bold' } as const;

function indentLines(lines: string[], indent = '  '): string[] {
  return lines.map((line) => (line ? indent + line : line));
}

function renderTable(mutants: MutantResult[], applyStyle: ApplyStyle): string[] {
  if (mutants.length === 0) return [];
  const rows = mutants.map((mutant) => {
    return { mutant, cells: [formatStatus(mutant), mutant.id, formatLocation(mutant)].map(sanitizeLine) };
  });
  const titles = ['Verdict', 'Id', 'Location'];
  const widths = titles.map((title, column) =>
    rows.reduce((maxWidth, { cells }) => Math.max(maxWidth, stringWidth(cells[column] ?? '')), title.length),
  );
  const padCells = (cells: string[]): string[] =>
    cells.map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell)));
  const lines = rows.flatMap(({ mutant, cells }) => {
    const [verdict = '', id = '', location = ''] = padCells(cells);
    const row = [
      applyStyle(statusStyles[mutant.status], verdict),
      applyStyle('dim', id),
      location,
      truncateText(sanitizeLine(formatClaim(mutant)), maxTableClaimLength) +
        (mutant.reused ? applyStyle('dim', ' (reused)') : ''),
    ];
    if (mutant.status !== 'caught' || !mutant.caughtBy?.length) return [row.join('  ')];
    const caughtBy = `${' '.repeat(verdict.length)}  by ${sanitizeLine(formatTestNames(mutant.caughtBy, 1))}`;
    return [row.join('  '), applyStyle('dim', caughtBy)];
  });
  return [applyStyle('bold', [...padCells(titles), 'Claim'].join('  ')), ...lines];
}

function renderDiff(rows: DiffRow[], applyStyle: ApplyStyle): string[] {
  const code = rows.filter((row) => /^[ +-]$/.test(row.sign) && row.code.trim());
  const margin = Math.min(...code.map((row) => row.code.search(/\S/)));
  return rows.flatMap(({ sign, code, line }, index) => {
    if (sign === '---') return [];
    if (sign === '+++') return [applyStyle('bold', code.trimStart().replace('b/', ''))];
    if (sign === '@') return index === 0 || rows[index - 1]?.sign === '+++' ? [] : [applyStyle('dim', '      ⋮')];
    if (sign === '…') return [applyStyle('dim', `      ⋮${code}`)];
    const text = `${sign} ${code.slice(margin)}`.trimEnd();
    const styled = sign === ' ' ? text : applyStyle(sign === '+' ? 'green' : 'red', text);
    return [`${applyStyle('dim', `${String(line ?? '').padStart(5)} │`)} ${styled}`.trimEnd()];
  });
}

function renderTitle(mutant: MutantResult, applyStyle: ApplyStyle): string {
  const name = sanitizeLine(`${getOperatorName(mutant)} ${mutant.id}`);
  const flakyLabel = mutant.status === 'flaky' ? `  ${applyStyle('yellow', 'flaky')}` : '';
  return `${applyStyle('bold', sanitizeLine(formatLocation(mutant)))}  ${applyStyle('dim', name)}${flakyLabel}`;
}

function renderReachingTests({ reachedBy = [] }: MutantResult): string[] {
  const names = [...reachedBy.slice(0, 3).map(sanitizeLine), ...(reachedBy.length > 3 ? ['and others'] : [])];
  return names.map((name, index) => (index === 0 ? 'Reached by: ' : ' '.repeat(12)) + name);
}

function renderExample(mutant: MutantResult, applyStyle: ApplyStyle): string[] {
  const [example, search] = [formatExample(mutant), formatSearch(mutant)];
  if (example) return [`Example: ${applyStyle('bold', sanitizeExample(example))}`];
  return search ? [applyStyle('dim', sanitizeLine(search))] : [];
}

function renderFinding(mutant: MutantResult, results: Results, applyStyle: ApplyStyle, showsContext = true): string[] {
  const rows = getDiffRows(mutant).filter(({ sign }) => showsContext || sign !== ' ');
  return indentLines(
    [
      ...(mutant.claim ? [`Claim: ${sanitizeLine(mutant.claim)}`] : []),
      ...renderDiff(rows, applyStyle),
      `Why: ${formatReason(mutant, results)}`,
      ...renderExample(mutant, applyStyle),
      ...renderReachingTests(mutant),
      ...(mutant.suites ? [`Suites: ${sanitizeLine(mutant.suites.join('; '))}`] : []),
      ...(mutant.reproduce ? [applyStyle('dim', 'Reproduce:'), sanitizeText(mutant.reproduce)] : []),
    ],
    '   ',
  );
}

/** Only the first survivor of a group shows context lines. */
function renderGroup(group: SurvivorGroup, number: number, results: Results, applyStyle: ApplyStyle): string[] {
  if (group.length === 1)
    return [`${number}. ${renderTitle(group[0], applyStyle)}`, ...renderFinding(group[0], results, applyStyle)];
  return [
    `${number}. ${applyStyle('bold', sanitizeLine(formatGroupTitle(group)))}`,
    ...group.flatMap((mutant, index) => [
      '',
      `   ${renderTitle(mutant, applyStyle)}`,
      ...renderFinding(mutant, results, applyStyle, index === 0),
    ]),
  ];
}

export interface TextOptions {
  color: boolean;
  /** The end of each failed baseline's log, by the log's path. Results do not hold test output. */
  logTails?: ReadonlyMap<string, string>;
}

function createStyler(color: boolean): ApplyStyle {
  return (style, text) => (color ? styleText(style, text, { validateStream: false }) : text);
}

function renderFailedBaseline(suite: SuiteResult, { color, logTails }: TextOptions): string[] {
  const { output, detail, log } = suite.baseline;
  const text = sanitizeText(stripVTControlCharacters(output ?? logTails?.get(log ?? '') ?? '')).trimEnd();
  return [
    createStyler(color)('red', sanitizeLine(formatBaselineFailure(suite))),
    ...indentLines([
      ...(text ? text.split('\n').map((line) => `│ ${line}`.trimEnd()) : []),
      ...(detail ? [sanitizeLine(detail)] : []),
      ...(log ? [`Whole output: ${sanitizeLine(log)}`] : []),
    ]),
  ];
}

/** Renders only the failed baselines of the text report. */
export function renderFailedBaselines(results: Results, options: TextOptions): string {
  return joinBlocks(listFailedSuites(results).map((suite) => renderFailedBaseline(suite, options)));
}

function renderSummary(results: Results, applyStyle: ApplyStyle): string[] {
  const { kind, sentence } = getOutcome(results);
  const treeCheck = sanitizeLine(formatTreeCheck(results));
  return [
    applyStyle('bold', applyStyle(outcomeStyles[kind], sentence)),
    ...formatStatusLines(results),
    results.tree.identical ? treeCheck : applyStyle('red', treeCheck),
  ];
}

const redundancyHint = 'If no input can tell a survivor from the original, its code may be redundant.';

/** The findings and the outcome come last, so that they stay visible in a terminal. */
export function renderText(results: Results, options: TextOptions): string {
  const applyStyle = createStyler(options.color);
  const groups = groupFindings(results);
  const failedSuites = listFailedSuites(results);
  const hasNoVerdicts =
    failedSuites.length > 0 && results.mutants.every(({ status }) => /^(not-run|skipped)$/.test(status));
  const blocks = [
    getRunMetadata(results).map(([label, value]) => `${applyStyle('dim', label.padEnd(7))} ${sanitizeLine(value)}`),
    hasNoVerdicts ? [] : renderTable(results.mutants, applyStyle),
    ...collectWarnings(results).map(({ title, items }) => [
      applyStyle('bold', `${title}:`),
      ...indentLines(items.map(sanitizeLine)),
    ]),
    groups.length > 0 ? [applyStyle('bold', applyStyle('red', `── Survivors ${'─'.repeat(47)}`))] : [],
    ...groups.map((group, index) => renderGroup(group, index + 1, results, applyStyle)),
    groups.length > 0 ? [applyStyle('dim', redundancyHint)] : [],
    ...failedSuites.map((suite) => renderFailedBaseline(suite, options)),
    renderSummary(results, applyStyle),
  ];
  return joinBlocks(blocks);
}
