import { createRequire } from 'node:module';
import Ajv from 'ajv';
import Ajv04 from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { schema as strykerSchema } from 'mutation-testing-report-schema';
import { describe, expect, test } from 'vitest';
import { createJsonSchemas } from '../../src/api/json-schemas.js';
import { createCodeQualityReport } from '../../src/reporters/formats/codequality.js';
import { escapeJsonForLog, escapeLineForLog, renderAnnotations } from '../../src/reporters/formats/github.js';
import { renderJunit } from '../../src/reporters/formats/junit.js';
import { createSarifLog } from '../../src/reporters/formats/sarif.js';
import { createStrykerReport } from '../../src/reporters/formats/stryker.js';
import { loadReporter, reportFormats } from '../../src/reporters/index.js';
import { redactPaths } from '../../src/reporters/redact-paths.js';
import {
  createMutantResult,
  createResults,
  createResultsFilledWith,
  createResultsWithEveryStatus,
  createSuiteResult,
  createSurvivor,
  markupText,
  source,
} from './samples.js';
import { parseWorkflowCommands } from './tools.js';

const sarifSchema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const roundTripJson = (value) => JSON.parse(JSON.stringify(value));
const createFailedRun = () =>
  createResults([], { suites: [createSuiteResult({ baseline: { status: 'red', seconds: 1, output: 'no' } })] });

test.each([
  ['json', Ajv, createJsonSchemas().results, (run) => run],
  ['sarif', Ajv04, sarifSchema, createSarifLog],
  ['stryker', Ajv, strykerSchema, createStrykerReport],
])('%s is valid by its schema', (_format, Validator, schema, render) => {
  const validate = addFormats(new Validator({ strict: false, unicodeRegExp: false })).compile(schema);
  for (const run of [
    createResultsWithEveryStatus(),
    createResultsFilledWith(markupText),
    createResults([]),
    createFailedRun(),
  ]) {
    validate(roundTripJson(render(run)));
    expect(validate.errors).toBeNull();
  }
  expect(validate({})).toBe(false);
});

test.each(reportFormats)('the signature of %s matches its output, and not a README', async (format) => {
  const { render, signature } = await loadReporter(format);
  for (const run of [createResultsWithEveryStatus(), createResults([]), createFailedRun()]) {
    expect(render(run, () => '')).toMatch(signature);
  }
  expect('# mutant\n\nMutation testing for a branch.\n').not.toMatch(signature);
});

describe('sarif', () => {
  test('has one result for each survivor, at its current location', () => {
    const [run] = createSarifLog(createResultsWithEveryStatus()).runs;
    expect(run.results.map(({ ruleIndex, level }) => [run.tool.driver.rules[ruleIndex].id, level])).toEqual([
      ['move-bound', 'warning'],
      ['invert-guard', 'warning'],
      ['move-bound', 'note'],
    ]);
    const { region } = run.results[0].locations[0].physicalLocation;
    expect(region).toEqual({ startLine: 2, startColumn: 7, endLine: 2, endColumn: 18 });
  });

  test('fingerprints are stable when lines move, and differ between mutants on one line', () => {
    const moved = { start: { line: 9, column: 1 }, end: { line: 9, column: 12 } };
    const getFingerprints = (mutants) =>
      createSarifLog(createResults(mutants)).runs[0].results.map((result) => result.partialFingerprints);
    const [one, two] = getFingerprints([createSurvivor(), createSurvivor({ id: 'b2' })]);
    expect(getFingerprints([createSurvivor({ location: moved })])).toEqual([one]);
    expect(two).not.toEqual(one);
  });

  test('braces and brackets are escaped, and the file name is URI-encoded', () => {
    const run = createResultsFilledWith(markupText);
    const [{ message, locations, properties }] = createSarifLog(run).runs[0].results;
    expect(message.text).toContain('{{0}} \\[a\\](1)');
    expect(decodeURIComponent(locations[0].physicalLocation.artifactLocation.uri)).toBe(run.mutants[0].file);
    expect(properties.reproduce).toBe(run.mutants[0].reproduce);
  });

  test('a failed baseline is not a successful scan with no findings', () => {
    expect(createSarifLog(createFailedRun()).runs[0].invocations[0].executionSuccessful).toBe(false);
    expect(createSarifLog(createResults([createSurvivor()])).runs[0].invocations[0].executionSuccessful).toBe(true);
  });
});

test('stryker maps each status and names the tests', () => {
  const { files, testFiles } = createStrykerReport(createResultsWithEveryStatus());
  const { mutants, ...file } = files['src/fee.js'];
  expect(file).toEqual({ language: 'javascript', source });
  expect(Object.fromEntries(mutants.map(({ id, status }) => [id, status]))).toEqual({
    caught: 'Killed',
    survived: 'Survived',
    unreached: 'NoCoverage',
    flaky: 'Survived',
    timeout: 'Timeout',
    invalid: 'CompileError',
    error: 'RuntimeError',
    known: 'Ignored',
    late: 'Pending',
  });
  expect(testFiles[''].tests.find(({ id }) => id === mutants[0].killedBy[0]).name).toBe('fee > is free over 100');
});

