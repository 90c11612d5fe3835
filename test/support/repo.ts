import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));
export const cli = path.join(projectRoot, 'dist/cli.js');

/** A directory that is removed when the current test ends. */
export function createScratchDirectory() {
  const directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'mutant-test-')));
  onTestFinished(() => fs.rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

// The machine's CI, git and test-runner variables must not steer the tool under test.
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(CI$|CI_|GITHUB_|GITLAB_|GIT_|npm_|VITEST|NODE_ENV$|TEST$|MUTANT_|FORCE_COLOR$)/.test(name),
  ),
);

/** A real git repository with `base` committed on main and, if given, `change` committed on a branch. */
export function createRepository(base, change = undefined) {
  const outside = createScratchDirectory();
  const root = path.join(outside, 'project');
  const env = { ...inherited, MUTANT_HOME: path.join(outside, 'home') };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  const repo = {
    root,
    /** A directory beside the repository, for files that must not dirty it. */
    outside,
    env,
    path: (file) => path.join(root, file),
    read: (file) => fs.readFileSync(repo.path(file), 'utf8'),
    git: (...args) => execFileSync('git', [...identity, ...args], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }),
    /** `null` deletes a file; a plain object is written as JSON. */
    write(files) {
      for (const [file, content] of Object.entries(files)) {
        fs.mkdirSync(path.dirname(repo.path(file)), { recursive: true });
        if (content === null) fs.rmSync(repo.path(file));
        else if (typeof content === 'string' || Buffer.isBuffer(content)) fs.writeFileSync(repo.path(file), content);
        else fs.writeFileSync(repo.path(file), `${JSON.stringify(content, null, 2)}\n`);
      }
    },
    commit(files = {}) {
      repo.write(files);
      repo.git('add', '-A');
      repo.git('commit', '-q', '--allow-empty', '-m', 'step');
    },
    /** Starts the built command; await it for `exitCode`, `stdout`, `stderr` and `all`. */
    mutant: (args, options = {}) =>
      execa(process.execPath, [cli, ...args], {
        cwd: root,
        reject: false,
        all: true,
        stdin: 'ignore',
        extendEnv: false,
        ...options,
        env: { ...env, ...options.env },
      }),
  };
  fs.mkdirSync(root);
  repo.git('init', '-q', '-b', 'main');
  repo.commit(base);
  if (change) {
    repo.git('checkout', '-q', '-b', 'feature');
    repo.commit(change);
  }
  return repo;
}
