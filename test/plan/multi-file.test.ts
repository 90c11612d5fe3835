import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createReproductionFormatter } from '../../src/api/reproduce.js';
import { resolveMutants } from '../../src/api/resolve-mutants.js';
import { applyPatch } from '../../src/core/patch.js';
import { listMutatedFiles } from '../../src/core/plan.js';
import { formatPlan, normalizePlan, parsePlan } from '../../src/plan/file.js';
import { applyKnownGaps, recordGap } from '../../src/plan/known-gaps.js';
import { mergePlans } from '../../src/plan/merge.js';
import { selectShard } from '../../src/plan/shard.js';
import { createSourceReader } from '../../src/plan/sources.js';
import { getDiffRows } from '../../src/reporters/diff-rows.js';
import { renderAnnotations } from '../../src/reporters/formats/github.js';
import { renderHtml } from '../../src/reporters/formats/html.js';
import { renderJunit } from '../../src/reporters/formats/junit.js';
import { renderMarkdown } from '../../src/reporters/formats/markdown.js';
import { createSarifLog } from '../../src/reporters/formats/sarif.js';
import { createStrykerReport } from '../../src/reporters/formats/stryker.js';
import { renderText } from '../../src/reporters/formats/text.js';
import { expandRerunIds } from '../../src/tui/results.js';
import { createResults } from '../reporters/samples.js';
import { createRepository } from '../support/repo.js';
import { createState, renderScreen } from '../tui/support.js';
import { createPlanForText, createProposal } from './support.js';

const files = { 'a.js': 'const limit = 1;\nsend(limit);\n', 'lib/b.js': 'const size = 1;\nreceive(size);\n' };
const mainEdit = { file: 'a.js', find: 'limit = 1', replace: 'limit = 2' };
const crossFileEdit = { file: 'lib/b.js', find: 'size = 1', replace: 'size = 3' };

const createMutant = (...edits) => normalizePlan({ mutants: [{ ...mainEdit, edits }] }).mutants[0];
const createProject = ({ root }) => ({ root, cwd: root, configDirectory: root, config: {} });
const resolveMutant = (repo, mutant) => resolveMutants([mutant], createSourceReader(repo.root), false)[0];

test('a patch groups edits by normalised path, and its diff applies with git', () => {
  const repo = createRepository(files);
  const mutant = createMutant(
    { ...crossFileEdit, file: './lib//b.js' },
    { find: 'send', replace: 'post' },
    { file: 'lib/b.js', find: 'receive', replace: 'read' },
  );
  const { patch, entry } = resolveMutant(repo, mutant);
  expect(listMutatedFiles(mutant)).toEqual(['a.js', 'lib/b.js']);
  const expected = [
    ['a.js', 'const limit = 2;\npost(limit);\n'],
    ['lib/b.js', 'const size = 3;\nread(size);\n'],
  ];
  expect([...applyPatch(patch, new Map(Object.entries(files)))]).toEqual(expected);
  expect(() => applyPatch(patch, new Map())).toThrow('a.js');
  execFileSync('git', ['apply'], { cwd: repo.root, env: repo.env, input: `${entry.diff}\n` });
  expect(expected.map(([file]) => [file, repo.read(file)])).toEqual(expected);
});

test.each([
  [[{ ...crossFileEdit, file: 'missing.js' }], 'stale', 'edits[0] in missing.js: Its file no longer exists.'],
  [[{ ...crossFileEdit, find: 'absent' }], 'stale', 'edits[0] in lib/b.js: Its code is no longer'],
  [[crossFileEdit, crossFileEdit], 'stale', 'edits[1] in lib/b.js overlaps another edit.'],
  [[{ file: './a.js', find: '= 1', replace: '' }], 'stale', 'edits[0] overlaps another edit.'],
  [[{ file: 'link.js', find: 'send', replace: 'post' }], 'stale', 'same file as a.js'],
  [[{ ...crossFileEdit, replace: 'size = (' }], 'invalid', 'The mutated lib/b.js does not parse'],
])('the edits %j make the mutant %s', (edits, status, detail) => {
  const repo = createRepository(files);
  fs.symlinkSync('a.js', repo.path('link.js'));
  expect(resolveMutant(repo, createMutant(...edits)).verdict).toEqual({
    status,
    detail: expect.stringContaining(detail),
  });
});

test('a mutant changes nothing only if no file changes', () => {
  const repo = createRepository(files);
  const resolveWith = (edit) => resolveMutant(repo, { ...createMutant(edit), replace: mainEdit.find });
  expect(resolveWith(crossFileEdit).patch.size).toBe(2);
  expect(resolveWith({ ...crossFileEdit, replace: crossFileEdit.find }).verdict.status).toBe('invalid');
});

test.each(['../outside.js', '/outside.js', '.git/config'])('edits[].file %s is refused', (file) => {
  const plan = { mutants: [{ ...mainEdit, edits: [{ ...crossFileEdit, file }] }] };
  expect(() => parsePlan(JSON.stringify(plan), 'plan')).toThrow(/edits\[0\]\.file.*outside the repository/);
  expect(() => normalizePlan(plan)).toThrow(/edits\[0\]\.file.*outside the repository/);
});

