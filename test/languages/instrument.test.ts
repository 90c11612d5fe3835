import * as fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { applyEdits } from '../../src/core/text.js';
import { instrument } from '../../src/languages/js/instrument/index.js';
import { ProbeRuntime } from '../../src/runners/hooks/probe-runtime.js';

afterEach(() => delete process.__mutant__);

/** What `f` returns or throws, with everything it did on the way. */
function observeFunction(code, args, active = undefined) {
  const reachedSites = new Set();
  const runtime = new ProbeRuntime({ onLoad() {}, onEndlessLoop() {}, onReach: (site) => reachedSites.add(site) });
  runtime.activeSite = active;
  process.__mutant__ = () => runtime;
  const effects = [];
  const log = (value) => {
    effects.push(value);
    return value;
  };
  const o = {
    n: 1,
    text: 'ab',
    get lazy() {
      return log('getter');
    },
    self() {
      return this === o;
    },
    valueOf: () => log('valueOf'),
  };
  let result;
  try {
    result = new Function('log', 'o', `${code}\nreturn f;`)(log, o)(...args);
  } catch (error) {
    result = error.name;
  }
  const serialized = JSON.stringify([result, effects], (_, value) =>
    value === o ? 'o' : typeof value === 'function' ? value.name : (value ?? String(value)),
  );
  return { serialized, reachedSites, runtime };
}

const leaf = fc.constantFrom(
  'a',
  'b',
  '0',
  '1',
  "'x'",
  'null',
  'true',
  'o',
  'o.n',
  'o.lazy',
  'o?.text.length',
  'o.self()',
  "o.text.indexOf('b')",
);
const { expression, block } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3 },
    leaf,
    fc
      .tuple(tie('expression'), fc.constantFrom('+', '*', '<', '===', '==', '&&', '||'), tie('expression'))
      .map((parts) => parts.join(' ')),
    fc
      .tuple(
        fc.constantFrom('(#)', '!(#)', 'log(#)', 'typeof(#)', '[#][0]', '({ k: # }).k', '(() => #)()', '(# ? a : b)'),
        tie('expression'),
      )
      .map(([shape, inner]) => shape.replace('#', inner)),
  ),
  statement: fc
    .tuple(
      fc.constantFrom(
        'log(#)',
        'a = #',
        'return #',
        'if (#) return 7',
        'if (#) log(1); else log(2)',
        '{ const c = #; log(c) }',
        'var v = #',
        'switch (#) { case 1: log(3); break; default: log(4) }',
        'const g = () => #; log(g)',
      ),
      tie('expression'),
    )
    .map(([shape, inner]) => shape.replace('#', inner)),
  block: fc.array(tie('statement'), { minLength: 1, maxLength: 4 }).map((statements) => statements.join('\n')),
}));

/** Replaces a run of tokens, or a whole line, with no regard for precedence. */
const edit = fc.tuple(
  fc.nat(),
  fc.integer({ min: 0, max: 3 }),
  fc.oneof(expression, fc.constantFrom('', '<=', '||', 'log(9)')),
);

function isValidCode(code) {
  try {
    return Boolean(new Function(code));
  } catch {
    return false;
  }
}

function createEdits(code, choices) {
  const from = code.indexOf('\n');
  const tokens = [...code.matchAll(/\w+|[<=&|+*]+/g)].filter(({ index }) => index > from);
  return choices
    .map(([at, span, text]) => {
      const first = tokens[at % tokens.length];
      if (span === 0)
        return { start: code.lastIndexOf('\n', first.index) + 1, end: code.indexOf('\n', first.index), text };
      const last = tokens[Math.min(tokens.length - 1, (at % tokens.length) + span - 1)];
      return { start: first.index, end: last.index + last[0].length, text };
    })
    .filter((one) => applyEdits(code, [one]) !== code && isValidCode(applyEdits(code, [one])));
}

