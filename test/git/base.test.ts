import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { resolveBase } from '../../src/git/base.js';
import { createRepository } from '../support/repo.js';

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/^(GITHUB_|GITLAB_|CI_)/.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

/** main and release both advanced after `feature` forked from release. `merged` is the pull request's merge commit. */
function createRemote() {
  const repo = createRepository({ 'a.js': '1' });
  const readHead = () => repo.git('rev-parse', 'HEAD').trim();
  const commitOnBranch = (branch, from, file) => {
    repo.git('checkout', '-q', '-B', branch, from);
    repo.commit({ [file]: branch });
    return readHead();
  };
  const first = readHead();
  const fork = commitOnBranch('release', 'main', 'b.js');
  commitOnBranch('feature', 'release', 'c.js');
  const release = commitOnBranch('release', 'release', 'd.js');
  repo.git('checkout', '-q', '--detach');
  repo.git('merge', '-q', '--no-ff', '-m', 'merge', 'feature');
  repo.git('update-ref', 'refs/pull/1/merge', 'HEAD');
  const merged = readHead();
  commitOnBranch('main', 'main', 'e.js');
  return { ...repo, first, fork, release, merged };
}

function cloneRepo(repo, ...options) {
  const root = fs.mkdtempSync(path.join(repo.outside, 'clone'));
  repo.git('clone', '-q', ...options, `file://${repo.root}`, root);
  return { root, git: (...args) => execFileSync('git', args, { cwd: root, env: repo.env, stdio: 'pipe' }) };
}

/** As CI checks out: one ref, detached, and no branches. */
function checkOutDetached(repo, ref, depth) {
  const clone = cloneRepo(repo, '--depth=1');
  clone.git('fetch', '-q', `--depth=${depth}`, 'origin', ref);
  clone.git('checkout', '-q', '--detach', 'FETCH_HEAD');
  return clone;
}

/** Expects a `UserError`, runs the `git fetch` command in its message, and resolves the base again. */
async function resolveAfterFetch(repo, root, ref, advice = /shallow clone/) {
  const error = await resolveBase(root, ref).catch((thrown) => thrown);
  expect(error.name).toBe('UserError');
  expect(error.message).toMatch(advice);
  execSync(/git fetch .*/.exec(error.message)[0], { cwd: root, env: repo.env, stdio: 'pipe' });
  return resolveBase(root, ref);
}

test('a named base gives the merge base, though it has moved on; else the default branch does', async () => {
  const repo = createRemote();
  repo.git('branch', '-m', 'main', 'trunk');
  repo.git('branch', 'main', 'release');
  const { root } = cloneRepo(repo, '-b', 'feature');
  expect(await resolveBase(root, 'release')).toEqual({ ref: 'origin/release', commit: repo.fork });
  expect(await resolveBase(root, undefined)).toEqual({ ref: 'origin/trunk', commit: repo.first });
});

test('without a remote: main, then master, then an error that names --base', async () => {
  const repo = createRepository({ 'a.js': '1' }, { 'a.js': '2' });
  expect((await resolveBase(repo.root, undefined)).ref).toBe('main');
  repo.git('branch', '-m', 'main', 'master');
  expect((await resolveBase(repo.root, undefined)).ref).toBe('master');
  repo.git('branch', '-m', 'master', 'trunk');
  await expect(resolveBase(repo.root, undefined)).rejects.toThrow(/No base branch[\s\S]*--base/);
  await expect(resolveBase(repo.root, '--all')).rejects.toThrow('"--all" is not in this repository');
  repo.git('checkout', '-q', '--orphan', 'new');
  await expect(resolveBase(repo.root, 'trunk')).rejects.toThrow('no commits yet');
  repo.commit({ 'a.js': '3' });
  await expect(resolveBase(repo.root, 'trunk')).rejects.toThrow('share no history');
});

