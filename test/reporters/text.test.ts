import { stripVTControlCharacters } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeDiffNotes } from '../../src/reporters/diff-notes.js';
import { renderText } from '../../src/reporters/formats/text.js';
import { sanitizeText } from '../../src/reporters/sanitize.js';
import {
  createMutantResult,
  createResults,
  createResultsFilledWith,
  createResultsWithEveryStatus,
  createSuiteResult,
  createSurvivor,
} from './samples.js';

const renderPlainText = (input) => renderText(input, { color: false });
const noNotes = { notAnalysed: [], unprobed: [], warnings: [] };

test('the whole report of a small run', () => {
  const run = createResults([
    createMutantResult({
      id: 'b2',
      claim: 'large orders are free',
      caughtBy: ['fee > is free over 100', 'cart > total'],
    }),
    createSurvivor({ reason: 'no-effect', reachedBy: ['fee > is free over 100'] }),
  ]);
  expect(renderPlainText(run)).toMatchInlineSnapshot(`
    "Base    origin/main (merge base 1234567)
    Tests   npm test
    Engine  vitest; baseline passed in 1.2 s

    Verdict   Id  Location      Claim
    caught    b2  src/fee.js:2  large orders are free
              by "fee > is free over 100" and others
    survived  a1  src/fee.js:2  a total of exactly 100 pays the fee

    ── Survivors ───────────────────────────────────────────────

    1. src/fee.js:2  move-bound a1
       Claim: a total of exactly 100 pays the fee
           1 │   export function fee(total) {
           2 │ -   if (total > 100) return 0;
             │ +   if (total >= 100) return 0;
           3 │     return 5;
           4 │   }
       Why: Tests run this code, but never with a value for which the edit matters. Add such an input.
       Reached by: fee > is free over 100
       Reproduce:
       npx mutant --only a1 --allow-dirty

    If no input can tell a survivor from the original, its code may be redundant.

    1 mutant survived: the tests pass against broken code.
    2 mutants: 1 survived, 1 caught (3.5 s).
    The working tree is byte-identical (5,052 files checked).
    "
  `);
});

test.each([
  [{ reason: 'not-reached' }, {}, 'No test runs this code.'],
  [{ reason: 'no-effect' }, {}, 'never with a value for which the edit matters'],
  [
    { reason: 'unnoticed', reachedBy: ['a', 'b', 'c', 'd'] },
    {},
    /that shows it.\n +Reached by: a\n +b\n +c\n +and others/,
  ],
  [{}, {}, 'The tests pass with this edit.'],
  [{}, { unloadedFiles: ['src/fee.js'] }, 'No test loads this file.'],
  [{ status: 'flaky' }, {}, 'the failure did not repeat'],
])('says why a mutant survived: %j %j', (fields, run, expected) => {
  expect(renderPlainText(createResults([createSurvivor(fields)], run))).toMatch(expected);
});

test('a long reproduction command stays on one line, with no colour in it', () => {
  const reproduce = `mutant --test 'a  "b" $c' ${'--only x '.repeat(100)}--allow-dirty`;
  const lines = renderText(createResults([createSurvivor({ reproduce })]), { color: true }).split('\n');
  expect(lines.map((line) => line.trim())).toContain(reproduce);
});

test('a long line or a long edit is truncated so that the change stays visible', () => {
  const longLine = `${'a + '.repeat(500)}total > 100${' + b'.repeat(500)}`;
  const location = { start: { line: 1, column: 2001 }, end: { line: 1, column: 2012 } };
  const diff = `@@ -1,1 +1,1 @@\n-${longLine}\n+${longLine.replace('>', '>=')}`;
  expect(renderPlainText(createResults([createSurvivor({ diff, location })]))).toMatch(
    /│ - ….{60,80}total > 100.{200,230}…\n.*total >= 100/,
  );
  const longDiff = [
    '@@ -1,100 +1,1 @@',
    ...Array.from({ length: 100 }, (_, index) => `-step(${index + 1});`),
    '+nothing();',
  ];
  const report = renderPlainText(createResults([createSurvivor({ diff: longDiff.join('\n') })]));
  expect(report).toMatch(/14 │ - step\(14\);\n +⋮ 72 more lines\n +87 │ - step\(87\)/);
  expect(report).toContain('+ nothing();');
});

