import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openProject } from '../../src/api/project.js';
import { createRepository, createScratchDirectory, projectRoot } from '../support/repo.js';
import { caught, createFeesRepo, createFeesTest, fees, runPlan, survivor } from '../support/run.js';

const loadConfig = async (text, flags = {}) =>
  (await openProject(createRepository({ '.mutantrc.json': text }).root, flags)).config;

test('the example config is valid, and runs', async () => {
  const example = fs.readFileSync(`${projectRoot}/.mutantrc.example.json`, 'utf8');
  const repo = createFeesRepo({ '.mutantrc.json': example });
  expect((await repo.mutant(['plan', '--base', 'main'])).exitCode).toBe(0);
  expect((await runPlan(repo, [caught])).exitCode).toBe(0);
  expect(repo.read('mutant-report.md')).toContain('caught');
});

test('a config may have a BOM, CRLF, comments and trailing commas, and flags override it', async () => {
  const saved = '\uFEFF{\r\n\t// größe\r\n\t"jobs": 3,\r\n\t"base": "dev",\r\n}';
  expect(await loadConfig(saved, { jobs: 1, base: undefined })).toEqual({ jobs: 1, base: 'dev' });
});

test.each([
  ['{\n"jbos": 2}', {}, /\.mutantrc\.json:2.*jbos/],
  ['{\n\n"jobs": "many"}', {}, /\.mutantrc\.json:3.*jobs/],
  ['{"suites": [{"files": []}]}', {}, /files/],
  ['{\n"jobs" 2}', {}, /\.mutantrc\.json:2/],
  ['{"test": ""}', {}, /test: must not be empty/],
  ['{\n“jobs”: 2}', {}, /\.mutantrc\.json:2.*"“jobs”", with U\+201C/],
  ['{"jobs": NaN}', {}, /invalid symbol "NaN"$/],
  [Buffer.from('{"test": "größe"}', 'latin1'), {}, /\.mutantrc\.json is not UTF-8/],
  [Buffer.from('\uFEFF{}', 'utf16le'), {}, /\.mutantrc\.json is not UTF-8/],
  ['{}', { memoryLimit: Number('lots') }, /--memory-limit/],
  ['{}', { report: ['pdf=a.pdf'] }, /--report.*markdown/],
])('%j with %j names the invalid value', async (text, flags, message) => {
  await expect(loadConfig(text, flags)).rejects.toThrow(message);
});

test('every usage error exits with 2 and names the fix', async () => {
  const repo = createFeesRepo({ 'package.json': {}, 'fees.test.js': '' });
  const formatExit = async (pendingRun) => {
    const { exitCode, stderr } = await pendingRun;
    return `${exitCode} ${stderr}`;
  };
  expect(await formatExit(repo.mutant([]))).toMatch(/^2 .*--accept-all.*mutant plan/);
  expect(await formatExit(repo.mutant(['--no-such-flag']))).toMatch(/^2 .*--no-such-flag/);
  expect(await formatExit(repo.mutant(['plan'], { cwd: createScratchDirectory() }))).toMatch(/^2 .*git working tree/);
  expect(await formatExit(repo.mutant(['plan', '../elsewhere.js']))).toMatch(/^2 .*outside the repository/);
  expect(await formatExit(repo.mutant(['report', 'package.json']))).toMatch(/^2 .*missing.*--report json=FILE/s);
  expect(await formatExit(runPlan(repo, [caught]))).toMatch(/^2 .*No test script.*--test/);
  expect(await formatExit(runPlan(repo, [caught], ['--only', 'nope']))).toMatch(/^2 .*nope/);
  expect(await formatExit(runPlan(repo, [caught], ['--budget', 'soon']))).toMatch(/^2 .*--budget soon/);
  repo.write({ 'fees.js': '' });
  expect(await formatExit(runPlan(repo, [caught]))).toMatch(/^2 .*\n {3}M fees\.js\n.*--allow-dirty/);
  expect((await repo.mutant(['help', 'plan'])).stdout).toContain('--out <file>');
});

test('sources with a BOM, CRLF, tabs and special characters in their names get the same verdicts, and keep their bytes', async () => {
  const file = 'my lib/größe [1].js';
  const source = `\uFEFF// 🦋 größe\r\n${fees.replaceAll('\n', '\r\n').replaceAll('  ', '\t').trimEnd()}`;
  const repo = createFeesRepo({ [file]: source, 'fees.test.js': createFeesTest().replace('fees.js', file) });
  for (const flags of [[], ['--in-place']]) {
    const run = await runPlan(
      repo,
      [
        { ...caught, file },
        { ...survivor, file },
      ],
      flags,
    );
    expect(run.statuses).toEqual({ caught: 'caught', survivor: 'survived' });
    expect(run.results.suites[0].engine).toBe(flags.length > 0 ? 'plain' : 'node:test');
    expect(repo.read(file)).toBe(source);
  }
});

test('a project in a subdirectory gets the same mutants from there and from the root', async () => {
  const repo = createRepository(
    { 'services/api/fees.js': fees.replace(/.*100.*\n/, '') },
    { 'services/api/fees.js': fees },
  );
  const [fromRoot, fromSubdirectory] = await Promise.all(
    [repo.root, repo.path('services/api')].map((cwd) => repo.mutant(['plan', '--json'], { cwd })),
  );
  expect(JSON.parse(fromRoot.stdout).mutants.length).toBeGreaterThan(0);
  expect(fromSubdirectory.stdout).toBe(fromRoot.stdout);
});
