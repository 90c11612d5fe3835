import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { quote } from 'shell-quote';
import { UserError } from '../core/errors.js';
import type { Base } from '../core/proposal.js';
import { type CiTarget, detectCiTarget } from './ci-target.js';
import { createGit, type Git } from './client.js';

interface Clone {
  git: Git;
  head: string;
  /** The boundary commits of a shallow clone. Empty in a full clone. */
  shallowCommits: Set<string>;
  ci: CiTarget;
}

/** The display name of a branch, and the commits that are known to be on it. */
interface TargetBranch {
  ref: string;
  commits: string[];
}

async function inspectClone(root: string): Promise<Clone> {
  const git = createGit(root);
  const output = await git('rev-parse', '--is-shallow-repository', '--git-path', 'shallow', 'HEAD').catch(() => {
    throw new UserError(
      'This branch has no commits yet, so there is no base to compare with. Commit first.',
      'no-base',
    );
  });
  const [isShallow, shallowFile = '', head = ''] = output.split('\n');
  const shallowCommits =
    isShallow === 'true' ? (await readFile(path.resolve(root, shallowFile), 'utf8')).trim().split('\n') : [];
  return { git, head, shallowCommits: new Set(shallowCommits), ci: detectCiTarget(process.env, head) };
}

function resolveCommit(git: Git, revision: string): Promise<string | undefined> {
  return git('rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`).then(
    (output) => output.trim(),
    () => undefined,
  );
}

async function findFirstRef(git: Git, refs: string[]): Promise<TargetBranch | undefined> {
  for (const ref of refs) {
    const commit = await resolveCommit(git, ref);
    if (commit) return { ref, commits: [commit] };
  }
  return undefined;
}

async function getRemoteName(git: Git): Promise<string | undefined> {
  const remotes = (await git('remote')).split('\n').filter(Boolean);
  return remotes.includes('origin') ? 'origin' : remotes[0];
}

async function createFetchError(
  { git, shallowCommits, ci }: Clone,
  cause: string,
  alternative: string,
): Promise<UserError> {
  const remote = await getRemoteName(git);
  if (!remote) return new UserError(`${cause}\n${alternative}`, 'no-base');
  const isShallow = shallowCommits.size > 0;
  const refspec = `+refs/heads/*:refs/remotes/${remote}/*`.replaceAll("'", `'\\''`);
  const command = `git fetch ${isShallow ? '--unshallow ' : ''}${quote([remote])} '${refspec}'`;
  const advice = isShallow ? 'This is a shallow clone. Fetch its history:' : "Fetch the remote's branches:";
  return new UserError(
    [`${cause} ${advice}`, `  ${command}`, ci.depthSetting, alternative].filter(Boolean).join('\n'),
    'no-base',
  );
}

/** CI checks a branch out only as a remote-tracking ref, so `main` also means `origin/main`. */
async function resolveNamedTarget(clone: Clone, ref: string): Promise<TargetBranch> {
  const { git } = clone;
  const target = (await findFirstRef(git, [ref])) ?? (await findFirstRef(git, [`${await getRemoteName(git)}/${ref}`]));
  if (target) return target;
  throw await createFetchError(
    clone,
    `The base "${ref}" is not in this repository.`,
    'Check the name given to --base.',
  );
}

async function resolvePullRequestTarget(clone: Clone, branch: string): Promise<TargetBranch> {
  const { git, ci } = clone;
  if (ci.checkoutError) throw new UserError(ci.checkoutError, 'no-base');
  const fetchedTarget = await findFirstRef(git, [`${(await getRemoteName(git)) ?? 'origin'}/${branch}`, branch]);
  const ref = fetchedTarget?.ref ?? branch;
  const isMerge = ci.isMergeCommit && (await resolveCommit(git, 'HEAD^2'));
  const parent = isMerge && (await resolveCommit(git, 'HEAD^1'));
  if (parent) return { ref, commits: [parent] };
  const namedCommits = await Promise.all(ci.revisions.map((revision) => resolveCommit(git, revision)));
  const commits = [...namedCommits.filter((commit) => commit !== undefined), ...(fetchedTarget?.commits ?? [])];
  if (commits.length > 0) return { ref, commits };
  const cause = `The pull request's target, "${branch}", is not in this repository.`;
  throw await createFetchError(clone, cause, 'Or name another base with --base REF.');
}

