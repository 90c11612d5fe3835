import type { MutantResult, Results } from '../../core/results.js';
import type { Section } from '../diff-notes.js';
import { formatDiff } from '../diff-rows.js';
import { formatExample } from '../examples.js';
import {
  formatClaim,
  formatGroupTitle,
  formatLocation,
  formatStatus,
  formatSurvivalReason,
  formatTestNames,
  getOperatorName,
  groupFindings,
  isFinding,
  type SurvivorGroup,
} from '../findings.js';
import { pluralize, truncateText } from '../format.js';
import { escapeMarkdown, escapeMarkdownKeepingCode, formatCodeBlock, formatCodeSpan } from '../markup.js';
import { getRunMetadata } from '../metadata.js';
import type { Reporter } from '../reporter.js';
import { formatStatusLines, formatTreeCheck, getOutcome } from '../summary.js';
import { collectWarningsWithBaseline } from '../warnings.js';

/** GitHub limits a comment to 65,536 characters. The remainder is for the action's marker and link. */
const maxCommentBytes = 64_000;
const icons = { pass: '✅', fail: '❌', inconclusive: '⚠️', empty: 'ℹ️' };

const instructions =
  'Each diff below breaks the code, and the tests still pass. For each, write a test that passes on the real code ' +
  'and fails with the diff applied. Leave the source as it is: the command applies the diff for you, and exits 1 ' +
  'while the mutant survives and 0 once a test catches it.';

function renderText(text: string): string {
  return escapeMarkdown(truncateText(text, 500));
}

function renderClaim(mutant: MutantResult): string {
  return mutant.claim ? escapeMarkdownKeepingCode(truncateText(mutant.claim, 500)) : renderText(formatClaim(mutant));
}

function measureBlock(text: string): number {
  return Buffer.byteLength(text) + 2;
}

/** Renders the leading `lines` that fit in `maxBytes`, then a count of the omitted ones. */
function renderListWithin(lines: string[], maxBytes: number): string {
  let remainingBytes = maxBytes - 100;
  const kept = lines.filter((line) => {
    remainingBytes -= measureBlock(line);
    return remainingBytes >= 0;
  });
  const omittedCount = lines.length - kept.length;
  const more = omittedCount > 0 ? [`… and ${omittedCount} more; the text and JSON reports have them all`] : [];
  return [...kept, ...more].map((line) => `- ${line}`).join('\n');
}

function renderFinding(mutant: MutantResult, results: Results): string[] {
  const example = formatExample(mutant);
  return [
    `**Claim:** ${renderClaim(mutant)}`,
    formatCodeBlock('diff', formatDiff(mutant)),
    `**Why:** ${renderText(formatSurvivalReason(mutant, results, false))}`,
    ...(example ? ['**Example:**', formatCodeBlock('text', example)] : []),
    ...(mutant.reproduce ? ['**Reproduce:**', formatCodeBlock('sh', mutant.reproduce)] : []),
  ];
}

function renderTitle(mutant: MutantResult): string {
  const flakyLabel = mutant.status === 'flaky' ? ' (flaky)' : '';
  return `${formatCodeSpan(formatLocation(mutant))} ${renderText(getOperatorName(mutant))} ${formatCodeSpan(mutant.id)}${flakyLabel}${mutant.reused ? ' (reused)' : ''}`;
}

/** Returns one block for each survivor, so that a large group can be truncated. */
function renderGroup(group: SurvivorGroup, number: number, results: Results): { mutant: MutantResult; text: string }[] {
  return group.map((mutant, index) => {
    const groupHeading =
      index === 0 ? [`### ${number}. ${escapeMarkdownKeepingCode(truncateText(formatGroupTitle(group), 500))}`] : [];
    const headings =
      group.length === 1 ? [`### ${number}. ${renderTitle(mutant)}`] : [...groupHeading, `#### ${renderTitle(mutant)}`];
    return { mutant, text: [...headings, ...renderFinding(mutant, results)].join('\n\n') };
  });
}

function renderRow(mutant: MutantResult): string {
  const caughtBy = mutant.caughtBy?.length ? ` (by ${renderText(formatTestNames(mutant.caughtBy, 1))})` : '';
  return `**${formatStatus(mutant)}** ${formatCodeSpan(formatLocation(mutant))} ${renderClaim(mutant)}${caughtBy}${mutant.reused ? ' (reused)' : ''}`;
}

function renderFindings(results: Results, maxBytes: number): string[] {
  const blocks = groupFindings(results).flatMap((group, index) => renderGroup(group, index + 1, results));
  if (blocks.length === 0) return [];
  const everythingFits =
    blocks.reduce((sum, { text }) => sum + measureBlock(text), measureBlock(instructions)) <= maxBytes;
  const reservedBytes = everythingFits ? 0 : maxBytes / 5;
  let remainingBytes = maxBytes - reservedBytes - measureBlock(instructions);
  const kept: string[] = [];
  const shortened: string[] = [];
  for (const { mutant, text } of blocks) {
    if (measureBlock(text) > remainingBytes) shortened.push(renderRow(mutant));
    else {
      kept.push(text);
      remainingBytes -= measureBlock(text);
    }
  }
  if (shortened.length === 0) return [instructions, ...kept];
  const heading = `### ${pluralize(shortened.length, 'more survivor')}, shortened to fit`;
  return [instructions, ...kept, heading, renderListWithin(shortened, reservedBytes - measureBlock(heading))];
}

function renderSections(sections: Section[], maxBytes: number): string[] {
  return sections.map(
    ({ title, items }) =>
      `**${title}**\n\n${renderListWithin(items.map(renderText), maxBytes / sections.length - measureBlock(title) - 8)}`,
  );
}

function renderOtherVerdicts({ mutants }: Results, maxBytes: number): string[] {
  const others = mutants.filter((mutant) => !isFinding(mutant));
  if (others.length === 0 || maxBytes < 500) return [];
  const summary = `<summary>${pluralize(others.length, 'mutant')} besides the survivors</summary>`;
  return [`<details>${summary}\n\n${renderListWithin(others.map(renderRow), maxBytes - 120)}\n\n</details>`];
}

/** Survivors come first. Entries that do not fit in `maxBytes` are replaced by their count. */
export function renderMarkdown(results: Results, maxBytes = maxCommentBytes): string {
  const { kind, sentence } = getOutcome(results);
  const header = [
    `## ${icons[kind]} Mutation testing`,
    escapeMarkdown([sentence, ...formatStatusLines(results)].join(' ')),
  ];
  const warnings = renderSections(collectWarningsWithBaseline(results), maxBytes / 5);
  const metadata = getRunMetadata(results).map(([label, value]) => `${label}: ${renderText(value)}`);
  const footer = ['---', renderListWithin(metadata, maxBytes / 20), renderText(formatTreeCheck(results))];
  const getRemainingBytes = (parts: string[]): number =>
    parts.reduce((remainingBytes, part) => remainingBytes - measureBlock(part), maxBytes);
  const main = [
    ...header,
    ...renderFindings(results, getRemainingBytes([...header, ...warnings, ...footer])),
    ...warnings,
  ];
  return `${[...main, ...renderOtherVerdicts(results, getRemainingBytes([...main, ...footer])), ...footer].join('\n\n')}\n`;
}

export const reporter: Reporter = {
  render: (results) => renderMarkdown(results),
  signature: /^## \S+ Mutation testing\n/,
};
