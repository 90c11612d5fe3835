import { loadGrammars } from 'diff-mutant/operator';
import { describe, expect, test } from 'vitest';
import { listMutatedTexts } from '../generation/support.js';

describe('an unwrapped value keeps its meaning', () => {
  test.each([
    ['x = escape(1 + 2) * 3;', 'x = (1 + 2) * 3;'],
    ['g = () => escape({ a: 1 });', 'g = () => ({ a: 1 });'],
    ['function g() { return escape(\n5); }', 'function g() { return 5; }'],
    ['x = a ?? escape(b || c);', 'x = a ?? (b || c);'],
    ['x = a - escape(b - c);', 'x = a - (b - c);'],
    ['x = -escape(-y);', 'x = - -y;'],
    ['x = escape(1).toFixed();', 'x = (1).toFixed();'],
    ['x = escape(a?.b).c;', 'x = (a?.b).c;'],
    ['x = new (escape(a()))();', 'x = new (a())();'],
    ['a = 1\nescape(b + c).run()', 'a = 1\n;(b + c).run()'],
    ["x = escape('$&');", "x = '$&';"],
    ['x = a?.escape(b);', 'x = b;'],
  ])('%s', (code, expected) => {
    expect(listMutatedTexts(code, code, { sweep: ['escape'] })).toEqual([expected]);
  });
});

test.each([
  [
    'invert-guard',
    'function f(x) { if(x)return; }',
    ['function f(x) { if(false)return; }', 'function f(x) { if(!x)return; }'],
    'function f(x) {}',
  ],
  ['revert-change', 'function f(x) { return!x; }', ['function f(x) { return y; }'], 'function f(x) { return y; }'],
  ['revert-change', 'o = { n };', ['o = { n: 1 };'], 'o = { n: 1 };'],
  ['remove-statement', 'if (a) stop();\ngo();', ['if (a) {}\ngo();'], 'go();'],
  ['remove-statement', 'a = 1\nb();\n[c] = d', ['a = 1\n;\n[c] = d'], 'a = 1;\n[c] = d'],
  ['remove-fallback', 'x = a ?? b ?? c;', ['x = a ?? b;'], 'x = a ?? b;'],
  ['revert-change', 'if (a) b();', ['if (a) { b();\nc(); }'], 'if (a) { b(); c(); }'],
  ['revert-change', 'x = a - b;', ['x = b - a;'], 'x = b - a;'],
  ['revert-change', 'if (a.body !== undefined) go();', ['if (a.body) go();'], 'if (a.body) go();'],
  ['revert-change', 's.replace(r, () => v);', ['s.replace(r, v);'], 's.replace(r, v);'],
  ['revert-change', 'x = copy(a);', ['x = assign({}, a);'], 'x = assign({}, a);'],
  [
    'revert-change',
    'function f(a) { check(a); save(a); }',
    [expect.stringMatching(/save\(a\); check\(a\);/)],
    'function f(a) { save(a); check(a); }',
  ],
  ['revert-change', 'o = { utc: b };', ['o = { utc: a !== 0 && b };'], 'o = { utc: a !== 0 && b };'],
  ['revert-change', 'if (a) b();', ['if (a) b();\nelse c();'], 'if (a) b(); else c();'],
  [
    'revert-change',
    'try { a(); } catch {}',
    ['try { a(); } catch {} finally { b(); }'],
    'try { a(); } catch {} finally { b(); }',
  ],
  ['revert-change', 'function f(n) {}', ['function f(n = 3) {}'], 'function f(n = 3) {}'],
  ['revert-change', 'x = a.m(...b);', ['x = a.m.apply(a, b);'], 'x = a.m.apply(a, b);'],
  ['remove-optional-chain', 'x = o?.strict;', ['x = o.strict;'], 'x = strict;'],
  [
    'revert-change',
    'go();',
    ["const fs = require('fs'); fs.rm(a);\ngo();"],
    "const fs = require('fs'); fs.rm(a); go();",
  ],
  [
    'remove-statement',
    'switch (a) { case 1: { b(); c(); } }',
    ['switch (a) { case 1: { b(); } }'],
    'switch (a) { case 1: { b(); } }',
  ],
  ['drop-argument', 'a?.f(x, y);', ['a?.f(x);'], 'a?.f(x);'],
])('%s in %s', (only, after, expected, before) => {
  expect(listMutatedTexts(before, after, { only })).toEqual(expected);
});

test.each([
  [
    'an `await` outside an async function',
    'async function f() { return g(await x); }',
    'function f() { return g(2); }',
  ],
  ['a name that is already declared', 'function f() { var n = g(); h(n); go(); }', 'function f() { go(); class n {} }'],
  ['a removed parameter', 'function g(a, b) {} g(x, y);', 'function g(a) {} g(x);'],
  ['a removed private field', 'class A { #a = 1; f() { return this.#a; } }', 'class A { f() { return 2; } }'],
])('old code is not restored if it needs %s', (_, before, after) => {
  expect(listMutatedTexts(before, after, { only: 'revert-change' })).toEqual([]);
});

test.each([
  ['a.ts', 'const y = <T>x;'],
  ['a.ts', 'class A { constructor(@Inject() private b: B) {} }'],
  ['a.ts', 'export @sealed class A { accessor b = 1; }'],
  ['a.mjs', "import data from './d.json' assert { type: 'json' };"],
  ['a.js', 'function f(x: ?number): void {}'],
  ['a.cjs', 'with (a) {} return;'],
  ['a.tsx', 'const v = <A<string> b="1" />;'],
  ['a.js', '\uFEFF#!/usr/bin/env node'],
  ['a.js', '// 😀\u2028\r'],
])('%s parses with %j', (file, code) => {
  expect(listMutatedTexts(`${code}\nconst N = 1;`, `${code}\nconst N = 2;`, { file })).toEqual([
    `${code}\nconst N = 1;`,
  ]);
});

test.each(['a.vue', 'a.svelte'])('the script blocks of %s', (file) => {
  const createComponent = (limit) =>
    `<!-- <script>broken(</script> -->\n<script>export const a = 1;</script>\n<script setup lang="ts" generic="T extends A<B>">\nconst N: number = ${limit};\n</script>\n<p>${limit}</p>`;
  expect(listMutatedTexts(createComponent(1), createComponent(2), { file })).toEqual([
    createComponent(2).replace('= 2', '= 1'),
  ]);
});

test.each([
  [
    'a.js',
    'function f(a) {\n\told(a);\n\tgo(\n\t\ta\n\t);\n}',
    'function f(a) {\n\tif (!a) return;\n\tgo(\n\t\ta,\n\t\t"é"\n\t);\n\tlog2(a);\n}',
  ],
  ['a.py', 'x = 1\nold()\ngo()', 'x = 2\nold()\ngo()\nnew()'],
])('CRLF and a BOM give the same mutants in %s', async (file, before, after) => {
  await loadGrammars();
  const addBomAndCrlf = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const lfMutants = listMutatedTexts(before, after, { file });
  expect(lfMutants.length).toBeGreaterThan(1);
  expect(listMutatedTexts(addBomAndCrlf(before), addBomAndCrlf(after), { file })).toEqual(lfMutants.map(addBomAndCrlf));
});
