import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { renderMarkdown } from '../../src/reporters/formats/markdown.js';
import { escapeMarkdown } from '../../src/reporters/markup.js';
import {
  createMutantResult,
  createResults,
  createResultsFilledWith,
  createResultsWithEveryStatus,
  createSuiteResult,
  createSurvivor,
  markupText,
} from './samples.js';

function listTokens(markdown) {
  const tokens = [];
  marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  return tokens;
}

const getStructure = (markdown) =>
  listTokens(markdown)
    .map(({ type }) => type)
    .filter((type) => !['text', 'escape', 'codespan', 'space'].includes(type));

test('survivors come first, each with claim, diff, reason and command', () => {
  const markdown = renderMarkdown(createResultsWithEveryStatus());
  const offsets = [
    'src/fee.js:2',
    'exactly 100 pays',
    '+  if (total >= 100)',
    'that shows it. Reached by "fee > runs"',
    '--only survived',
    'Known gaps',
    'is free over 100',
    'byte-identical',
  ].map((part) => markdown.indexOf(part));
  expect(offsets).not.toContain(-1);
  expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
});

test('markup in the input changes no structure, and diffs and commands parse back unchanged', () => {
  const run = createResultsFilledWith(markupText);
  const markdown = renderMarkdown(run);
  expect(getStructure(markdown)).toEqual(getStructure(renderMarkdown(createResultsFilledWith('plain', 'a.js'))));
  const blocks = listTokens(markdown).filter(({ type }) => type === 'code');
  expect(blocks.slice(0, 2).map(({ text }) => text)).toEqual([run.mutants[0].diff, run.mutants[0].reproduce]);
  const prose = listTokens(markdown).filter(({ type, tokens }) => type === 'text' && !tokens);
  expect(prose.filter(({ text }) => /@octocat|#12/.test(text))).toEqual([]);
});

test('code that a claim quotes becomes a code span, unless it has backticks of its own', () => {
  const renderWithClaim = (claim) => renderMarkdown(createResults([createSurvivor({ claim })]));
  expect(renderWithClaim('<b> needs `a || b` and `<i>`')).toContain('**Claim:** \\<b> needs `a || b` and `<i>`\n');
  expect(renderWithClaim('`f(`<i>`)` is needed')).toContain('**Claim:** \\`f(\\`\\<i>\\`)\\` is needed\n');
});

test('any escaped text parses back as the same text', async () => {
  const pieces = [...'`*_[]()<>&|~$#!\\-+=.:@ 1a', 'http://a.b', 'www.a.b', '&amp;', '---'];
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 }), (input) => {
      fc.pre(input.trim() !== '');
      const [paragraph, ...rest] = marked.lexer(escapeMarkdown(input));
      expect([paragraph.type, ...rest]).toEqual(['paragraph']);
      expect(paragraph.tokens.filter(({ type }) => !['text', 'escape', 'codespan'].includes(type))).toEqual([]);
      expect(paragraph.tokens.map(({ text }) => text).join('')).toBe(input.trim());
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test("a huge run fits GitHub's limit, and counts every survivor that it omits", () => {
  const createMany = (createEntry) =>
    Array.from({ length: 1500 }, (_, index) => createEntry({ id: `m${index}`, claim: '日本*'.repeat(40) }));
  const oversized = createSurvivor({ id: 'giant', reproduce: 'x'.repeat(100_000) });
  const longLines = Array.from({ length: 300 }, () => '<'.repeat(2000));
  const run = createResults([oversized, ...createMany(createSurvivor), ...createMany(createMutantResult)], {
    problems: longLines,
    notes: longLines,
    suites: longLines.map((command) => createSuiteResult({ command })),
    tree: { identical: false, files: 1, changed: longLines },
  });
  const markdown = renderMarkdown(run);
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_000);
  const completeCount = listTokens(markdown).filter(({ lang }) => lang === 'sh').length;
  expect(completeCount).toBeGreaterThan(20);
  expect(markdown).toContain(`${(1501 - completeCount).toLocaleString('en-US')} more survivors`);
  expect(markdown).toContain('byte-identical');
});

test("the tests' output, which may hold secrets, is omitted", () => {
  const baseline = { status: 'red', seconds: 1, output: 'TOKEN=hunter2', log: '/logs/1.log' };
  const markdown = renderMarkdown(createResults([], { suites: [createSuiteResult({ baseline })] }));
  expect(markdown).toContain('The tests fail without any mutant: npm test');
  expect(markdown).not.toMatch(/hunter2|\/logs/);
});
