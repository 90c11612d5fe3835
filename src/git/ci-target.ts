import { existsSync, readFileSync } from 'node:fs';

/** The target branch of a change, from the CI system's environment. */
export interface CiTarget {
  /** The pull request's target; absent in a job that is not for a pull request. */
  branch?: string;
  /** Revisions on the target that CI provides. They are usable even if the branch was not fetched. */
  revisions: string[];
  /** HEAD is a merge commit that CI created, so its first parent is the base even if the target has moved. */
  isMergeCommit?: boolean;
  defaultBranch?: string;
  /** The setting that fetches the whole history. */
  depthSetting?: string;
  /** Set if this checkout does not contain the pull request. */
  checkoutError?: string;
}

interface GitHubEvent {
  merge_group?: { base_ref: string; base_sha: string };
  repository?: { default_branch?: string };
}

function readGitHubTarget(env: NodeJS.ProcessEnv, head: string): CiTarget {
  const isEventCommit = env.GITHUB_SHA === head;
  // A container may inherit the variable without the file.
  const eventFile = env.GITHUB_EVENT_PATH ?? '';
  const event: GitHubEvent = JSON.parse((existsSync(eventFile) && readFileSync(eventFile, 'utf8').trim()) || '{}');
  return {
    branch: env.GITHUB_BASE_REF || event.merge_group?.base_ref.replace(/^refs\/heads\//, ''),
    revisions: event.merge_group ? [event.merge_group.base_sha] : [],
    isMergeCommit: isEventCommit && /^refs\/pull\/\d+\/merge$/.test(env.GITHUB_REF ?? ''),
    defaultBranch: event.repository?.default_branch,
    depthSetting: 'In GitHub Actions, give actions/checkout `fetch-depth: 0`.',
    checkoutError:
      env.GITHUB_EVENT_NAME === 'pull_request_target' && isEventCommit
        ? 'A pull_request_target job checks out the target branch, not the pull request. Use the pull_request event.'
        : undefined,
  };
}

function readGitLabTarget(env: NodeJS.ProcessEnv, head: string): CiTarget {
  const revisions = [env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA, env.CI_MERGE_REQUEST_DIFF_BASE_SHA];
  return {
    branch: env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME || env.CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME || undefined,
    revisions: revisions.filter((revision): revision is string => Boolean(revision)),
    isMergeCommit: env.CI_MERGE_REQUEST_EVENT_TYPE === 'merge_train' && env.CI_COMMIT_SHA === head,
    defaultBranch: env.CI_DEFAULT_BRANCH,
    depthSetting: 'In GitLab CI, set the variable `GIT_DEPTH: 0`.',
  };
}

export function detectCiTarget(env: NodeJS.ProcessEnv, head: string): CiTarget {
  if (env.GITHUB_ACTIONS || env.GITHUB_BASE_REF) return readGitHubTarget(env, head);
  if (env.GITLAB_CI || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME) return readGitLabTarget(env, head);
  return { revisions: [] };
}
