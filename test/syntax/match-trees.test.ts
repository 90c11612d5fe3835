import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSyntaxError } from '../../src/api/language-services.js';
import { parseSource } from '../../src/languages/js/tree/source.js';
import { listMutatedTexts } from '../generation/support.js';

const templates = [
  (n, [a, b]) => `if (${a}.size > ${n}) return ${b};`,
  (n, [a, b]) => `send(${a}, { retries: ${n}, to: ${b} });`,
  (n, [a, b]) => `${b}.total = ${a}.items.filter((item) => item.price < ${n}).length;`,
  (n, [a, b]) => `for (const row of ${a}) { if (row.skip) continue; ${b}.push(row.name.slice(0, ${n})); }`,
  (n, [a, b]) => `try { save(${a} ?? ${n}); } catch (error) { ${b}.fail(error, 'save'); }`,
  (n, [a, b]) => `switch (${a}.kind) { case 'x': ${b}.add(${n}); break; default: throw ${b}; }`,
  (_, [a]) => `${a}.touch();`,
];

const programs = fc.array(fc.array(fc.nat(templates.length - 1), { minLength: 1, maxLength: 6 }), {
  minLength: 1,
  maxLength: 4,
});
const styles = fc.record({
  renamed: fc.boolean(),
  typed: fc.boolean(),
  reversed: fc.boolean(),
  spread: fc.boolean(),
  arrows: fc.boolean(),
});

/** Every statement contains a unique number, so that a test can edit exactly one statement. */
function printProgram(program, { renamed, typed, reversed, spread, arrows } = {}) {
  const names = renamed ? ['source', 'sink'] : ['a', 'b'];
  const functions = program.map((statements, index) => {
    const body = statements.map((kind, line) => templates[kind](100 + 10 * index + line, names)).join('\n');
    const parameters = names.map((name) => (typed ? `${name}: any` : name)).join(', ');
    return arrows
      ? `export const f${index} = (${parameters}) => {\n${body}\n};`
      : `function f${index}(${parameters}) {\n${body}\n}`;
  });
  const text = (reversed ? functions.reverse() : functions).join('\n');
  return spread ? text.replace(/[{;] /g, '$& // note\n\t').replaceAll("'", '"') : text;
}

const exampleOptions = { file: 'a.ts' };
const runSettings = { seed: 1, numRuns: 150 };

test('a rewrite that keeps the behaviour gives no mutant', async () => {
  const property = fc.property(programs, styles, (program, style) => {
    expect(listMutatedTexts(printProgram(program), printProgram(program, style), exampleOptions)).toEqual([]);
  });
  await fc.assert(property, runSettings);
});

test('one edit inside a rewrite is reverted, and nothing else is', async () => {
  const property = fc.property(programs, styles, fc.nat(), (program, style, numberIndex) => {
    const rewritten = printProgram(program, style);
    const numbers = rewritten.match(/\b1\d\d\b/g) ?? [];
    fc.pre(numbers.length > 0);
    const edited = rewritten.replace(numbers[numberIndex % numbers.length], '999');
    expect(listMutatedTexts(printProgram(program), edited, { ...exampleOptions, only: 'revert-change' })).toEqual([
      rewritten,
    ]);
  });
  await fc.assert(property, runSettings);
});

test('between any two programs, every mutant parses and differs', async () => {
  const property = fc.property(programs, programs, styles, (oldProgram, newProgram, style) => {
    const after = printProgram(newProgram, style);
    for (const text of listMutatedTexts(printProgram(oldProgram), after, exampleOptions)) {
      expect(findSyntaxError('a.ts', text)).toBeUndefined();
      expect(text).not.toBe(after);
    }
  });
  await fc.assert(property, runSettings);
});

test('an incremental parse gives the same tree as a full parse', async () => {
  const statement = fc.constantFrom(
    'import "a"',
    'export function f() {};',
    'var a = 1',
    'var a = b;',
    '(go)()',
    '"use strict";',
    'type T = 1;',
    '// note',
    '[1].at(0)',
  );
  const lines = fc.array(statement, { maxLength: 6 });
  const listNodes = ({ root }) => root.findAll(() => true).map((code) => [code.kind, code.start, code.end, code.hash]);
  await fc.assert(
    fc.property(lines, lines, lines, (shared, oldLines, newLines) => {
      const [before, after] = [oldLines, newLines].map((rest) => [...shared, ...rest].join('\n'));
      fc.pre(!findSyntaxError('a.ts', before) && !findSyntaxError('a.ts', after));
      const parsedInFull = parseSource('a.ts', before);
      const parsedIncrementally = parseSource('a.ts', before, parseSource('a.ts', after));
      expect([parsedIncrementally.isModule, listNodes(parsedIncrementally)]).toEqual([
        parsedInFull.isModule,
        listNodes(parsedInFull),
      ]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
