import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../src/core/text.js';
import {
  applyMutant,
  createPlanEntry,
  createPlanForText,
  createProposal,
  findOffset,
  locateInText,
  toCrlf,
} from './support.js';

const createFunction = (name, parameters = 'row') =>
  `export function ${name}(${parameters}) {\n  const id = row.id;\n  if (row.on) {\n    return safe(row.label);\n  }\n  return id;\n}\n`;
const planned = createPlanEntry(createFunction('title'), 'safe(row.label)', 'row.label');
const getExpectedText = (text, nth = 0) =>
  applyEdits(text, createProposal(text, 'safe(row.label)', 'row.label', { nth }).edits);

describe('the id and the anchor are stable', () => {
  test.each([
    ['lines added above', `import x from 'x';\n\n${createFunction('title')}`, 0],
    [
      'a line added right beside it',
      createFunction('title').replace('    return safe', '    log();\n    return safe'),
      0,
    ],
    ['a duplicate function above', createFunction('other') + createFunction('title'), 1],
    ['a duplicate function below', createFunction('title') + createFunction('other'), 0],
    [
      'a duplicate in another branch',
      createFunction('title').replace('  const id', '  if (a) {\n    return safe(row.label);\n  }\n$&'),
      1,
    ],
    ['a new parameter', createFunction('title', 'row, options'), 0],
    ['CRLF', toCrlf(createFunction('title')), 0],
    ['a BOM, tabs and no final newline', `\uFEFF${createFunction('title').replaceAll('  ', '\t').trimEnd()}`, 0],
  ])('through %s', (_, text, nth) => {
    expect(applyMutant(planned, text)).toBe(getExpectedText(text, nth));
    expect(createPlanEntry(text, 'safe(row.label)', 'row.label', { nth }).id).toBe(planned.id);
  });
});

test.each([
  ['the condition around it changes', createFunction('title').replace('row.on', 'row.on && ready')],
  ['a comment is added to its line', createFunction('title').replace('label);', 'label); // escaped')],
])('a unique occurrence is located when %s', (_, text) => {
  expect(applyMutant(planned, text)).toBe(getExpectedText(text));
});

describe('an entry is stale', () => {
  test('when its code is gone', () => {
    expect(locateInText(planned, 'export {};\n')).toEqual({ stale: 'Its code is no longer in the file.' });
  });

  test('when only a duplicate is left, whether or not it existed at planning time', () => {
    const entryWithDuplicate = createPlanEntry(
      createFunction('title') + createFunction('other'),
      'safe(row.label)',
      'row.label',
    );
    expect([
      applyMutant(entryWithDuplicate, createFunction('other')),
      applyMutant(planned, createFunction('other')),
    ]).toEqual(['stale', 'stale']);
  });

  test('when one of two equal lines in a block is deleted', () => {
    for (const nth of [0, 1])
      expect(applyMutant(createPlanEntry('a();\nx();\nx();\nb();\n', 'x()', '0', { nth }), 'a();\nx();\nb();\n')).toBe(
        'stale',
      );
  });

  test('when one of a long run of equal lines is deleted', () => {
    expect(applyMutant(createPlanEntry('x();\n'.repeat(6), 'x()', '0'), 'x();\n'.repeat(5))).toBe('stale');
  });

  test('when one of two occurrences on its line is deleted', () => {
    for (const nth of [0, 1])
      expect(applyMutant(createPlanEntry('y = f(x) + f(x);\n', 'f(x)', 'x', { nth }), 'y = f(x);\n')).toBe('stale');
  });

  test('when it cannot be distinguished from a duplicate', () => {
    expect(applyMutant(createPlanEntry('a();\nx();\nb();\n', 'x()', '0'), 'a();\nx();\nx();\nb();\n')).toBe('stale');
  });

  test('when its anchor is malformed, or a further edit is stale', () => {
    expect(locateInText({ ...planned, anchor: 'oops' }, createFunction('title')).stale).toMatch(/malformed/);
    expect(locateInText({ ...planned, edits: [{ find: 'nope', replace: '' }] }, createFunction('title')).stale).toMatch(
      /^edits\[0\]/,
    );
    expect(
      locateInText({ ...planned, edits: [{ find: 'row.label', replace: '' }] }, createFunction('title')).stale,
    ).toMatch(/overlaps/);
  });
});

test('two occurrences with the same code on one line have their own ids and locations', () => {
  const text = 'y = f(x) + f(x);\n';
  const { mutants } = createPlanForText(
    text,
    createProposal(text, 'f(x)', 'x'),
    createProposal(text, 'f(x)', 'x', { nth: 1 }),
  );
  expect(mutants[0].id).not.toBe(mutants[1].id);
  expect(mutants.map((mutant) => applyMutant(mutant, `\n${text}`))).toEqual(['\ny = x + f(x);\n', '\ny = f(x) + x;\n']);
  expect(createPlanEntry(text, 'f(x)', 'x', { nth: 1 }).id).toBe(mutants[1].id);
});

test('a plan made on CRLF equals one made on LF, and writes the line endings of the file', () => {
  const text = 'a();\nif (b) {\n  c();\n}\n';
  const fromLf = createPlanEntry(text, '{\n  c();', '{\n  d();\n  e();');
  expect(createPlanEntry(toCrlf(text), '{\r\n  c();', '{\r\n  d();\r\n  e();')).toEqual(fromLf);
  expect(applyMutant(fromLf, toCrlf(text))).toBe(toCrlf('a();\nif (b) {\n  d();\n  e();\n}\n'));
});

