import { randomUUID } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import type { Project } from '../core/config.js';
import type { Results } from '../core/results.js';
import { formatJson } from '../reporters/format.js';
import { createBriefResults, renderBrief } from '../reporters/formats/brief.js';
import { disableWorkflowCommands, escapeJsonForLog, renderAnnotations } from '../reporters/formats/github.js';
import { renderMarkdown } from '../reporters/formats/markdown.js';
import { renderFailedBaselines, renderText } from '../reporters/formats/text.js';
import { redactPaths } from '../reporters/redact-paths.js';
import { writeReports } from './report-files.js';

/** GitHub discards a step's whole summary if it exceeds 1 MiB. */
const maxSummaryBytes = 900_000;

function printResults(
  results: Results,
  project: Project,
  isGitHubActions: boolean,
  logTails?: ReadonlyMap<string, string>,
): void {
  const stream = project.config.json ? process.stderr : process.stdout;
  const options = { color: stream.isTTY && stream.hasColors(), logTails };
  const printText = (text: string): void => {
    stream.write(isGitHubActions ? disableWorkflowCommands(text, randomUUID()) : text);
  };
  const { json, brief } = project.config;
  if ((json || brief) && logTails?.size) printText(renderFailedBaselines(results, options));
  if (json) {
    const text = formatJson(brief ? createBriefResults(results) : results);
    process.stdout.write(isGitHubActions ? escapeJsonForLog(text) : text);
  } else printText(brief ? renderBrief(results) : renderText(results, options));
}

async function publishToGitHub(results: Results, project: Project): Promise<void> {
  // The runner reads workflow commands from stdout and stderr.
  (project.config.json ? process.stderr : process.stdout).write(renderAnnotations(results));
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (summary) await appendFile(summary, `\n${renderMarkdown(results, maxSummaryBytes)}`);
}

/** `logTails` is test output, which may hold secrets. It is printed, and never written to a report file. */
export async function publishResults(
  results: Results,
  project: Project,
  logTails?: ReadonlyMap<string, string>,
): Promise<void> {
  const isGitHubActions = process.env.GITHUB_ACTIONS === 'true';
  printResults(results, project, isGitHubActions, logTails);
  const redacted = redactPaths(results, [
    [project.root, '.'],
    [process.env.MUTANT_HOME ?? '', '$MUTANT_HOME'],
    [homedir(), '~'],
  ]);
  await writeReports(project, results, redacted);
  // Only the merged results are published, or each survivor would be annotated twice.
  if (isGitHubActions && (results.shard?.count ?? 1) === 1) await publishToGitHub(redacted, project);
}
