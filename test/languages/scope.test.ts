import { Scope } from '@babel/traverse';
import { expect, test } from 'vitest';
import { parseSource } from '../../src/languages/js/tree/source.js';

/** For each identifier `x` in source order, returns the index of the `x` that declares it, or -1. */
function resolveOccurrences(file, text) {
  const occurrences = parseSource(file, text).root.findAll(({ kind, label }) => kind === 'Identifier' && label === 'x');
  return occurrences.map(({ binding }) => occurrences.indexOf(binding?.id));
}

test.each([
  ['a hoisted var', 'a.js', 'function f() { x; { var x; } } x;', [1, 1, -1]],
  ['a block-scoped variable', 'a.js', 'let x; { let x; x; } x;', [0, 1, 1, 0]],
  ['a default that cannot see the body', 'a.js', 'let x; function f(a = x) { let x; x; }', [0, 0, 2, 2]],
  ['a catch parameter', 'a.js', 'try {} catch ({ x }) { x; } x;', [0, 0, -1]],
  ['a variable that shadows its function expression', 'a.js', '(function x() { const x = 1; x; }); x;', [0, 1, 1, -1]],
  ['a repeated var', 'a.js', 'var x; var x; x;', [0, 0, 0]],
  ['an enum', 'a.ts', 'enum x { A } x;', [0, 0]],
  ['a nested namespace', 'a.ts', 'namespace a.x { x; } x;', [0, 0, -1]],
  ['a parameter property', 'a.ts', 'class A { constructor(private x = 1) { x; } } x;', [0, 0, -1]],
  ['a Flow function that is also declared', 'a.js', 'declare function x(): void; function x() {} x;', [0, 0]],
  [
    'one name in two script blocks',
    'a.vue',
    '<script>const x = 1;</script><script setup>const x = 2;</script>',
    [0, 0],
  ],
])('resolves %s', (_, file, text, expected) => {
  expect(resolveOccurrences(file, text)).toEqual(expected);
});

test("scope analysis restores Babel's check for redeclarations", () => {
  const { checkBlockScopedCollisions } = Scope.prototype;
  parseSource('a.js', 'var x; var x;');
  expect(Scope.prototype.checkBlockScopedCollisions).toBe(checkBlockScopedCollisions);
});