describe('a hand-written entry', () => {
  const text = 'a = 1\nb = 1\nc = 1 + 1\n';
  const createManualEntry = (rest) => ({
    id: 'h',
    decision: 'accept',
    file: 'a.py',
    find: '1',
    replace: '$&2',
    ...rest,
  });

  test('is located by line, then column', () => {
    expect(applyMutant(createManualEntry({ line: 2 }), text)).toBe('a = 1\nb = $&2\nc = 1 + 1\n');
    expect(applyMutant(createManualEntry({ line: 3, column: 9 }), text)).toBe('a = 1\nb = 1\nc = 1 + $&2\n');
    expect(applyMutant(createManualEntry({ find: 'b = 1', replace: '', line: 9 }), text)).toBe('a = 1\n\nc = 1 + 1\n');
  });

  test('names the field that resolves an ambiguity', () => {
    expect(locateInText(createManualEntry({}), text).stale).toContain('Set "line" to one of 1, 2, 3');
    expect(locateInText(createManualEntry({ line: 4 }), text).stale).toContain('Ambiguous');
    expect(locateInText(createManualEntry({ line: 3 }), text).stale).toContain('Set "column" to one of 5, 9');
  });
});

describe('properties', () => {
  const settings = { seed: 4, numRuns: 400 };
  const piece = fc.constantFrom('x()', 'x()', 'a', ' ', '  ', '\n', '\n', '{', '}', '// c', 'é😀', 'if (a) ');

  test('any edits resolve to the same change in the original text', async () => {
    const boundaries = fc.uniqueArray(fc.nat(29), { minLength: 4, maxLength: 4 });
    await fc.assert(
      fc.property(
        fc.array(piece, { minLength: 30, maxLength: 60 }),
        boundaries,
        fc.tuple(piece, piece),
        fc.boolean(),
        fc.boolean(),
        (pieces, index, texts, insert, isCrlf) => {
          const convertLineEndings = isCrlf ? toCrlf : String;
          const text = convertLineEndings(`${pieces.join('')}\n`);
          const [a, b, c, d] = index
            .sort((x, y) => x - y)
            .map((count) => convertLineEndings(pieces.slice(0, count).join('')).length);
          const edits = [
            { start: c, end: d, text: convertLineEndings(texts[0]) },
            { start: a, end: insert ? a : b, text: convertLineEndings(texts[1]) },
          ];
          const [mutant] = createPlanForText(text, { ...createProposal('x', 'x', ''), edits }).mutants;
          expect(applyMutant(mutant, text)).toBe(applyEdits(text, edits));
          expect(mutant.edits?.every(({ find }) => find.length > 0) ?? true).toBe(true);
        },
      ),
      settings,
    );
  });

  // Each statement is an object, so the test knows which `x()` is which.
  const statement = fc.constantFrom('x();', 'x();', 'y = x();', 'a();', 'b();', 'c();').map((code) => ({ code }));
  const program = fc.array(fc.array(statement, { minLength: 1, maxLength: 7 }), { minLength: 1, maxLength: 4 });
  const nameFunctions = (bodies) => bodies.map((body, index) => ({ name: `f${index}`, body }));
  const printFunctions = (functions) =>
    functions
      .map(({ name, body }) => `function ${name}() {\n${body.map(({ code }) => `  ${code}\n`).join('')}}\n`)
      .join('');
  const listOccurrences = (functions) =>
    functions.flatMap(({ body }) => body.filter(({ code }) => code.includes('x()')));
  const planAll = (functions) => {
    const text = printFunctions(functions);
    return createPlanForText(
      text,
      ...listOccurrences(functions).map((_, nth) => createProposal(text, 'x()', '0', { nth })),
    ).mutants;
  };

  test('every occurrence keeps its id and location when functions are copied, reordered and commented', async () => {
    await fc.assert(
      fc.property(program, fc.nat(), (bodies, seed) => {
        const before = nameFunctions(bodies);
        const copy = { name: 'copy', body: structuredClone(bodies[seed % bodies.length]) };
        const after = [copy, ...before.toReversed()];
        const text = toCrlf(printFunctions(after).replaceAll('{\n', '{\n  // note\n\n'));
        const replanned = planAll(after);
        for (const [index, mutant] of planAll(before).entries()) {
          const nth = listOccurrences(after).indexOf(listOccurrences(before)[index]);
          expect(locateInText(mutant, text).edits?.[0].start).toBe(findOffset(text, 'x()', nth));
          expect(replanned[nth].id).toBe(mutant.id);
        }
      }),
      settings,
    );
  });

  test('after any statements are deleted, an entry resolves to its own occurrence or is stale', async () => {
    await fc.assert(
      fc.property(program, fc.iterator(fc.nat(3)), (bodies, randomValues) => {
        const before = nameFunctions(bodies);
        const after = before.map(({ name, body }) => ({
          name,
          body: body.filter(() => randomValues.next().value > 0),
        }));
        const text = printFunctions(after);
        for (const [index, mutant] of planAll(before).entries()) {
          const located = locateInText(mutant, text);
          const nth = listOccurrences(after).indexOf(listOccurrences(before)[index]);
          if (!located.stale) expect(located.edits[0].start).toBe(nth === -1 ? 'stale' : findOffset(text, 'x()', nth));
        }
      }),
      settings,
    );
  });
});