describe('a shallow clone', () => {
  test('of depth 1 is refused with a command that fixes it, with the base fetched or not', async () => {
    const repo = createRemote();
    const singleBranch = cloneRepo(repo, '--depth=1', '-b', 'feature');
    expect((await resolveAfterFetch(repo, singleBranch.root, undefined)).commit).toBe(repo.first);
    const allBranches = cloneRepo(repo, '--depth=1', '--no-single-branch', '-b', 'feature');
    expect((await resolveAfterFetch(repo, allBranches.root, 'origin/release')).commit).toBe(repo.fork);
  });

  test('never takes its only branch for the base, which would be an empty pass', async () => {
    const repo = createRepository({ 'a.js': '1' }, { 'a.js': '2' });
    const { root } = cloneRepo(repo, '--depth=1');
    await expect(resolveBase(root, undefined)).rejects.toThrow(/is the commit that is checked out[\s\S]*--unshallow/);
    expect((await resolveBase(root, 'HEAD')).ref).toBe('HEAD');
  });

  test('is refused when its shallow boundary hides a later merge base than the one git finds', async () => {
    const repo = createRepository({ 'a.js': '1' });
    repo.git('branch', 'side');
    repo.commit({ 'b.js': '1' });
    const fork = repo.git('rev-parse', 'HEAD').trim();
    repo.git('checkout', '-q', '-b', 'feature');
    repo.commit({ 'c.js': '1' });
    repo.git('checkout', '-q', 'side');
    repo.commit({ 'side.js': '1' });
    repo.git('checkout', '-q', 'main');
    for (const commitOnBranch of '123') repo.commit({ 'd.js': commitOnBranch });
    repo.git('merge', '-q', '--no-ff', '-m', 'merge', 'side');
    const clone = cloneRepo(repo, '--single-branch', '-b', 'feature');
    clone.git('fetch', '-q', '--depth=3', 'origin', 'main:refs/remotes/origin/main');
    clone.git('fetch', '-q', '--depth=3', 'origin', 'feature');
    expect(String(clone.git('merge-base', 'HEAD', 'origin/main')).trim()).not.toBe(fork);
    expect((await resolveAfterFetch(repo, clone.root, 'main')).commit).toBe(fork);
  });

  test('that is deep enough is used as it is', async () => {
    const repo = createRemote();
    const { root } = cloneRepo(repo, '--depth=2', '--no-single-branch', '-b', 'feature');
    expect((await resolveBase(root, 'release')).commit).toBe(repo.fork);
  });
});

test("GitHub: the pull request's target, on its head or on the detached merge commit", async () => {
  const repo = createRemote();
  setEnv({
    GITHUB_ACTIONS: 'true',
    GITHUB_BASE_REF: 'release',
    GITHUB_REF: 'refs/pull/1/merge',
    GITHUB_SHA: repo.merged,
  });
  const head = cloneRepo(repo, '-b', 'feature');
  expect(await resolveBase(head.root, undefined)).toEqual({ ref: 'origin/release', commit: repo.fork });
  expect((await resolveBase(head.root, 'main')).commit).toBe(repo.first);
  expect((await resolveBase(checkOutDetached(repo, 'refs/pull/1/merge', 2).root, undefined)).commit).toBe(repo.release);
  const shallow = checkOutDetached(repo, 'refs/pull/1/merge', 1);
  expect((await resolveAfterFetch(repo, shallow.root, undefined, /fetch-depth: 0/)).commit).toBe(repo.release);

  // The job is run again after the pull request was merged.
  const rerun = checkOutDetached(repo, 'refs/pull/1/merge', 20);
  rerun.git('update-ref', 'refs/remotes/origin/release', 'HEAD');
  expect((await resolveBase(rerun.root, undefined)).commit).toBe(repo.release);

  setEnv({ GITHUB_EVENT_NAME: 'pull_request_target', GITHUB_REF: 'refs/heads/release', GITHUB_SHA: repo.release });
  await expect(resolveBase(cloneRepo(repo, '-b', 'release').root, undefined)).rejects.toThrow(
    'Use the pull_request event',
  );

  const event = path.join(repo.outside, 'event.json');
  setEnv({ GITHUB_EVENT_NAME: 'push', GITHUB_BASE_REF: '', GITHUB_EVENT_PATH: event });
  fs.writeFileSync(event, JSON.stringify({ repository: { default_branch: 'release' } }));
  expect((await resolveBase(head.root, undefined)).ref).toBe('origin/release');
  fs.writeFileSync(event, JSON.stringify({ merge_group: { base_ref: 'refs/heads/release', base_sha: repo.release } }));
  expect((await resolveBase(checkOutDetached(repo, 'refs/pull/1/merge', 2).root, undefined)).commit).toBe(repo.release);
});

test('GitLab: the commits that it names are used without the target branch', async () => {
  const repo = createRemote();
  setEnv({
    GITLAB_CI: 'true',
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'release',
    CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.fork,
  });
  expect(await resolveBase(checkOutDetached(repo, 'feature', 2).root, undefined)).toEqual({
    ref: 'release',
    commit: repo.fork,
  });
  expect(
    (await resolveAfterFetch(repo, checkOutDetached(repo, 'feature', 1).root, undefined, /GIT_DEPTH: 0/)).commit,
  ).toBe(repo.fork);
  setEnv({ CI_MERGE_REQUEST_EVENT_TYPE: 'merge_train', CI_COMMIT_SHA: repo.merged });
  expect((await resolveBase(checkOutDetached(repo, 'refs/pull/1/merge', 20).root, undefined)).commit).toBe(
    repo.release,
  );
  setEnv({ CI_MERGE_REQUEST_EVENT_TYPE: 'merged_result', CI_MERGE_REQUEST_TARGET_BRANCH_SHA: repo.release });
  expect((await resolveBase(checkOutDetached(repo, 'refs/pull/1/merge', 20).root, undefined)).commit).toBe(
    repo.release,
  );
});
