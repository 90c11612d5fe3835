import fs from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import { applyPatch } from 'diff';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createJsonSchemas } from '../../src/api/json-schemas.js';
import { UserError } from '../../src/core/errors.js';
import { applyEdits } from '../../src/core/text.js';
import { isUnedited } from '../../src/plan/checksum.js';
import { formatHunks } from '../../src/plan/diff.js';
import { formatPlan, parsePlan, readExistingPlan, readPlan, writePlan } from '../../src/plan/file.js';
import { readSource } from '../../src/plan/sources.js';
import { createScratchDirectory } from '../support/repo.js';
import { applyMutant, toCrlf } from './support.js';

const manualEntry = { file: 'fees.py', find: 'total > 100', replace: 'total >= 100' };
const formatEntries = (...mutants) => JSON.stringify({ mutants }, null, 2);

// Users commit plans, so this text must always parse with every field, and locate its code.
const version1 = String.raw`{
  "$schema": "node_modules/diff-mutant/dist/schemas/plan.json",
  "version": 1,
  "mutants": [
    {
      "id": "c9baa02e",
      "operator": "bypass-helper",
      "decision": "known-gap",
      "note": "covered by the browser suite",
      "claim": "this call needs oneLine(), not just clean()",
      "file": "src/rows.ts",
      "line": 3,
      "find": "oneLine(row.label)",
      "replace": "clean(row.label)",
      "anchor": "e15128e1512808087c1d8fc61d8fc6c2682d-1o1-12b304",
      "edits": [
        {
          "line": 1,
          "find": "{ oneLine }",
          "replace": "{ oneLine, clean }",
          "anchor": "cf1cbbcf1cbbc94b321d8fc65fdf78f34c08-1o1"
        }
      ],
      "helper": {
        "name": "oneLine",
        "substitute": "clean"
      },
      "was": "row.label",
      "gap": "labels",
      "rank": 90
    },
    {
      "id": "fees",
      "decision": "skip",
      "file": "fees.py",
      "line": 2,
      "column": 4,
      "find": "total > 100",
      "replace": "total >= 100\n",
      "edited": true
    }
  ]
}
`;

test('a version 1 plan parses without loss, locates its code and satisfies the shipped schema', () => {
  const plan = parsePlan(version1, 'plan.json');
  expect(formatPlan(plan)).toBe(version1);
  const source = "import { oneLine } from './text';\nexport function cell(row) {\n  return oneLine(row.label);\n}\n";
  expect(applyMutant(plan.mutants[0], source)).toBe(
    source.replace('oneLine }', 'oneLine, clean }').replace('oneLine(', 'clean('),
  );
  expect(isUnedited(plan.mutants[0])).toBe(true);
  const validate = new Ajv().compile(createJsonSchemas().plan);
  expect([validate(JSON.parse(version1)), validate({ mutants: [manualEntry] }), validate({ mutants: [{}] })]).toEqual([
    true,
    true,
    false,
  ]);
});

test('a plan may have a BOM, CRLF, comments and trailing commas', () => {
  const saved = `\uFEFF${toCrlf('// mine\n{"mutants": [\n\t{"file": "./fees.py", "find": "total > 100", "replace": "total >= 100",},\n]}')}`;
  const plan = parsePlan(formatEntries(manualEntry), 'p');
  expect(parsePlan(saved, 'p')).toEqual(plan);
  expect(plan.mutants).toEqual([{ ...manualEntry, decision: 'accept', id: expect.stringMatching(/^[0-9a-f]{8}$/) }]);
});

test('equal hand-written entries get different ids', () => {
  expect(
    new Set(parsePlan(formatEntries(manualEntry, manualEntry, manualEntry), 'p').mutants.map(({ id }) => id)).size,
  ).toBe(3);
});

