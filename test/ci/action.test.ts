import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseWorkflowCommands, requireProgram } from '../reporters/tools.js';
import { createScratchDirectory, projectRoot } from '../support/repo.js';
import { createGitHubJob, runAction, stubGitHub } from './pipeline.js';

// Records its arguments and environment, writes $REPORT as the Markdown report, and exits with $CODE.
const mutantStub = `#!/bin/bash
printf '%s\\0' "$@" >"$RUNNER_TEMP/arguments"
env >"$RUNNER_TEMP/environment"
for last; do :; done
[ -z "$REPORT" ] || echo "$REPORT" >"\${last#--report=markdown=}"
exit "$CODE"`;

function setUpAction(context, state) {
  requireProgram(context, 'jq');
  const repo = { outside: createScratchDirectory(), env: { PATH: process.env.PATH } };
  const action = path.join(repo.outside, 'action');
  for (const file of ['action.yml', '.github/action']) {
    fs.cpSync(path.join(projectRoot, file), path.join(action, file), { recursive: true });
  }
  fs.mkdirSync(path.join(action, 'dist'));
  fs.writeFileSync(path.join(action, 'dist/cli.js'), mutantStub, { mode: 0o755 });
  const runWithInputs = async (inputs, { report = 'fine', code = 0, files = [] } = {}) => {
    const job = createGitHubJob(repo);
    for (const file of files) fs.writeFileSync(path.join(job.root, file), '');
    Object.assign(job.env, { REPORT: report, CODE: String(code) });
    await runAction(job, action, inputs);
    const readJobFile = (file) => fs.readFileSync(path.join(job.temporaryDirectory, file), 'utf8');
    return { ...job, args: readJobFile('arguments').split('\0').slice(0, -3), environment: readJobFile('environment') };
  };
  return { runWithInputs, comments: stubGitHub(repo, state) };
}

test.for([undefined, 'release-account'])('keeps one comment up to date (token of: %s)', async (login, context) => {
  const foreignComment = { id: 1, user: { login: 'someone', type: 'User' }, body: '<!-- mutant: default -->\nmine' };
  const { runWithInputs, comments } = setUpAction(context, { login, comments: [foreignComment] });
  expect((await runWithInputs({ comment: true }, { report: 'first', code: 1 })).exitCode).toBe(1);
  expect((await runWithInputs({ comment: true }, { report: 'second' })).exitCode).toBe(0);
  expect(comments()).toMatchObject([foreignComment, { body: expect.stringContaining('second') }]);

  await runWithInputs({ comment: true, 'comment-key': 'api' }, { report: 'another step' });
  expect((await runWithInputs({ comment: true }, { report: '', code: 2 })).exitCode).toBe(2);
  const bodies = comments().map(({ body }) => body);
  expect(bodies).toEqual([
    foreignComment.body,
    expect.stringContaining('exit code 2'),
    expect.stringContaining('another step'),
  ]);
});

test("a fork's read-only token gives a warning and does not change the exit code", async (context) => {
  const { runWithInputs } = setUpAction(context, { readOnly: true, comments: [] });
  const job = await runWithInputs({ comment: true });
  expect(job.exitCode).toBe(0);
  expect(parseWorkflowCommands(job.log)).toMatchObject([{ name: 'warning' }]);
});

test('inputs reach mutant as they were written, and the token does not', async (context) => {
  const { runWithInputs, comments } = setUpAction(context, { comments: [] });
  const shellText = `a "b" 'c' $(touch made) \`touch made\`; * $HOME`;
  const inputs = { test: shellText, base: shellText, budget: '10m', shard: '1/4', 'report-only': true, comment: true };
  const job = await runWithInputs({ ...inputs, arguments: `--check=${shellText}\r\n\nsrc/a b.js\n` });
  expect(job.args).toEqual([
    ...['--accept-all', `--test=${shellText}`, `--base=${shellText}`, '--budget=10m', '--shard=1/4', '--report-only'],
    ...[`--check=${shellText}`, 'src/a b.js'],
  ]);
  expect(fs.readdirSync(job.root)).toEqual([]);
  expect(job.environment).not.toContain('job-token');

  const merge = await runWithInputs(
    { results: 'a shard-*.json' },
    { files: ['a shard-1.json', 'a shard-2.json', 'other.json'] },
  );
  expect(merge.args).toEqual(['report', 'a shard-1.json', 'a shard-2.json']);
  expect(comments()).toEqual([]);
});

test.for([
  ['v24.15.0', 'echo v24.15.0'],
  ['none', 'exit 127'],
])('with Node.js %s the action exits 2 and names the fix', async ([version, script]) => {
  const outside = createScratchDirectory();
  fs.writeFileSync(path.join(outside, 'node'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const job = createGitHubJob({ outside, env: { PATH: `${outside}:${process.env.PATH}` } });
  await runAction(job, projectRoot, {});
  expect(job.exitCode).toBe(2);
  expect(job.log).toContain(`requires Node.js 26 or later (found: ${version}). Add actions/setup-node`);
});
