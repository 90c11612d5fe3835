import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseWorkflowCommands, requireProgram } from '../reporters/tools.js';
import { createScratchDirectory, projectRoot } from '../support/repo.js';
import { createPullRequest, runGitLabPipeline, runWorkflow, stubGitHub } from './pipeline.js';

const page = fs.readFileSync(path.join(projectRoot, 'docs/ci.md'), 'utf8');
const recipes = marked.lexer(page).flatMap(({ lang, text }) => (lang === 'yaml' ? [text] : []));
const [plain, commenting, gitLab, sharded, gitLabSharded] = recipes.map((text) => parse(text));
const survivorAnnotations = [{ name: 'error', file: 'fee.js', line: '1', title: 'Surviving mutant (revert-default)' }];

test("the GitHub recipes and this repository's workflow pass actionlint", async (context) => {
  const actionlint = requireProgram(context, 'actionlint');
  const root = createScratchDirectory();
  const workflows = path.join(root, '.github/workflows');
  fs.mkdirSync(path.join(root, '.git'));
  fs.cpSync(path.join(projectRoot, '.github/workflows'), workflows, { recursive: true });
  for (const directory of ['.', 'node_modules/diff-mutant']) {
    fs.cpSync(path.join(projectRoot, 'action.yml'), path.join(root, directory, 'action.yml'));
  }
  expect(recipes).toHaveLength(5);
  for (const [index, text] of recipes.entries()) {
    if (parse(text).jobs) fs.writeFileSync(path.join(workflows, `recipe-${index}.yml`), text);
  }
  expect(await execa(actionlint, { cwd: root, reject: false })).toMatchObject({ stdout: '', exitCode: 0 });
});

test('GitHub: the first recipe annotates the survivor, writes a summary and fails', async () => {
  const [job] = await runWorkflow(createPullRequest(), plain);
  expect(parseWorkflowCommands(job.log), job.log).toMatchObject(survivorAnnotations);
  expect(job.exitCode).toBe(1);
  expect(job.log).toContain('origin/release');
  expect(fs.readFileSync(job.env.GITHUB_STEP_SUMMARY, 'utf8')).toContain('`fee.js:1`');
});

test('GitHub: the action comments, and then fails', async (context) => {
  requireProgram(context, 'jq');
  const repo = createPullRequest();
  const readComments = stubGitHub(repo, { comments: [] });
  const [job] = await runWorkflow(repo, commenting);
  expect(job.exitCode, job.log).toBe(1);
  expect(readComments()).toMatchObject([{ body: expect.stringContaining('1 mutant survived') }]);
  expect(readComments()[0].body).not.toContain(repo.outside);
});

test('GitHub: shards annotate once, in the merge', async () => {
  const jobs = await runWorkflow(createPullRequest(), sharded);
  expect(jobs.map(({ log }) => parseWorkflowCommands(log))).toMatchObject([[], [], survivorAnnotations]);
  expect(jobs.at(-1).exitCode).toBe(1);
});

test('GitLab: one job and merged shards give the same JUnit report', async () => {
  const reports = [];
  for (const pipeline of [gitLab, gitLabSharded]) {
    const repo = createPullRequest();
    const job = (await runGitLabPipeline(repo, pipeline)).at(-1);
    expect(job.exitCode, job.log).toBe(1);
    reports.push(repo.artifacts.get('mutant.xml').replace(/time="[\d.]+"|--base \w+/g, ''));
  }
  expect(reports[0]).toContain('failures="1"');
  expect(reports[1]).toBe(reports[0]);
});