describe('a bad plan is refused with its line, entry and field', () => {
  test.each([
    ['', 'p.json:1: not valid JSON: the file is empty'],
    ['{\n"mutants": [\n{} {}]}', 'p.json:3: not valid JSON: comma expected'],
    [formatEntries(manualEntry, { file: 'a', replace: '' }), 'p.json:8: mutants[1].find: missing'],
    [
      formatEntries({ ...manualEntry, id: 'abc', decision: 'yes' }),
      'p.json:8: mutants[0].decision (entry abc): expected one of',
    ],
    [formatEntries({ ...manualEntry, command: 'make' }), 'p.json:7: mutants[0]: unknown key "command"'],
    ['{"mutants": [], "__proto__": {}}', 'unknown key "__proto__"'],
    ['{"mutants": [],\n"mutants": []}', 'p.json:2: key "mutants" is given twice'],
    ['{"version": 2, "mutants": []}', 'version: this mutant reads version 1'],
    [
      formatEntries({ ...manualEntry, id: 'a' }, { ...manualEntry, id: 'a' }),
      'p.json: mutants[1].id: duplicate id "a"',
    ],
    ['['.repeat(100_000), 'nested too deeply'],
  ])('%#: %s', (text, message) => {
    expect(() => parsePlan(text, 'p.json')).toThrow(UserError);
    expect(() => parsePlan(text, 'p.json')).toThrow(message);
  });

  test.each(['../x', 'a/../../x', '/x', 'C:\\x', '..\\x', '.git/config', 'sub/.GIT/hooks/x', 'a\0b'])('%j', (file) => {
    expect(() => parsePlan(formatEntries({ ...manualEntry, file }), 'p.json')).toThrow(
      /p.json:4: mutants\[0\].file: .* is outside/,
    );
  });

  test('past the limits', async () => {
    expect(() => parsePlan(JSON.stringify({ mutants: Array(50_001).fill(manualEntry) }), 'p')).toThrow(
      'at most 50000 entries',
    );
    const largeFile = path.join(createScratchDirectory(), 'big.json');
    fs.writeFileSync(largeFile, '');
    fs.truncateSync(largeFile, 51 * 2 ** 20);
    await expect(readPlan(largeFile)).rejects.toThrow('50 MB');
  });
});

test('a source is never read through a link that leaves the repository or enters .git', () => {
  const outside = createScratchDirectory();
  const root = path.join(outside, 'repo');
  fs.mkdirSync(path.join(root, '.git'), { recursive: true });
  for (const file of ['other.js', 'repo/.git/config', 'repo/größe a.js'])
    fs.writeFileSync(path.join(outside, file), 'x');
  fs.writeFileSync(path.join(root, 'latin.js'), Buffer.from([0xe9]));
  for (const [name, target] of [
    ['out.js', '../other.js'],
    ['up', '..'],
    ['g', '.git'],
  ])
    fs.symlinkSync(target, path.join(root, name));

  for (const file of ['out.js', 'up/other.js', 'g/config', '../other.js'])
    expect(() => readSource(root, file)).toThrow(/outside/);
  expect(() => readSource(root, 'latin.js')).toThrow('not UTF-8');
  expect(readSource(root, 'größe a.js').text).toBe('x');
  expect(readSource(root, 'gone/a.js')).toEqual({ stale: 'Its file no longer exists.' });
});

test('writing a plan keeps comments and line endings, and leaves no other file', async () => {
  const file = path.join(createScratchDirectory(), 'plans', 'plan.json');
  await writePlan(file, { version: 1, mutants: [] });
  const formatEntry = (id) => JSON.stringify({ id, ...manualEntry });
  fs.writeFileSync(
    file,
    toCrlf(
      `// top\n{"mutants": [\n// above a\n${formatEntry('a')}, // beside a\n/* above b */\n${formatEntry('b')},\n// above c\n${formatEntry('c')}]}`,
    ),
  );
  const [a, b] = (await readPlan(file)).mutants;
  await writePlan(file, { version: 1, mutants: [b, a] });

  const text = fs.readFileSync(file, 'utf8');
  expect(text.match(/\/[/*] .*|"id.*/g)).toEqual([
    '// top',
    '// above c',
    '/* above b */',
    '"id": "b",',
    '// above a',
    '// beside a',
    '"id": "a",',
  ]);
  expect(text).not.toMatch(/(?<!\r)\n/);
  expect((await readPlan(file)).mutants).toEqual([b, a]);
  expect(fs.readdirSync(path.dirname(file))).toEqual(['plan.json']);
});

test('a file that is not a plan is not accepted as an existing plan', async () => {
  const file = path.join(createScratchDirectory(), 'package.json');
  expect(await readExistingPlan(file)).toBeUndefined();
  fs.writeFileSync(file, '{"name": "x"}');
  await expect(readExistingPlan(file)).rejects.toThrow('left as it is');
});

test("a mutant's diff is a patch that gives the mutated text", async () => {
  const lines = fc.array(fc.constantFrom('a\n', 'b\n', 'cd\n', '\n'), { minLength: 20, maxLength: 30 });
  const boundaries = fc.array(fc.nat(19), { minLength: 4, maxLength: 4 });
  const inserted = fc.constantFrom('', 'x', 'x\ny', '\n');
  await fc.assert(
    fc.property(lines, boundaries, inserted, inserted, fc.nat(3), (parts, offsets, first, second, context) => {
      const text = parts.join('');
      const [a, b, c, d] = offsets.sort((x, y) => x - y);
      const edits = [
        { start: a, end: b, text: first },
        { start: c, end: d, text: second },
      ];
      expect(applyPatch(text, `${formatHunks(text, edits, context)}\n`)).toBe(applyEdits(text, edits));
    }),
    { seed: 4, numRuns: 500 },
  );
});
