import { getDetectionRate } from '../../core/exit-code.js';
import type { MutantResult, Results } from '../../core/results.js';
import { formatFinding, getOperatorName, isFinding } from '../findings.js';
import { truncateText } from '../format.js';
import { sanitizeLine, sanitizeText } from '../sanitize.js';
import { listRunFailures } from '../summary.js';

/** The runner cuts an annotation's message after this many UTF-16 units. */
const maxMessageLength = 4096;

function formatCommand(name: string, properties: Record<string, string | number | undefined>, message: string): string {
  const escapeValue = (text: string, special: RegExp): string =>
    sanitizeText(text).replace(special, encodeURIComponent);
  const pairs = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${escapeValue(String(value), /[%\n:,]/g)}`);
  return `::${name} ${pairs.join(',')}::${escapeValue(message, /[%\n]/g)}\n`;
}

/** Shortens the description and never the reproduction command, which would run another mutant if it were cut. */
function formatMessage(mutant: MutantResult, results: Results): string {
  const description = sanitizeText(formatFinding({ ...mutant, reproduce: undefined }, results));
  const command = mutant.reproduce ? `\n\nReproduce: ${sanitizeText(mutant.reproduce)}` : '';
  const suffix = command.length < maxMessageLength - 200 ? command : '\n\nThe reproduction command is in the job log.';
  return truncateText(description, maxMessageLength - suffix.length) + suffix;
}

function formatAnnotation(mutant: MutantResult, results: Results): string {
  const { start, end } = mutant.location ?? {};
  // GitHub accepts columns only for a single line, and its `endColumn` is inclusive.
  const columns = start && start.line === end?.line ? { col: start.column, endColumn: end.column - 1 } : {};
  const isFlaky = mutant.status === 'flaky';
  const title = `${isFlaky ? 'Flaky' : 'Surviving'} mutant (${getOperatorName(mutant)})`;
  const { file = mutant.file, startLine = start?.line, endLine = end?.line } = mutant.headLocation ?? {};
  const properties = { file, line: startLine, endLine, ...columns, title };
  const isTolerated = results.reportOnly || getDetectionRate(results) >= (results.failUnder ?? Infinity);
  return formatCommand(isFlaky || isTolerated ? 'warning' : 'error', properties, formatMessage(mutant, results));
}

/** Returns a workflow command for each finding, and one more if the run has failures. */
export function renderAnnotations(results: Results): string {
  const failures = truncateText(sanitizeText(listRunFailures(results).join('\n')), maxMessageLength);
  const runWarning = failures && formatCommand('warning', { title: 'Incomplete mutation run' }, failures);
  return (
    runWarning +
    results.mutants
      .filter(isFinding)
      .map((mutant) => formatAnnotation(mutant, results))
      .join('')
  );
}

/** The runner ignores workflow commands in `text`. `token` must be unpredictable, so that `text` cannot contain it. */
export function disableWorkflowCommands(text: string, token: string): string {
  return `::stop-commands::${token}\n${text}::${token}::\n`;
}

/** Escapes `##[`, which starts a workflow command anywhere in a line. The JSON value stays the same. */
export function escapeJsonForLog(json: string): string {
  return json.replaceAll('##[', '##\\u005b');
}

/** Returns `text` as one line that the runner cannot parse as a workflow command. */
export function escapeLineForLog(text: string): string {
  return sanitizeLine(text)
    .replaceAll('##[', '## [')
    .replace(/^(\s*)::/, '$1: :');
}

/** Like `escapeLineForLog`, but keeps the indentation. */
export function escapeIndentedLine(line: string): string {
  return ' '.repeat(line.search(/[^ ]|$/)) + escapeLineForLog(line);
}
