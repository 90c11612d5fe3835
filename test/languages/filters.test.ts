import { loadGrammars } from 'diff-mutant/operator';
import { expect, test } from 'vitest';
import { listMutatedTexts } from '../generation/support.js';

await loadGrammars();

const wrapInFunction = (code) => `function f(a, b) {\n${code}\nreturn run(a);\n}`;

test.each([
  'console.log(a > 1 ? a : b);',
  'if (a) this.logger.warn(a.trim());',
  "const names = clsx('row', { active: a });",
  "metrics.increment('hits');",
  "if (process.env.NODE_ENV !== 'production') { check(a); }",
  'if (DEBUG && a) dump(a);',
  '/* istanbul ignore next */\nif (a) throw b;',
  '/* c8 ignore next 2 */\nsave(a);\nsave(b);',
  '/* v8 ignore start */\nsave(a);\n/* v8 ignore stop */',
  '// mutant-ignore remove-statement: only warms a cache\nsave(a);',
  'if (a) return; // mutant-ignore: cannot happen',
])('no mutant in %j', (code) => {
  expect(listMutatedTexts(wrapInFunction(''), wrapInFunction(code))).toEqual([]);
});

test('mutant-ignore disables one operator for one statement', () => {
  const after = wrapInFunction(
    '// mutant-ignore invert-guard, shift-bound: the caller checks\nif (a > 1) {\nsave(a);\nreturn 1;\n}',
  );
  const remaining = listMutatedTexts(wrapInFunction(''), after);
  expect(remaining.some((text) => !text.includes('save(a)'))).toBe(true);
  expect(remaining.filter((text) => /!\(a > 1\)|a >= 1/.test(text))).toEqual([]);
});

test('mutants with the same effect are deduplicated', () => {
  expect(listMutatedTexts(wrapInFunction(''), wrapInFunction('if (a) save(a);'))).toEqual([
    wrapInFunction('if (true) save(a);'),
    wrapInFunction('if (false) save(a);'),
  ]);
});

test.each([
  ['an extracted variable', 'if (has(a.list[0].id)) go();', 'const id = a.list[0].id;\nif (has(id)) go();'],
  ['optional chaining', 'if (a.b[0] && a.b[0].c) go();', 'if (a.b[0]?.c) go();'],
  ['De Morgan', 'if (!(a === 1 && b)) go();', 'if (a !== 1 || !b) go();'],
  ['includes', 'if (a.indexOf(b) !== -1) go();', 'if (a.includes(b)) go();'],
  ['braces and quotes', "if (a) go('x', { b: b });", 'if ((a)) { go("x", { "b": b, }); }'],
  ['an arrow with a body', 'a.forEach((x) => go(x));', 'a.forEach((x) => { go(x); });'],
])('an equivalent rewrite gives no mutant: %s', (_, before, after) => {
  expect(listMutatedTexts(wrapInFunction(before), wrapInFunction(after))).toEqual([]);
});

test('a value that is now read before a call is a change', () => {
  const after = wrapInFunction('const input = a.value;\nparse(a);\nuse(input);');
  expect(listMutatedTexts(wrapInFunction('parse(a);\nuse(a.value);'), after)).toEqual([
    after.replace('use(input)', 'use(a.value)'),
  ]);
});

test('a renamed field or method gives no mutant', () => {
  const code = (field, method) =>
    `class A { constructor() { this.${field} = 0; } ${method}() { return this.${field} > 1; } run() { if (this.${method}()) go(); } }`;
  expect(listMutatedTexts(code('n', 'big'), code('count', 'isBig'))).toEqual([]);
});

test.each([
  [
    'comments and docstrings',
    'a.py',
    'def f():\n    """Old.\n    one\n    """\n    return 1\n',
    'def f():\n    """Old.\n    two\n    """\n    return 1  # one\n',
    [],
  ],
  [
    'type hints',
    'a.py',
    'def f(a, b=1):\n    c = []\n    return c\n',
    'def f(a: list[int], b: int = 1) -> list:\n    c: list = []\n    return c\n',
    [],
  ],
  ['another indent width', 'a.py', 'if a:\n  b()\n', 'if a:\n    b()\n', []],
  [
    'a block that would be empty',
    'a.py',
    'def f():\n    pass\nf()\n',
    'def f():\n    # later\n    go()\nf()\n',
    ['def f():\n    # later\n    pass\nf()\n'],
  ],
  [
    'a new file',
    'a.py',
    undefined,
    'def f(a):\n    if a < 0:\n        raise E\n    return a\n',
    ['False', 'a <= 0', 'not (a < 0)'].map((test) => `def f(a):\n    if ${test}:\n        raise E\n    return a\n`),
  ],
  [
    'an import that would be unused',
    'a.go',
    'import (\n\t"fmt"\n)\nfunc f(s string) {\n\tfmt.Print(s)\n}\n',
    'import (\n\t"fmt"\n\t"strings"\n)\nfunc f(s string) {\n\tfmt.Print(strings.TrimSpace(s))\n}\n',
    ['import (\n\t"fmt"\n\t_ "strings"\n)\nfunc f(s string) {\n\tfmt.Print(s)\n}\n'],
  ],
  ['braces in two hunks', 'a.swift', 'a();\nb();\n', 'if ok {\na();\n}\nb();\n', ['a();\nb();\n']],
  ['docs', 'a.md', 'one\n', 'two\n', []],
])('other languages: %s', (_, file, before, after, expected) => {
  expect(listMutatedTexts(before, after, { file })).toEqual(expected);
});