test('switched off it is the original, switched on it is the real edit, and a mutant that never differs changes nothing', async () => {
  let switched = 0;
  let provedSame = 0;
  await fc.assert(
    fc.property(
      block,
      fc.array(edit, { minLength: 6, maxLength: 6 }),
      fc.array(fc.constantFrom(0, 1, 2, '', null), { minLength: 2, maxLength: 2 }),
      (body, choices, args) => {
        const code = `function f(a, b) {\n${body}\n}`;
        fc.pre(isValidCode(code));
        const edits = createEdits(code, choices);
        const { text, sites } = instrument(
          { name: 'f.js', index: 0, text: code },
          edits.map((one, site) => ({ site, edits: [one] })),
        );
        const original = observeFunction(code, args).serialized;
        const off = observeFunction(text, args);
        expect(off.serialized).toBe(original);
        for (const [site, one] of edits.entries()) {
          if (sites.get(site).kind === 'fixed') continue;
          const real = observeFunction(applyEdits(code, [one]), args).serialized;
          expect(observeFunction(text, args, site).serialized).toBe(real);
          if (!off.runtime.isInfected(site)) expect(real).toBe(original);
          switched++;
          if (off.reachedSites.has(site) && !off.runtime.isInfected(site)) provedSame++;
        }
      },
    ),
    { seed: 7, numRuns: 600 },
  );
  expect(switched).toBeGreaterThan(800);
  expect(provedSame).toBeGreaterThan(20);
});

function instrumentSite(name, text, ...replacements) {
  const edits = replacements.map(([find, replace]) => ({
    start: text.indexOf(find),
    end: text.indexOf(find) + find.length,
    text: replace,
  }));
  const instrumented = instrument({ name, index: 0, text }, [{ site: 0, edits }]);
  return { ...instrumented.sites.get(0), text: instrumented.text };
}

test.each([
  ['a JSX attribute', 'a.tsx', 'export const A = () => <b id="x">{1 as number}</b>;', ['"x"', '"y"'], 'value'],
  ['a default', 'a.js', 'function f(a = 1) {}', ['1', '2'], 'value'],
  ['an unused call', 'a.js', 'async function f() { await g(1, 2); }', ['g(1, 2)', 'g(1)'], 'effect'],
  ['a constant', 'a.js', '#!/usr/bin/env node\n"use strict";\nconst a = 1;', ['1', '2'], 'constant'],
  ['top-level code', 'a.js', 'module.exports = { a, b };', [', b', ''], 'fixed'],
  ['the name of a module', 'a.js', 'const f = () => require("a");', ['"a"', '"b"'], 'fixed'],
  ['the specifier of import()', 'a.js', 'const f = () => import("a");', ['"a"', '"b"'], 'fixed'],
  ['a part of the specifier of import()', 'a.js', 'const f = (x) => import(x ? "a" : "c");', ['"a"', '"b"'], 'fixed'],
  [
    'a call of super',
    'a.ts',
    '\uFEFFclass A extends B { constructor(private a: 1) { super(a); } }',
    ['super(a)', 'super()'],
    'fixed',
  ],
])('%s', (_, name, text, replacement, kind) => {
  expect(instrumentSite(name, text, replacement).kind).toBe(kind);
});

test('a further edit stays in only if it just imports more, and a new module can act on load', () => {
  const text = "import { a } from './a';\nlet n = 1;\nexport const f = (x) => a(x);\n";
  expect(instrumentSite('f.js', text, ['a(x)', 'b(x)'], ['{ a }', '{ a, b }'])).toMatchObject({
    kind: 'value',
    actsOnLoad: false,
    text: expect.stringContaining('{ a, b }'),
  });
  expect(instrumentSite('f.js', text, ['a(x)', 'b(x)'], ["'./a';", "'./a';\nimport { b } from './b';"])).toMatchObject({
    kind: 'value',
    actsOnLoad: true,
  });
  expect(instrumentSite('f.js', text, ['a(x)', 'x'], ['n = 1', 'n = 12'])).toMatchObject({
    kind: 'fixed',
    text: expect.stringContaining('n = 1;'),
  });
});
