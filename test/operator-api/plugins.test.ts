import fs from 'node:fs';
import path from 'node:path';
import { defineOperator, replace, testOperator } from 'diff-mutant/operator';
import { expect, test } from 'vitest';
import { generateForBranch } from '../generation/support.js';
import { createRepository, projectRoot } from '../support/repo.js';

const guide = /```ts\n(.*?)```/s.exec(fs.readFileSync(path.join(projectRoot, 'docs/plugins.md'), 'utf8'))[1];
const createPluginSource = (id, body) => `{ id: '${id}', summary: 's', examples: [], *mutate(code) { ${body} } }`;
const createProject = (files = {}) =>
  createRepository({ 'a.js': 'x = a;\n', ...files }, { 'a.js': 'x = Math.floor(a.trim());\n' });

test("the guide's operator is short, and loads from a TypeScript file", async () => {
  const { mutants } = await generateForBranch(createProject({ 'tools/round.ts': guide }), {
    plugins: ['./tools/round.ts'],
    operator: ['flip-rounding'],
  });
  expect(mutants.map((mutant) => mutant.mutated)).toEqual(['x = Math.ceil(a.trim());\n']);
  expect(guide.split('\n').length).toBeLessThan(30);
});

test('a plug-in that throws is named, and the run continues', async () => {
  const repo = createProject({
    'node_modules/pack/index.js': `module.exports = [${createPluginSource('angry', "throw new Error('boom');")}];`,
    'early.js': "throw new Error('bang');",
  });
  const { mutants, notes } = await generateForBranch(repo, { plugins: ['pack', './early.js'] });
  expect(notes.warnings).toEqual([
    expect.stringMatching(/early\.js failed to load.*bang/),
    'The operator angry failed on a.js: boom',
  ]);
  expect(mutants.length).toBeGreaterThan(0);
});

test('operators can be disabled and given options, and an error names the invalid setting', async () => {
  const repo = createProject({
    'twin.js': `export default ${createPluginSource('remove-step', '')};`,
    'none.js': 'export default 1;',
  });
  const listUsedOperators = async (config) =>
    (await generateForBranch(repo, config)).mutants.map(({ operator }) => operator);
  expect(await listUsedOperators({})).toEqual(['bypass-helper', 'remove-step']);
  expect(await listUsedOperators({ operators: { 'bypass-helper': false } })).toEqual(['remove-term', 'remove-step']);
  expect(await listUsedOperators({ operators: { 'remove-step': { methods: [] } } })).toEqual(['bypass-helper']);
  for (const [config, message] of [
    [{ operator: ['nope'] }, 'There is no operator nope'],
    [{ operators: { 'remove-step': { method: [] } } }, 'has no option method'],
    [{ operators: { overreach: { sites: '3' } } }, 'operators.overreach.sites must be a number'],
    [{ plugins: ['./absent.js'] }, 'The plug-in ./absent.js was not found'],
    [{ plugins: ['./twin.js'] }, 'exists already'],
    [{ plugins: ['./none.js'] }, 'exports no operator'],
  ]) {
    await expect(listUsedOperators(config)).rejects.toThrow(message);
  }
});

test('the tester shows what differs; edits that do not parse or use an unbound name are dropped', () => {
  const operator = (text, mutants) =>
    defineOperator({
      id: 'zero',
      summary: '',
      *mutate(code) {
        if (code.is('NumericLiteral')) yield { claim: '', edit: replace(code, text) };
      },
      examples: [{ title: 'a number', after: 'x = 1;', mutants }],
    });
  expect(() => testOperator(operator('0', ['x = 2;']))).toThrow(
    'zero, "a number": expected\n  x = 2;\nbut got\n  x = 0;',
  );
  for (const text of ['1 +', 'nowhere', '1', '0); (1'])
    expect(() => testOperator(operator(text, ['x = 0;']))).toThrow('but got no mutants');
  expect(() => testOperator(operator('0', ['x = 0;']))).toThrow('one that expects none');
});

test('mutant operators lists the catalogue and shows examples', async () => {
  const repo = createRepository({ '.mutantrc.json': { operators: { overreach: false } } });
  const [all, one, none] = await Promise.all(
    [[], ['remove-filter'], ['nope']].map((args) => repo.mutant(['operators', ...args])),
  );
  expect(all.stdout).toMatch(/^overreach +\(off\) /m);
  expect(one.stdout).toContain('mutant  names = users.map(nameOf);');
  expect([none.exitCode, none.stderr]).toEqual([2, expect.stringContaining('There is no operator nope')]);
});