describe('junit', () => {
  function parseJunit(run) {
    const xml = renderJunit(run);
    expect(XMLValidator.validate(xml)).toBe(true);
    expect(xml.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\p{Cs}\uffff]|\]\]>/u);
    const isArray = (name) => name === 'testsuite' || name === 'testcase';
    return new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', isArray }).parse(xml).testsuites;
  }

  test('a survivor is a failure, and the counts add up', () => {
    const report = parseJunit(createResultsWithEveryStatus());
    const tags = report.testsuite[1].testcase.map(
      (result) => ['failure', 'error', 'skipped'].find((tag) => result[tag]) ?? 'pass',
    );
    expect(tags.join(' ')).toBe('pass failure failure error pass skipped error error skipped skipped');
    expect(report).toMatchObject({ tests: '11', failures: '2', errors: '4', skipped: '3' });
  });

  test('markup is escaped and parses back unchanged', () => {
    const run = createResultsFilledWith(markupText);
    const [{ failure, file }] = parseJunit(run).testsuite[1].testcase;
    expect(file).toBe(run.mutants[0].file);
    expect(failure['#text']).toContain(run.mutants[0].diff);
    expect(failure['#text']).toContain(run.mutants[0].reproduce);
    expect(parseJunit(createResultsFilledWith('a\x00\x1b\ud800\uffff')).failures).toBe('2');
  });

  test('a failed baseline or a changed tree is an error', () => {
    expect(parseJunit(createFailedRun()).errors).toBe('1');
    expect(
      parseJunit(createResults([createMutantResult()], { tree: { identical: false, files: 1, changed: ['a'] } }))
        .errors,
    ).toBe('1');
    expect(parseJunit(createResults([createMutantResult()]))).toMatchObject({ tests: '1', failures: '0', errors: '0' });
  });
});

describe('workflow commands', () => {
  test('one annotation for each survivor, whatever its text', () => {
    const run = { ...createResultsFilledWith(markupText), problems: [] };
    const commands = parseWorkflowCommands(renderAnnotations(run));
    const annotation = { name: 'error', file: run.mutants[0].file, line: '2', endLine: '2', col: '7', endColumn: '17' };
    expect(commands).toMatchObject([annotation, annotation]);
    expect(commands[0].message).toContain(run.mutants[0].diff);
    expect(commands[0].message).toContain(run.mutants[0].reproduce);
  });

  test('report-only gives warnings, and several lines give no columns', () => {
    const location = { start: { line: 2, column: 7 }, end: { line: 3, column: 2 } };
    const [command] = parseWorkflowCommands(
      renderAnnotations(createResults([createSurvivor({ location })], { reportOnly: true })),
    );
    expect(command).toMatchObject({ name: 'warning', line: '2', endLine: '3' });
    expect(command).not.toHaveProperty('col');
  });

  test('JSON and progress lines hold no command', () => {
    const json = escapeJsonForLog(JSON.stringify(createResultsFilledWith(markupText), null, 2));
    expect(JSON.parse(json)).toEqual(roundTripJson(createResultsFilledWith(markupText)));
    expect(
      parseWorkflowCommands([json, escapeLineForLog(markupText), escapeLineForLog(' ::error::x')].join('\n')),
    ).toEqual([]);
  });
});

describe('redactPaths', () => {
  test('replaces local directories, but not similar words or the reproduction command', () => {
    const detail = 'at file:///app/a.js, /home/me/.cache/x and /app; not /apple or /api/app';
    const run = createResults([createSurvivor({ detail, reproduce: 'node /home/me/cli.js' })], { problems: [detail] });
    const redacted = redactPaths(run, [
      ['/app', '.'],
      ['', 'unset'],
      ['/home/me', '~'],
    ]);
    expect(redacted.problems).toEqual(['at ./a.js, ~/.cache/x and .; not /apple or /api/app']);
    expect(redacted.mutants[0]).toMatchObject({ detail: redacted.problems[0], reproduce: 'node /home/me/cli.js' });
  });

  test('does not count a byte-order mark as a column', () => {
    const location = { start: { line: 1, column: 2 }, end: { line: 2, column: 4 } };
    const redacted = redactPaths(
      createResults([createSurvivor({ location })], { sources: { 'src/fee.js': `\ufeff${source}` } }),
      [],
    );
    expect(redacted.mutants[0].location).toEqual({ start: { line: 1, column: 1 }, end: location.end });
    expect(redacted.sources['src/fee.js']).toBe(source);
  });
});

test('codequality has the fields that GitLab requires, with one fingerprint for each finding', () => {
  const findings = createCodeQualityReport(createResults([createSurvivor({ id: 'a' }), createSurvivor({ id: 'b' })]));
  const finding = {
    description: expect.stringContaining('--only'),
    check_name: expect.stringMatching(/^mutant\//),
    fingerprint: expect.stringMatching(/^[0-9a-f]{64}$/),
    severity: 'major',
    location: { path: 'src/fee.js', lines: { begin: 2 } },
  };
  expect(findings).toEqual([finding, finding]);
  expect(findings[0].fingerprint).not.toBe(findings[1].fingerprint);
});