test('the coloured report differs only in escape codes', () => {
  const colored = renderText(createResultsWithEveryStatus(), { color: true });
  expect(colored).toContain('\x1b[31m');
  expect(stripVTControlCharacters(colored)).toBe(renderPlainText(createResultsWithEveryStatus()));
});

test('survivors with one label in one file are one gap, and each keeps its command', () => {
  const report = renderPlainText(
    createResults([
      createSurvivor({ id: 'a', gap: 'the guard' }),
      createSurvivor({ id: 'b', gap: 'the guard', file: 'other.js' }),
      createSurvivor({ id: 'c', gap: 'the guard' }),
      createSurvivor({ id: 'd' }),
      createSurvivor({ id: 'e', claim: 'another edit' }),
    ]),
  );
  expect(report).toContain('5 mutants survived, in 4 gaps');
  expect(report.match(/One gap, 2 survivors/g)).toHaveLength(1);
  expect([...report.matchAll(/--only (\w)/g)].map(([, id]) => id)).toEqual(['a', 'c', 'b', 'd', 'e']);
});

test('a helper gets a ratio of its call sites, which counts only bypass-helper mutants', () => {
  const createCallSite = (name, status, operator = 'bypass-helper') =>
    createMutantResult({ operator, helper: { name }, status });
  const report = renderPlainText(
    createResults([
      ...Array.from({ length: 27 }, () => createCallSite('oneLine', 'caught')),
      createCallSite('oneLine', 'timeout'),
      ...Array.from({ length: 4 }, () => createCallSite('oneLine', 'survived')),
      createCallSite('oneLine', 'survived', 'overreach'),
      createCallSite('quote', 'caught'),
      createCallSite('quote', 'not-run'),
    ]),
  );
  expect(report).toContain('oneLine: 28 of 32 call sites tested\n');
  expect(report).toContain('quote: 1 of 2 call sites tested (1 without a verdict)');
});

test('each other status is listed apart with its cause', () => {
  const run = createResultsWithEveryStatus();
  run.mutants.push(
    createMutantResult({ id: 'old', status: 'skipped', decision: 'known-gap', note: 'was slow', location: undefined }),
  );
  const report = renderPlainText({ ...run, flakyTests: ['db > connects'], problems: ['A control run failed.'] });
  expect(report).toMatch(/Timeouts.*\n.*\[timeout\]/);
  expect(report).toMatch(/Invalid.*\n.*fails the check command/);
  expect(report).toMatch(/Stale.*\n.*src\/fee.js:40 .*Its code is gone/);
  expect(report).toMatch(/Errors.*\n.*not found/);
  expect(report).toMatch(/Not run.*\n.*1 mutant: The budget was spent/);
  expect(report).toMatch(/Known gaps:\n.*needs a real clock\n\nKnown gaps whose code is gone.*\n.*was slow/);
  expect(report).toMatch(/Flaky tests:\n {2}db > connects/);
  expect(report).toMatch(/Problems:\n {2}A control run failed/);
});

test('each reason for an empty plan has its own message, and none is a score', () => {
  const kinds = ['no-changes', 'only-tests', 'no-source', 'no-behaviour-change', 'nothing-to-probe', undefined];
  const reports = kinds.map((empty) => renderPlainText(createResults([], { diffNotes: { ...noNotes, empty } })));
  expect(new Set(reports).size).toBe(kinds.length);
  for (const report of reports) {
    expect(report).toContain('Nothing to mutate');
    expect(report).not.toMatch(/%|No survivors/);
  }
  expect(reports[1]).toContain('Name the source files');
  const staleGap = createMutantResult({ status: 'skipped', decision: 'known-gap', location: undefined });
  expect(renderPlainText(createResults([staleGap], { diffNotes: { ...noNotes, empty: 'only-tests' } }))).toContain(
    'only tests changed',
  );
});

