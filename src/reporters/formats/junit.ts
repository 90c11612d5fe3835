import { listGroups } from '../../core/group-by.js';
import type { MutantResult, Results, Status } from '../../core/results.js';
import {
  formatClaim,
  formatFinding,
  formatHeadline,
  formatLocation,
  formatStatus,
  getLine,
  isFinding,
} from '../findings.js';
import { escapeXml } from '../markup.js';
import type { Reporter } from '../reporter.js';
import { sanitizeLine } from '../sanitize.js';
import { getOutcome, listRunFailures } from '../summary.js';

type Attributes = Record<string, string | number | undefined>;
type ResultTag = 'failure' | 'error' | 'skipped';

interface TestCase {
  attributes: Attributes;
  result?: { tag: ResultTag; type?: string; message: string; text?: string };
}

const resultTags: Record<Status, ResultTag | undefined> = {
  caught: undefined,
  timeout: undefined,
  survived: 'failure',
  flaky: 'error',
  stale: 'error',
  error: 'error',
  invalid: 'skipped',
  skipped: 'skipped',
  'not-run': 'skipped',
};

function renderElement(tag: string, attributes: Attributes, content = ''): string {
  const attributeText = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escapeXml(sanitizeLine(String(value)))}"`)
    .join('');
  return content ? `<${tag}${attributeText}>${content}</${tag}>` : `<${tag}${attributeText}/>`;
}

function createTestCase(mutant: MutantResult, results: Results): TestCase {
  const name = `${formatLocation(mutant)} ${formatClaim(mutant)} [${mutant.id}]`;
  const attributes = { name, classname: mutant.file, file: mutant.file, line: getLine(mutant) };
  const tag = resultTags[mutant.status];
  if (!tag) return { attributes };
  const type = tag === 'skipped' ? undefined : mutant.status;
  if (isFinding(mutant)) {
    return { attributes, result: { tag, type, message: formatHeadline(mutant), text: formatFinding(mutant, results) } };
  }
  const message = [formatStatus(mutant), mutant.note, mutant.detail].filter(Boolean).join(': ');
  return { attributes, result: { tag, type, message } };
}

function countResults(cases: TestCase[]): Attributes {
  const countTag = (tag: ResultTag): number => cases.filter(({ result }) => result?.tag === tag).length;
  return {
    tests: cases.length,
    failures: countTag('failure'),
    errors: countTag('error'),
    skipped: countTag('skipped'),
  };
}

function renderTestCase({ attributes, result }: TestCase): string {
  const content =
    result && renderElement(result.tag, { message: result.message, type: result.type }, escapeXml(result.text ?? ''));
  return `    ${renderElement('testcase', attributes, content)}\n`;
}

/**
 * Renders a test suite for each file. Failures of the run become error cases, so that CI does not show it as passed.
 */
export function renderJunit(results: Results): string {
  const cases = [
    ...listRunFailures(results).map(
      (message): TestCase => ({
        attributes: { name: message, classname: 'mutant run' },
        result: { tag: 'error', type: 'run', message },
      }),
    ),
    ...results.mutants.map((mutant) => createTestCase(mutant, results)),
  ];
  // Jenkins fails a report without a test case, and by default also one in which all are skipped.
  if (cases.every(({ result }) => result?.tag === 'skipped'))
    cases.push({ attributes: { name: getOutcome(results).sentence, classname: 'mutant run' } });
  const suites = listGroups(cases, ({ attributes }) => attributes.classname).map((group) => {
    const attributes = { name: group[0].attributes.classname, ...countResults(group) };
    return `  ${renderElement('testsuite', attributes, `\n${group.map(renderTestCase).join('')}  `)}\n`;
  });
  const attributes = { name: 'mutant', ...countResults(cases), time: results.seconds.total.toFixed(3) };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${renderElement('testsuites', attributes, `\n${suites.join('')}`)}\n`;
}

export const reporter: Reporter = { render: renderJunit, signature: /name="mutant"/ };
