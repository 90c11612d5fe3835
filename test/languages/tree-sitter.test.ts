import { spawnSync } from 'node:child_process';
import { generateExampleMutants, loadGrammars } from 'diff-mutant/operator';
import { expect, test } from 'vitest';
import { builtInOperators } from '../../operators/index.js';
import { createRepository } from '../support/repo.js';

await loadGrammars();

const listClaims = (file, before, after) =>
  generateExampleMutants(builtInOperators, { file, before, after }).map(({ claim }) => claim);

test.each([
  [
    'quotes, comments, type hints and docstrings',
    'a.py',
    "def f(a):\n    return g(a, 'x')\n",
    'def f(a: int) -> str:\n    """Docs."""\n    return (g(a, "x"))  # why\n',
  ],
  [
    'a renamed function',
    'a.py',
    'def old(a):\n    return a.size * 2\nx = old(y)\n',
    'def new(a):\n    return a.size * 2\nx = new(y)\n',
  ],
  [
    'logging',
    'a.py',
    'def f(a):\n    go(a)\n',
    'def f(a):\n    size = a.size + 1\n    logger.debug(size)\n    go(a)\n',
  ],
  [
    'reordered functions',
    'a.go',
    'func a() int { return 1 }\nfunc b() int { return 2 }\n',
    'func b() int { return 2 }\nfunc a() int { return 1 }\n',
  ],
  [
    'logging',
    'a.go',
    'func f(n int) {\n\tg(n)\n}\n',
    'func f(n int) {\n\tif n > 1 {\n\t\tlog.Printf("%d", n)\n\t}\n\tg(n)\n}\n',
  ],
  [
    'a renamed variable',
    'a.rs',
    'fn f(a: u8) -> u8 { let b = a + 1; b * b }',
    'fn f(n: u8) -> u8 { let next = n + 1; next * next }',
  ],
  ['a test function', 'a.rs', '', '#[test]\nfn check() { if 1 > 2 { panic!(); } }'],
])('%s in %s give no mutant', (_, file, before, after) => {
  expect(listClaims(file, before, after)).toEqual([]);
});

test('no Python mutant leaves a variable without a value', () => {
  const before = 'def price(total):\n    total = round(total)\n    return total\n';
  const after =
    'def price(total):\n    if total < 9:\n        digits = 2\n    else:\n        digits = 0\n    total = round(total, digits)\n    return total\n';
  const mutants = generateExampleMutants(builtInOperators, { file: 'a.py', before, after });
  expect(mutants.length).toBeGreaterThan(3);
  for (const { text, claim } of mutants)
    expect(spawnSync('python3', ['-c', `${text}\nprice(1); price(10)`]).status, claim).toBe(0);
});

test('a Go revert that calls a function with its old signature is dropped', () => {
  const before = 'func g(a int) int { return a }\nfunc f(n int) int { return g(n) }\n';
  const after = 'func g(a, b int) int { return a }\nfunc f(n int) int { return n }\n';
  expect(listClaims('a.go', before, after)).toEqual([]);
});

test('a statement that the grammar cannot parse gets a hunk revert, and the rest of the file its operators', async () => {
  const createSource = (sum, guard) =>
    `package a\n\nfunc f(n int) *int {\n${guard}\tuse(n)\n\tuse(n)\n\tuse(n)\n\treturn new(${sum})\n}\n`;
  const repo = createRepository(
    { 'a.go': createSource('1 + 2', '') },
    { 'a.go': createSource('1 + 3', '\tif n == 0 {\n\t\treturn nil\n\t}\n') },
  );
  const { mutants } = JSON.parse((await repo.mutant(['plan', '--json'])).stdout);
  expect(mutants.map(({ operator }) => operator)).toEqual(['invert-guard', 'invert-guard', 'revert-change']);
  expect(mutants[2].replace).toMatch(/2/);
});

test.each([
  [
    'a.py',
    'for name in names:\n    name = clean(name)\n',
    'for raw, kind in names:\n    name = clean(raw)\n',
    '`raw` reverted to `name`',
  ],
  [
    'a.rs',
    'enum E { A }\nfn f(e: E) -> u8 { match e { E::A => 1 } }',
    'enum E { A, B }\nfn f(e: E) -> u8 { match e { E::A => 1, E::B => 2 } }',
    'All changes in f() reverted',
  ],
])('%s gets no revert that could only crash or fail to compile', (file, before, after, claim) => {
  expect(listClaims(file, before, after)).not.toContain(claim);
});
