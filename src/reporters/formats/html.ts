import { createHash } from 'node:crypto';
import type { MutantResult, Results } from '../../core/results.js';
import { type DiffRow, getDiffRows } from '../diff-rows.js';
import {
  formatClaim,
  formatGroupTitle,
  formatLocation,
  formatSurvivalReason,
  groupFindings,
  type SurvivorGroup,
} from '../findings.js';
import { escapeXml } from '../markup.js';
import { getRunMetadata } from '../metadata.js';
import type { Reporter } from '../reporter.js';
import { formatStatusLines, formatTreeCheck, getOutcome } from '../summary.js';
import { collectWarningsWithBaseline } from '../warnings.js';
import { createStrykerReport } from './stryker.js';

/** The viewer's breakpoints in rem, which the header uses to align with it. */
const viewerWidths = [40, 48, 64, 80, 96];

const style = `
body { margin: 0; font: 15px/1.5 system-ui, sans-serif; background: #fff; color: #18181b; }
body.dark { background: #18181b; color: #e4e4e7; color-scheme: dark; }
header { margin: 0 auto; padding: 1.5rem 0; overflow-wrap: anywhere; }
${viewerWidths.map((width) => `@media (min-width: ${width}rem) { header { max-width: ${width}rem; } }`).join('\n')}
h1 { margin: 0; padding-left: .75rem; border-left: .4rem solid #eab308; font-size: 1.4rem; }
h1.empty { border-color: #888; }
h1.pass { border-color: #16a34a; }
h1.fail { border-color: #dc2626; }
h2 { margin: 1.25rem 0 .25rem; font-size: 1.05rem; }
p, ul { margin: .4rem 0; }
details { margin: .4rem 0; padding: .4rem .75rem; border: 1px solid #8885; border-radius: .4rem; }
summary { cursor: pointer; }
pre { margin: .5rem 0; padding: .5rem; overflow-x: auto; background: #8882; border-radius: .3rem; }
pre.command { user-select: all; }
ins, del { text-decoration: none; background: #16a34a33; }
del { background: #dc262633; }
.facts { padding: 0; list-style: none; opacity: .75; }`;

const startScript = `
const app = document.querySelector('mutation-test-report-app');
app.report = JSON.parse(document.getElementById('report').textContent);
const followTheme = () => document.body.classList.toggle('dark', app.theme === 'dark');
app.addEventListener('theme-changed', followTheme);
followTheme();`;

function renderDiffRow({ sign, code }: DiffRow): string {
  const text = escapeXml(sign + code);
  return sign === '+' ? `<ins>${text}</ins>` : sign === '-' ? `<del>${text}</del>` : text;
}

function renderFinding(mutant: MutantResult, results: Results): string {
  const flakyLabel = mutant.status === 'flaky' ? ' (flaky)' : '';
  return [
    `<details><summary><code>${escapeXml(formatLocation(mutant))}</code> ${escapeXml(formatClaim(mutant))}${flakyLabel}</summary>`,
    `<pre>${getDiffRows(mutant).map(renderDiffRow).join('\n')}</pre>`,
    `<p>${escapeXml(formatSurvivalReason(mutant, results))}</p>`,
    mutant.reproduce ? `<pre class="command">${escapeXml(mutant.reproduce)}</pre>` : '',
    '</details>',
  ].join('');
}

function renderGroup(group: SurvivorGroup, results: Results): string {
  const members = group.map((mutant) => renderFinding(mutant, results)).join('\n');
  return group.length > 1
    ? `<details><summary>${escapeXml(formatGroupTitle(group))}</summary>${members}</details>`
    : members;
}

function renderListItems(lines: string[]): string {
  return lines.map((line) => `<li>${escapeXml(line)}</li>`).join('');
}

function renderHeader(results: Results): string {
  const { kind, sentence } = getOutcome(results);
  const groups = groupFindings(results);
  return [
    `<h1 class="${kind}">${escapeXml(sentence)}</h1>`,
    `<p>${escapeXml([...formatStatusLines(results), formatTreeCheck(results)].join(' '))}</p>`,
    `<ul class="facts">${renderListItems(getRunMetadata(results).map((entry) => entry.join(': ')))}</ul>`,
    groups.length > 0 ? '<h2>Survivors</h2>' : '',
    ...groups.map((group) => renderGroup(group, results)),
    ...collectWarningsWithBaseline(results).map(
      (section) => `<h2>${section.title}</h2><ul>${renderListItems(section.items)}</ul>`,
    ),
  ].join('\n');
}

/** Returns a self-contained page. `viewerScript` is the bundle of mutation-testing-elements. */
export function renderHtml(results: Results, viewerScript: string): string {
  const hashes = [viewerScript, startScript].map(
    (script) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`,
  );
  const data = JSON.stringify(createStrykerReport(results)).replaceAll('<', '\\u003c');
  // Without verdicts, the viewer would show a meaningless score.
  const hasVerdicts = results.mutants.some(({ location, status }) => location && status !== 'not-run');
  const app = `<mutation-test-report-app title-postfix="mutant"></mutation-test-report-app>
<script type="application/json" id="report">${data}</script>
<script>${viewerScript}</script>
<script>${startScript}</script>`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="mutant">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hashes.join(' ')}; style-src 'unsafe-inline'; img-src data:">
<title>Mutation testing</title>
<style>${style}</style>
</head>
<body>
<header>
${renderHeader(results)}
</header>
${hasVerdicts ? app : ''}
</body>
</html>
`;
}

export const reporter: Reporter = {
  render: (results, readPackageFile) =>
    renderHtml(results, readPackageFile('mutation-testing-elements/mutation-test-elements.js')),
  signature: /content="mutant"/,
};