test('code with no mutant and unanalysed files are listed', () => {
  const unprobed = [
    {
      file: 'a.js',
      lines: [
        [3, 3],
        [7, 9],
      ],
    },
  ];
  const notes = { ...noNotes, unprobed, notAnalysed: [{ file: 'b.js', reason: 'syntax error' }] };
  const lines = ['Changed code with no mutant:', '  a.js:3, 7-9', 'Files not analysed:', '  b.js: syntax error'];
  expect(describeDiffNotes(notes)).toEqual(lines);
  for (const line of lines)
    expect(renderPlainText(createResults([createMutantResult()], { diffNotes: notes }))).toContain(line);
});

test.each([
  [[createMutantResult(), createMutantResult({ status: 'not-run' })], {}, 'Inconclusive'],
  [[createMutantResult(), createMutantResult({ status: 'not-run' })], { reportOnly: true }, 'Report-only mode'],
  [[createMutantResult()], { problems: ['A control run failed.'] }, 'Inconclusive'],
  [[createMutantResult()], { interrupted: 'SIGINT' }, 'Interrupted by SIGINT'],
  [[createMutantResult({ status: 'skipped' })], {}, 'Nothing was tested'],
  [
    [createMutantResult()],
    { tree: { identical: false, files: 3, changed: ['a.js'] } },
    'not be proved byte-identical. Changed: a.js',
  ],
])('an incomplete run is never reported as a pass (%#)', (mutants, fields, expected) => {
  const report = renderPlainText(createResults(mutants, fields));
  expect(report).toContain(expected);
  expect(report).not.toContain('No survivors');
});

test('a failed baseline shows its output, and fails the run under report-only', () => {
  const baseline = { status: 'red', seconds: 1, output: '\x1b[31mnot ok 1\x1b[0m\r\nexpected 5\n', log: '/logs/1.log' };
  const report = renderPlainText(
    createResults([createMutantResult({ status: 'not-run' })], {
      suites: [createSuiteResult({ baseline })],
      reportOnly: true,
    }),
  );
  expect(report).toContain('The tests fail without any mutant: npm test\n  │ not ok 1\n  │ expected 5\n');
  expect(report).toContain('/logs/1.log');
  expect(report).not.toMatch(/Report-only|Verdict/);
});

test('names a fallback, a directory and --related', () => {
  const relatedSuite = createSuiteResult({
    engine: 'plain',
    fallback: 'unknown runner',
    directory: 'packages/a',
    related: ['a.test.js'],
  });
  expect(renderPlainText(createResults([createMutantResult()], { suites: [relatedSuite] }))).toMatch(
    /in packages\/a.*\n.*plain \(unknown runner\).*\n.*--related/,
  );
});

test('the fallback of a runner says why checkpoints were not used', () => {
  const run = createResults([createMutantResult()], { suites: [createSuiteResult({ fallback: 'forking failed' })] });
  expect(renderPlainText(run)).toContain(
    'Engine  vitest, without checkpoints (forking failed); baseline passed in 1.2 s',
  );
});

test('no input puts control characters in the report', async () => {
  const controlText = fc.string({ unit: fc.constantFrom(...'\x1b\x07\x00\r\n\x9b\x7f\u202e[2Ja '), minLength: 1 });
  await fc.assert(
    fc.property(controlText, (input) => {
      expect(renderPlainText(createResultsFilledWith(input, input)).replaceAll('\n', '')).not.toMatch(
        /[\p{Cc}\u202e]/u,
      );
    }),
    { seed: 1, numRuns: 60 },
  );
  expect(sanitizeText('a\tb\r\ngröße 😀\x1b')).toBe('a\tb\ngröße 😀␛');
});
