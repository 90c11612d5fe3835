import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { runReportCommand } from '../../src/cli/commands/report.js';
import { reportFormats } from '../../src/reporters/index.js';
import { createResults, createResultsFilledWith, createSurvivor, markupText } from '../reporters/samples.js';
import { parseWorkflowCommands } from '../reporters/tools.js';
import { createRepository, createScratchDirectory } from '../support/repo.js';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function runReport(root, content, config = {}, env = {}) {
  for (const [name, value] of Object.entries({ GITHUB_ACTIONS: '', ...env })) vi.stubEnv(name, value);
  fs.writeFileSync(path.join(root, 'in.json'), typeof content === 'string' ? content : JSON.stringify(content));
  const [stdout, stderr] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockReset().mockReturnValue(true),
  );
  const code = await runReportCommand({ root, cwd: root, configDirectory: root, config }, ['in.json']);
  const getOutput = (spy) => spy.mock.calls.map(([chunk]) => chunk).join('');
  return { code, stdout: getOutput(stdout), stderr: getOutput(stderr) };
}

// Files like this are in users' artifacts. Never edit it to suit a change: raise the version instead.
const version1 = `{
  "version": 1,
  "base": { "ref": "origin/main", "commit": "0123456789abcdef0123456789abcdef01234567" },
  "suites": [{
    "command": "npm test", "directory": ".", "engine": "plain", "fallback": "unknown runner", "related": ["a.test.js"],
    "baseline": { "status": "green", "seconds": 1.5, "output": "ok", "log": "/logs/baseline.log" }
  }],
  "mutants": [
    { "id": "3fa91c07", "operator": "bypass-helper", "decision": "accept", "claim": "this call needs oneLine()",
      "file": "a.js", "line": 1, "find": "oneLine(a)", "replace": "clean(a)", "anchor": "9c1e",
      "edits": [{ "line": 2, "find": "b", "replace": "c", "anchor": "77aa" }],
      "helper": { "name": "oneLine", "substitute": "clean" }, "was": "a", "gap": "labels", "rank": 80, "edited": true,
      "status": "survived", "reason": "unnoticed", "reachedBy": ["rows"], "log": "/logs/3fa91c07.log",
      "location": { "start": { "line": 1, "column": 1 }, "end": { "line": 1, "column": 11 } },
      "diff": "@@ -1,1 +1,1 @@\\n-oneLine(a)\\n+clean(a)", "reproduce": "npx mutant --only 3fa91c07 --allow-dirty" },
    { "id": "b", "decision": "accept", "file": "a.js", "find": "b", "replace": "", "status": "caught", "caughtBy": ["t"] },
    { "id": "c", "decision": "known-gap", "note": "clock", "file": "a.js", "find": "c", "replace": "",
      "status": "skipped", "detail": "Its code is gone." }
  ],
  "diffNotes": {
    "notAnalysed": [{ "file": "b.js", "reason": "syntax error" }],
    "unprobed": [{ "file": "a.js", "lines": [[2, 2]] }], "warnings": ["a plug-in threw"]
  },
  "problems": ["a control run failed"], "notes": ["ran one at a time"], "flakyTests": ["db"], "unloadedFiles": ["c.js"],
  "interrupted": "SIGINT", "reportOnly": true,
  "tree": { "identical": true, "files": 3, "changed": [] },
  "seconds": { "total": 4, "afterBaseline": 2.5 },
  "sources": { "a.js": "oneLine(a)\\nb\\n" }
}`;

test('version-1 results parse without loss, as a shard too, and with a BOM and CRLF', async () => {
  const shard = '"shard": { "index": 1, "count": 1, "plan": "f00d", "positions": [0, 1, 2], "total": 3 },';
  for (const getOutput of [
    version1,
    version1.replace('{', `{${shard}`),
    `\ufeff${version1.replaceAll('\n', '\r\n')}`,
  ]) {
    const { code, stdout } = await runReport(createScratchDirectory(), getOutput, { json: true });
    expect(JSON.parse(stdout)).toEqual(JSON.parse(version1));
    expect(code).toBe(130);
  }
});

test('writes every format, creating directories, and only JSON has a path of the machine', async () => {
  const root = createScratchDirectory();
  const run = createResults([createSurvivor({ log: `${root}/a.log`, detail: `See ${root}/a.js.` })]);
  const getReportPath = (format) => path.join(root, 'new directory/a=b', format);
  const { code } = await runReport(root, run, {
    report: reportFormats.map((format) => `${format}=${getReportPath(format)}`),
  });
  expect(code).toBe(1);
  for (const format of reportFormats) {
    const content = fs.readFileSync(getReportPath(format), 'utf8');
    expect(content).toContain('npx mutant --only a1');
    expect([format, content.includes(root)]).toEqual([format, format === 'json']);
  }
  expect((await runReport(root, run, { reportOnly: true })).code).toBe(0);
});

test("refuses a report that cannot be written or would overwrite a user's file, but overwrites a committed report", async () => {
  const repo = createRepository({ 'README.md': 'mine', 'docs/a.md': '' });
  const writeReports = (...requests) =>
    runReport(repo.root, createResults([]), {
      report: requests.map((request) => request.replace('=', `=${repo.root}/`)),
    });
  await expect(writeReports('markdown=README.md')).rejects.toThrow('git tracks that file');
  await expect(writeReports('markdown=in.json')).rejects.toThrow('this command reads that file');
  await expect(writeReports('json=docs')).rejects.toThrow('it is a directory');
  await expect(writeReports('json=README.md/a')).rejects.toThrow('is not a directory');
  await expect(writeReports('json=x', 'sarif=x')).rejects.toThrow('goes there too');
  expect((await writeReports('json=in.json')).code).toBe(0);
  expect(repo.read('README.md')).toBe('mine');
  const allRequests = reportFormats.map((format) => `${format}=out/${format}`);
  await writeReports(...allRequests);
  repo.commit();
  expect((await writeReports(...allRequests)).code).toBe(0);
});

test('a file that is not results is refused by name', async () => {
  await expect(runReport(createScratchDirectory(), { version: 1, mutants: [] })).rejects.toThrow(/in\.json.*suites/);
  await expect(runReport(createScratchDirectory(), version1.replace('"version": 1', '"version": 2'))).rejects.toThrow(
    /in\.json.*version/,
  );
  await expect(runReport(createScratchDirectory(), version1.slice(0, 300))).rejects.toThrow(/in\.json.*not valid JSON/);
});

test.each([false, true])('in GitHub Actions the only commands are the annotations (--json: %s)', async (json) => {
  const root = createScratchDirectory();
  const summary = path.join(root, 'summary');
  fs.writeFileSync(summary, 'an earlier line');
  const run = { ...createResultsFilledWith(markupText), problems: [], notes: ['::error::a note'] };
  const { stdout, stderr } = await runReport(
    root,
    run,
    { json },
    { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: summary },
  );
  const annotation = { name: 'error', file: run.mutants[0].file };
  expect(parseWorkflowCommands(stdout + stderr)).toMatchObject([annotation, annotation]);
  if (json) expect(JSON.parse(stdout)).toEqual(run);
  expect(fs.readFileSync(summary, 'utf8')).toMatch(/^an earlier line\n## .*\n\n2 mutants survived/);
});