test('a symbolic link out of the repository is refused, even if the main edit is stale', () => {
  const repo = createRepository(files);
  fs.writeFileSync(path.join(repo.outside, 'b.js'), files['lib/b.js']);
  fs.symlinkSync('../b.js', repo.path('link.js'));
  const mutant = { ...createMutant({ ...crossFileEdit, file: 'link.js' }), find: 'absent' };
  expect(() => resolveMutant(repo, mutant)).toThrow('a link leads outside');
});

test('only cross-file edits contribute to a generated id', () => {
  const { id } = createMutant();
  expect(createMutant({ file: 'a.js', find: 'send', replace: 'post' }).id).toBe(id);
  const otherIds = [crossFileEdit, { ...crossFileEdit, file: 'c.js' }].map((edit) => createMutant(edit).id);
  expect(new Set([id, ...otherIds]).size).toBe(3);
});

test('planning again keeps a further edit that was moved to another file', () => {
  const text = files['a.js'];
  const offset = text.indexOf('send');
  const proposedPlan = createPlanForText(
    text,
    createProposal(text, '= 1', '= 2', { more: [{ start: offset, end: offset + 4, text: 'post' }] }),
  );
  const [proposed] = proposedPlan.mutants;
  const edits = [{ ...proposed.edits[0], file: 'lib/b.js' }];
  const saved = parsePlan(formatPlan({ ...proposedPlan, mutants: [{ ...proposed, edits }] }), 'plan');
  expect(mergePlans(saved, proposedPlan, () => ({ text })).mutants).toMatchObject([{ id: proposed.id, edits }]);
});

test('a known gap matches only the same cross-file edits, and is listed once they are stale', async () => {
  const repo = createRepository(files);
  const project = createProject(repo);
  const gap = createMutant(crossFileEdit);
  await recordGap(project, { ...gap, decision: 'known-gap' });
  const mutants = [gap, createMutant(), createMutant({ ...crossFileEdit, replace: 'size = 4' })];
  const marked = await applyKnownGaps({ version: 1, mutants }, project);
  expect(marked.mutants.map(({ decision }) => decision)).toEqual(['known-gap', 'accept', 'accept']);
  repo.write({ 'lib/b.js': '' });
  expect((await applyKnownGaps({ version: 1, mutants: [] }, project)).mutants).toMatchObject([{ id: gap.id }]);
});

test('the shard fingerprint covers every edited file', () => {
  const plan = { version: 1, mutants: [createMutant(crossFileEdit)] };
  const getFingerprint = (sources) => selectShard(plan, '1/2', new Map(Object.entries(sources))).shard.plan;
  expect(getFingerprint({ ...files, 'lib/b.js': '' })).not.toBe(getFingerprint(files));
});

test('the results hold every source, and the reproduction command holds every edit', async () => {
  const repo = createRepository(files);
  const mutant = createMutant(crossFileEdit);
  const input = JSON.stringify({ mutants: [mutant] });
  const { stdout } = await repo.mutant(['run', '-', '--json', '--test', 'true'], { input, stdin: 'pipe' });
  expect(JSON.parse(stdout).sources).toEqual(files);
  expect((await createReproductionFormatter(createProject(repo), {}))(mutant)).toContain(JSON.stringify(crossFileEdit));
});

test.each([
  ['text', (run) => renderText(run, { color: false })],
  ['markdown', renderMarkdown],
  ['html', (run) => renderHtml(run, '').split('</header>')[0]],
  ['junit', renderJunit],
  ['sarif', (run) => JSON.stringify(createSarifLog(run))],
  ['stryker', (run) => JSON.stringify(createStrykerReport(run))],
  ['annotation', renderAnnotations],
])('the %s format shows the edit of each file', (_, render) => {
  const { entry } = resolveMutant(createRepository(files), createMutant(crossFileEdit));
  const run = createResults([{ ...entry, claim: 'the limits agree', status: 'survived' }], { sources: files });
  expect(render(run)).toMatch(/const limit = 2;.*lib\/b\.js.*const size = 3;/s);
});

test('a long edit hides no file, and source lines are not parsed as file headers', () => {
  const longText = 'step\n'.repeat(50);
  const repo = createRepository({ 'a.txt': longText, 'b.sql': '-- a/comment\n', 'c.txt': longText });
  const edits = [
    { file: 'b.sql', find: '-- a/comment', replace: '++ b/comment' },
    { file: 'c.txt', find: longText, replace: '' },
  ];
  const rows = getDiffRows(resolveMutant(repo, { ...createMutant(...edits), file: 'a.txt', find: longText }).entry);
  expect(rows.filter(({ sign }) => sign === '+++').map(({ code }) => code)).toEqual([
    ' b/a.txt',
    ' b/b.sql',
    ' b/c.txt',
  ]);
  expect(rows).toContainEqual({ sign: '-', code: '-- a/comment', line: 1 });
});

test('the terminal UI shows each file, and runs a mutant again after any of its files changes', () => {
  const mutants = [createMutant(crossFileEdit)];
  const state = createState({ sources: files, proposals: [], mutants });
  expect(renderScreen(state)).toMatch(/const limit = 2;.*Also edits: lib\/b\.js.*const size = 3;/s);
  const previousResults = createResults(mutants, { sources: { ...files, 'lib/b.js': 'earlier' } });
  expect(expandRerunIds({ ...state, results: previousResults }, [])).toEqual([mutants[0].id]);
});
