import { expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';

const wrapInFunction = (body) => `function f(a, b) {\n${body}\nrun(a);\n}\n`;

// By filter name: the body of a function before and after a change for which that filter drops a mutant.
const changes = {
  'ignore-comment': ['', 'save(a); // mutant-ignore'],
  logging: ['', 'console.log(a);'],
  'coverage-ignored': ['', '/* istanbul ignore next */ save(a);'],
  'unbound-name': ['const c = a(); b(); use(c);', 'b(); use(1);'],
  duplicate: ['', 'if (a) save(a);'],
  superseded: ['', 'if (a) return;'],
  'equivalent-rewrite': ["use('x' + a);", 'use(`x${a}`);'],
  'equivalent-condition': ['if (a && b) go();', 'if (b && a) go();'],
  'null-guard': ['', 'if (a && a.ok) go();'],
  'feature-detection': ['', "if (typeof WeakRef === 'function') go();"],
  clamp: ['', 'b = a > b ? a : b;'],
  'emptiness-check': ['', 'if (a.length > 0) go();'],
  'version-number': ["const version = '1';", "const version = '2';"],
  styling: ["clsx('a');", "clsx('a', 'b');"],
  rethrow: ['go();', 'try { go(); } catch (error) { throw error; }'],
};

function createFiles(versionIndex) {
  return Object.fromEntries(
    Object.entries(changes).map(([name, bodies]) => [`${name}.js`, wrapInFunction(bodies[versionIndex])]),
  );
}

test('--explain --json names the filter of each dropped mutant, and leaves the plan as it is', async () => {
  const repo = createRepository(
    { ...createFiles(0), 'a.py': 'x = 1\n' },
    { ...createFiles(1), 'a.py': 'x = 2  # mutant-ignore\n' },
  );
  const { plan, dropped } = JSON.parse((await repo.mutant(['plan', '--explain', '--json'])).stdout);
  expect(plan).toEqual(JSON.parse((await repo.mutant(['plan', '--json'])).stdout));
  const hasOwnFilter = (name) => dropped.some(({ file, filter }) => file === `${name}.js` && filter === name);
  expect(Object.keys(changes).filter((name) => !hasOwnFilter(name))).toEqual([]);
  expect(dropped[0]).toEqual({
    file: 'a.py',
    line: 1,
    operator: 'revert-change',
    claim: '`2` reverted to `1`',
    filter: 'ignore-comment',
    reason: 'A `mutant-ignore` comment covers the code.',
  });
});

test('the text lists dropped mutants only with --explain', async () => {
  const repo = createRepository({ 'a.js': wrapInFunction('') }, { 'a.js': wrapInFunction('console.log(a);') });
  expect((await repo.mutant(['plan', '--explain'])).stdout).toContain(
    'Dropped in a.js\n     2  `console.log(a)` removed\n          remove-statement, dropped by logging: The code only logs',
  );
  const { exitCode, stdout } = await repo.mutant(['plan']);
  expect([exitCode, stdout.includes('Dropped')]).toEqual([0, false]);
});

test("--explain shows a plug-in's own filter", async () => {
  const plugin = `import { createLiteral, defineFilter, defineOperator, replace } from 'diff-mutant/operator';
const rejectPort = defineFilter('port', 'It is a port.', (code) => code.label === '80');
export default defineOperator({ id: 'zero', summary: '', examples: [], kinds: ['NumericLiteral'],
  *mutate(code) { yield { claim: code.text, edit: replace(code, createLiteral(0)), filters: [rejectPort(code)] }; } });`;
  const repo = createRepository(
    { 'zero.js': plugin, '.mutantrc.json': { plugins: ['./zero.js'], operator: ['zero'] } },
    { 'a.js': 'listen(80, 5);' },
  );
  const { plan, dropped } = JSON.parse((await repo.mutant(['plan', '--explain', '--json'])).stdout);
  expect(plan.mutants.map(({ find, replace }) => [find, replace])).toEqual([['5', '0']]);
  expect(dropped).toEqual([
    { file: 'a.js', line: 1, operator: 'zero', claim: '80', filter: 'port', reason: 'It is a port.' },
  ]);
});
