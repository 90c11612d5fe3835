import fs from 'node:fs';
import { expect, test } from 'vitest';
import { applyEdits } from '../../src/core/text.js';
import { readBlobs } from '../../src/git/batch.js';
import { createPlan } from '../../src/plan/from-proposals.js';
import { generateForBranch } from '../generation/support.js';
import { locateInText } from '../plan/support.js';
import { createRepository } from '../support/repo.js';

const before = 'export const LIMIT = 10;\n';
const after = 'export const LIMIT = 20;\n';
const createPython = (bound) => `def fee(total):\n    return 0 if total ${bound} 100 else 5`;
const padding = Array.from(
  { length: 12 },
  (_, index) => `export function f${index}(x) { if (x) return ${index}; }\n`,
).join('');

test('an image, a move, a mode and one edited line give mutants on that line alone', async () => {
  const repo = createRepository({
    'logo.png': Buffer.from([0x89, 0, 1]),
    'a.js': padding,
    'run.js': padding + before,
    'src/größe.js': padding + before,
  });
  repo.git('checkout', '-qb', 'feature');
  fs.chmodSync(repo.path('run.js'), 0o755);
  repo.commit({
    'logo.png': Buffer.from([0x89, 0, 2]),
    'a.js': null,
    'lib/b.js': padding,
    'src/größe.js': padding + after,
  });
  expect((await generateForBranch(repo)).locations).toEqual(['src/größe.js:13']);
});

test('changes that the base made after the fork do not count', async () => {
  const repo = createRepository({ 'a.js': before, 'b.js': before }, { 'a.js': after });
  repo.git('checkout', '-q', 'main');
  repo.commit({ 'b.js': after });
  repo.git('checkout', '-q', 'feature');
  expect((await generateForBranch(repo)).locations).toEqual(['a.js:1']);
});

test('colour, diff tools and prefixes in the git config change nothing, and the index is not written', async () => {
  const repo = createRepository(
    {
      '.gitattributes': '*.py diff=upper\n*.sql -diff\n',
      'a.js': before,
      'b.py': createPython('>'),
      'c.sql': 'select 1;\n-- a\n',
      'd.js': before,
    },
    { 'a.js': after, 'b.py': createPython('>='), 'c.sql': 'select 2;\n' },
  );
  const settings = {
    'color.ui': 'always',
    'diff.external': 'true',
    'diff.upper.textconv': 'true',
    'diff.noprefix': 'true',
    'diff.interHunkContext': '9',
  };
  for (const [key, value] of Object.entries(settings)) repo.git('config', key, value);
  fs.utimesSync(repo.path('d.js'), 1, 1);
  const index = fs.readFileSync(repo.path('.git/index'));
  const { mutants } = await generateForBranch(repo);
  expect(mutants.map((mutant) => mutant.mutated)).toEqual([before, createPython('>'), 'select 1;\n-- a\n']);
  expect(fs.readFileSync(repo.path('.git/index'))).toEqual(index);
});

test('names with quotes, tabs, spaces, brackets and non-ASCII letters', async () => {
  const names = ['a "b".py', 'app/[id].py', 'ta\tb.py', 'with space.py', 'ü.py'];
  const files = (bound) => Object.fromEntries([...names, 'app/i.py'].map((name) => [name, createPython(bound)]));
  const repo = createRepository(files('>'), files('>='));
  expect((await generateForBranch(repo, {}, names)).mutants.map(({ file, mutated }) => [file, mutated])).toEqual(
    names.map((name) => [name, createPython('>')]),
  );
});

test('a renamed and edited file is not new, staged or not', async () => {
  const repo = createRepository({
    'a.js': padding + before,
    'p.py': `${padding}${createPython('>')}`,
    'c.js': 'export const N = 1;\nexport function g(x) { if (x) return 1; }',
  });
  repo.git('checkout', '-qb', 'feature');
  repo.commit({
    'a.js': null,
    'app/[id].js': padding + after,
    'p.py': null,
    'q.py': `${padding}${createPython('>=')}`,
  });
  repo.write({
    'c.js': null,
    'c.ts': 'export const N: number = 2;\nexport function g(x: number) { if (x) return 1; }',
  });
  expect((await generateForBranch(repo)).locations).toEqual(['app/[id].js:13', 'c.ts:1', 'q.py:14']);
});