async function resolveDefaultTarget(clone: Clone): Promise<TargetBranch> {
  const { git, ci } = clone;
  const listing = await git(
    'for-each-ref',
    '--format=%(refname) %(objectname) %(symref)',
    'refs/heads',
    'refs/remotes',
  );
  const refs = new Map(listing.split('\n').map((line) => [line.split(' ')[0], line.split(' ')]));
  const remote = `refs/remotes/${listing.includes('refs/remotes/') ? await getRemoteName(git) : 'origin'}`;
  const refNames = ci.defaultBranch
    ? [`${remote}/${ci.defaultBranch}`, `refs/heads/${ci.defaultBranch}`]
    : [`${remote}/HEAD`, `${remote}/main`, `${remote}/master`, 'refs/heads/main', 'refs/heads/master'];
  const [name, commit, symbolicTarget] = refNames.map((refName) => refs.get(refName)).find(Boolean) ?? [];
  if (name && commit)
    return { ref: (symbolicTarget || name).replace(/^refs\/(heads|remotes)\//, ''), commits: [commit] };
  const expectedBranches = ci.defaultBranch ? `"${ci.defaultBranch}"` : "the remote's default branch, main and master";
  throw await createFetchError(
    clone,
    `No base branch found: looked for ${expectedBranches}.`,
    'To name the base, pass --base REF.',
  );
}

/** Beyond a shallow boundary there may be a later common ancestor, and the diff would then include others' changes. */
async function mayHideLaterBase(
  { git, head, shallowCommits }: Clone,
  tips: string[],
  commit: string,
): Promise<boolean> {
  if (shallowCommits.size === 0 || commit === head) return false;
  const laterTips = tips.filter((tip) => tip !== commit);
  if (laterTips.length === 0) return false;
  const laterCommits = (await git('rev-list', head, ...laterTips, '--not', commit)).split('\n');
  return laterCommits.some((laterCommit) => shallowCommits.has(laterCommit));
}

async function findMergeBase(clone: Clone, { ref, commits }: TargetBranch): Promise<Base> {
  // Given several commits, git finds the latest ancestor that HEAD shares with any of them.
  const commit = (await clone.git('merge-base', clone.head, ...commits).catch(() => '')).trim();
  if (commit && !(await mayHideLaterBase(clone, commits, commit))) return { ref, commit };
  if (clone.shallowCommits.size > 0)
    throw await createFetchError(clone, `Cannot determine the merge base with ${ref}.`, '');
  throw new UserError(
    `${ref} and HEAD share no history. Name the branch that this one is based on with --base REF.`,
    'no-base',
  );
}

/** A shallow single-branch clone reports its own branch as the default, which would pass with an empty diff. */
async function assertBaseIsNotHead(clone: Clone, base: Base): Promise<void> {
  if (clone.shallowCommits.size === 0 || base.commit !== clone.head) return;
  if (await clone.git('status', '--porcelain', '--untracked-files=no')) return;
  const cause = `The only base found, ${base.ref}, is the commit that is checked out.`;
  throw await createFetchError(
    clone,
    cause,
    'Then name the base with --base REF. To compare with this commit, --base HEAD.',
  );
}

/** The merge base of HEAD and `ref`; without one, of HEAD and the pull request's target or the default branch. */
export async function resolveBase(root: string, ref: string | undefined): Promise<Base> {
  const clone = await inspectClone(root);
  if (ref !== undefined) return findMergeBase(clone, await resolveNamedTarget(clone, ref));
  if (clone.ci.branch) return findMergeBase(clone, await resolvePullRequestTarget(clone, clone.ci.branch));
  const base = await findMergeBase(clone, await resolveDefaultTarget(clone));
  await assertBaseIsNotHead(clone, base);
  return base;
}
