// A minimal emulation of GitHub's and GitLab's runners, for the recipes in docs/ci.md.
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import picomatch from 'picomatch';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { cli, createRepository, projectRoot } from '../support/repo.js';

/** Two shards are enough to test the merge. */
const shards = [1, 2];

/** A pull request into `release`, which has moved on. Its new guard is tested and its new default is not. */
export function createPullRequest() {
  const createFeeSource = (rate, guard) =>
    `exports.fee = (total, rate = ${rate}) => {\n${guard}  return total * rate;\n};\n`;
  const repo = createRepository({
    '.gitignore': 'node_modules\n',
    '.mutantrc.json': {
      test: 'node test.js',
      engine: 'plain',
      jobs: 1,
      confirm: 0,
      operator: ['revert-default', 'invert-guard'],
    },
    'package.json': {},
  });
  repo.git('checkout', '-q', '-b', 'release');
  repo.commit({ 'fee.js': createFeeSource(1, ''), 'old.js': 'exports.old = (a) => a ?? 1;\n' });
  const fork = repo.git('rev-parse', 'HEAD').trim();
  repo.git('checkout', '-q', '-b', 'feature');
  repo.commit({
    'fee.js': createFeeSource(2, '  if (Number.isNaN(total)) return 0;\n'),
    'test.js': "require('node:assert').deepEqual([NaN, 1].map((n) => require('./fee.js').fee(n, 3)), [0, 3]);\n",
  });
  repo.git('checkout', '-q', 'release');
  repo.commit({ 'later.js': 'exports.later = (a) => a ?? 1;\n' });
  repo.git('checkout', '-q', '--detach');
  repo.git('merge', '-q', '--no-ff', '-m', 'merge', 'feature');
  repo.git('update-ref', 'refs/pull/7/merge', 'HEAD');
  const merged = repo.git('rev-parse', 'HEAD').trim();
  repo.git('checkout', '-q', 'main');
  return { ...repo, fork, merged, artifacts: new Map() };
}

function checkOutRef(repo, root, ref, depth) {
  const git = (...args) => repo.git('-C', root, ...args);
  git('init', '-q');
  git('remote', 'add', 'origin', `file://${repo.root}`);
  git('fetch', '-q', 'origin', ref, depth === 0 ? '+refs/heads/*:refs/remotes/origin/*' : `--depth=${depth}`);
  git('checkout', '-q', '--detach', repo.git('rev-parse', ref).trim());
}

/** Emulates `npm ci` without a registry. */
function installPackage(root) {
  fs.mkdirSync(path.join(root, 'node_modules/.bin'), { recursive: true });
  fs.symlinkSync(projectRoot, path.join(root, 'node_modules/diff-mutant'));
  fs.symlinkSync(cli, path.join(root, 'node_modules/.bin/mutant'));
}

function createJob(repo, variables) {
  const temporaryDirectory = fs.mkdtempSync(path.join(repo.outside, 'job'));
  const root = path.join(temporaryDirectory, 'work space');
  fs.mkdirSync(root);
  const job = {
    temporaryDirectory,
    root,
    log: '',
    exitCode: 0,
    env: { ...repo.env, CI: 'true', npm_config_offline: 'true', ...variables },
  };
  job.run = async (script, env = {}, directory = '.') => {
    if (script === 'npm ci') return installPackage(root);
    const options = {
      cwd: path.join(root, directory),
      env: { ...job.env, ...env },
      extendEnv: false,
      reject: false,
      all: true,
    };
    const { exitCode, all } = await execa('bash', ['-eo', 'pipefail', '-c', script], options);
    job.log += `${all}\n`;
    job.exitCode ||= exitCode;
  };
  job.upload = (glob) => {
    for (const file of fs.readdirSync(root).filter((name) => picomatch(glob)(name))) {
      repo.artifacts.set(file, fs.readFileSync(path.join(root, file), 'utf8'));
    }
  };
  job.download = () => {
    for (const [file, content] of repo.artifacts) fs.writeFileSync(path.join(root, file), content);
  };
  return job;
}

function expandExpressions(value, context) {
  return String(value).replace(/\$\{\{ (.*?) \}\}/g, (_all, name) => context[name] ?? expect.unreachable(name));
}

function evaluateCondition(condition, context) {
  return condition.split(' && ').every((clause) => {
    const [name, expected] = clause.split(' == ');
    return expected ? `'${context[name]}'` === expected : Boolean(context[name]);
  });
}