test('links and submodules are not source; an untracked file is', async () => {
  const repo = createRepository({ 'a.js': padding }, {});
  fs.symlinkSync('a.js', repo.path('link.js'));
  repo.git('add', 'link.js');
  repo.git('update-index', '--add', '--cacheinfo', `160000,${repo.git('rev-parse', 'HEAD').trim()},sub.js`);
  fs.mkdirSync(repo.path('sub.js'));
  fs.symlinkSync('a.js', repo.path('loose.js'));
  repo.write({ 'new.js': 'export const twice = (x) => x * 2;\n' });
  const { locations, notes } = await generateForBranch(repo);
  expect([locations, notes.notAnalysed]).toEqual([['new.js:1', 'new.js:1'], []]);
});

test('with core.autocrlf the text comes from the disk, and line endings alone are no change', async () => {
  const repo = createRepository({ 'a.js': padding + before, 'b.py': `${createPython('>')}\n`, 'same.js': padding }, {});
  repo.git('config', 'core.autocrlf', 'true');
  const toCrlf = (text) => text.replaceAll('\n', '\r\n');
  repo.write({
    'a.js': toCrlf(padding + after),
    'b.py': toCrlf(`${createPython('>=')}\n`),
    'same.js': toCrlf(padding),
  });
  expect((await generateForBranch(repo)).mutants.map((mutant) => mutant.mutated)).toEqual([
    toCrlf(padding + before),
    toCrlf(`${createPython('>')}\n`),
  ]);
});

test('a base that git cannot read is an error, not an empty diff', async () => {
  const repo = createRepository({ 'a.js': before }, { 'a.js': after });
  await expect(generateForBranch({ ...repo, git: () => '0'.repeat(40) })).rejects.toThrow(/bad object/);
});

test('spaces that an editor added to the end of every line do not widen a hunk', async () => {
  const lines = (limit) => ['def fee(total)', `  return 0 if total > ${limit}`, '  5', 'end', ''];
  const repo = createRepository({ 'a.rb': lines(1).join('\n') }, { 'a.rb': lines(2).join('  \n') });
  const { mutants } = await generateForBranch(repo);
  expect(mutants.map(({ find, replace }) => [find.trim(), replace.trim()])).toEqual([
    ['return 0 if total > 2', 'return 0 if total > 1'],
  ]);
});

test('old code that is restored directly before another edit does not overlap it', async () => {
  const body = (code) => `export function f(a) {\n  keep(a);\n${code}\n  return a;\n}\n`;
  const before = body('  if (a.gone) return 1;\n  if (a.size > 1 && a.ok) {\n    send(a, 1);\n  }');
  const after = body('  if (a.size > 1 && a.ok) {\n    send(a, 1);\n  } else {\n    stop(a);\n  }');
  const { mutants } = await generateForBranch(createRepository({ 'a.js': before }, { 'a.js': after }));
  const fileRevert = mutants.find(({ edits }) => edits.length > 1);
  const [entry] = createPlan([fileRevert], new Map([['a.js', after]])).mutants;
  expect(applyEdits(after, locateInText(entry, after).edits)).toBe(before);
});

test('blobs are read byte for byte, whatever their size or encoding', async () => {
  const contents = { empty: Buffer.alloc(0), binary: Buffer.alloc(3_000_000, Buffer.from([0xff, 0, 10])) };
  const repo = createRepository(contents);
  const ids = Object.keys(contents).map((file) => repo.git('rev-parse', `HEAD:${file}`).trim());
  const blobs = await readBlobs(repo.root, ids);
  expect(Object.values(contents).map((bytes, index) => bytes.equals(blobs.get(ids[index])))).toEqual([true, true]);
  await expect(readBlobs(repo.root, ['0'.repeat(40)])).rejects.toThrow('cannot read a file of the base');
});