export async function runAction(job, actionPath, inputs) {
  const action = parse(fs.readFileSync(path.join(actionPath, 'action.yml'), 'utf8'));
  const context = { 'github.token': 'job-token', 'github.event.pull_request.number': 7 };
  for (const [name, input] of Object.entries(action.inputs)) {
    context[`inputs.${name}`] = String(inputs[name] ?? expandExpressions(input.default ?? '', context));
  }
  expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(Object.keys(inputs)));
  for (const step of action.runs.steps) {
    if (job.exitCode !== 0 || (step.if && !evaluateCondition(step.if, context))) continue;
    const output = path.join(job.temporaryDirectory, 'output');
    fs.writeFileSync(output, '');
    const env = Object.fromEntries(
      Object.entries(step.env).map(([name, value]) => [name, expandExpressions(value, context)]),
    );
    const directory = expandExpressions(step['working-directory'] ?? '.', context);
    await job.run(
      expandExpressions(step.run, context),
      { ...env, GITHUB_ACTION_PATH: actionPath, GITHUB_OUTPUT: output },
      directory,
    );
    for (const [, name, value] of fs.readFileSync(output, 'utf8').matchAll(/^(.*?)=(.*)$/gm)) {
      context[`steps.${step.id}.outputs.${name}`] = value;
    }
  }
}

export function createGitHubJob(repo) {
  const job = createJob(repo, {
    GITHUB_ACTIONS: 'true',
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_BASE_REF: 'release',
    GITHUB_REF: 'refs/pull/7/merge',
    GITHUB_SHA: repo.merged ?? '',
    GITHUB_SERVER_URL: 'https://github.example',
    GITHUB_REPOSITORY: 'shop/fees',
    GITHUB_RUN_ID: '99',
  });
  Object.assign(job.env, {
    RUNNER_TEMP: job.temporaryDirectory,
    GITHUB_STEP_SUMMARY: path.join(job.temporaryDirectory, 'summary'),
  });
  return job;
}

export async function runWorkflow(repo, workflow) {
  const jobs = [];
  for (const { strategy, steps, if: condition } of Object.values(workflow.jobs)) {
    if (!condition && jobs.some(({ exitCode }) => exitCode !== 0)) continue;
    for (const shard of strategy ? shards : [undefined]) {
      const job = createGitHubJob(repo);
      const context = { 'matrix.shard': shard, 'strategy.job-total': shards.length };
      for (const { run, uses = '', with: inputs = {}, if: stepCondition } of steps) {
        if (job.exitCode !== 0 && !stepCondition) continue;
        if (run) await job.run(expandExpressions(run, context));
        else if (uses.startsWith('./')) await runAction(job, path.join(job.root, uses), inputs);
        else if (uses.includes('/checkout@'))
          checkOutRef(repo, job.root, 'refs/pull/7/merge', inputs['fetch-depth'] ?? 1);
        else if (uses.includes('/upload-artifact@')) job.upload(expandExpressions(inputs.path, context));
        else if (uses.includes('/download-artifact@')) job.download();
      }
      jobs.push(job);
    }
  }
  return jobs;
}

export async function runGitLabPipeline(repo, pipeline) {
  const jobs = [];
  for (const [name, definition] of Object.entries(pipeline)) {
    const {
      parallel,
      variables,
      needs,
      when,
      before_script = [],
      script,
      artifacts,
    } = { ...pipeline[definition.extends], ...definition };
    if (name.startsWith('.') || (when !== 'always' && jobs.some(({ exitCode }) => exitCode !== 0))) continue;
    for (const shard of parallel ? shards : [1]) {
      const job = createJob(repo, {
        GITLAB_CI: 'true',
        CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'release',
        CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.fork,
        CI_NODE_INDEX: String(shard),
        CI_NODE_TOTAL: String(parallel ? shards.length : 1),
      });
      checkOutRef(repo, job.root, 'feature', variables?.GIT_DEPTH ?? 1);
      if (needs) job.download();
      for (const line of [...before_script, ...script]) if (job.exitCode === 0) await job.run(line);
      if (job.exitCode === 0 || artifacts.when === 'always') {
        for (const glob of [...(artifacts.paths ?? []), ...Object.values(artifacts.reports ?? {})]) job.upload(glob);
      }
      jobs.push(job);
    }
  }
  return jobs;
}

/** Puts a stub of `gh` first on the PATH of the repository's jobs. Returns a function that reads the comments. */
export function stubGitHub(repo, state) {
  const bin = path.join(repo.outside, 'bin');
  const file = path.join(bin, 'state.json');
  fs.mkdirSync(bin);
  fs.symlinkSync(path.join(projectRoot, 'test/ci/gh-stub.mjs'), path.join(bin, 'gh'));
  fs.writeFileSync(file, JSON.stringify(state));
  Object.assign(repo.env, { PATH: `${bin}:${repo.env.PATH}`, GH_STUB_STATE: file });
  return () => JSON.parse(fs.readFileSync(file, 'utf8')).comments;
}
