import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { findRepository, readStatus } from '../../src/git/repository.js';
import { Workspace } from '../../src/sandbox/workspace.js';

export async function openWorkspace(repo, files, inPlace = false, options = {}) {
  const sources = new Map(files.map((file) => [file, repo.read(file)]));
  vi.stubEnv('MUTANT_HOME', repo.env.MUTANT_HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  const [repository, status] = await Promise.all([findRepository(repo.root), readStatus(repo.root)]);
  return Workspace.open({ repository, status, sources, ownFiles: [repo.path('report.md')], inPlace, ...options });
}

/** Opens a workspace, and returns it with the sandbox of worker 0 and accessors for its files. */
export async function openSandbox(repo, files = ['a.js'], inPlace = false) {
  const workspace = await openWorkspace(repo, files, inPlace);
  const sandbox = await workspace.getSandbox(0);
  const getPath = (name) => path.join(sandbox.root, name);
  const writeText = (name, text = '') => {
    fs.mkdirSync(path.dirname(getPath(name)), { recursive: true });
    fs.writeFileSync(getPath(name), text);
  };
  const readText = (name) => fs.readFileSync(getPath(name), 'utf8');
  return { workspace, sandbox, getPath, readText, writeText, hasFile: (name) => fs.existsSync(getPath(name)) };
}

export const getStateDirectory = (repo, workspace) => path.join(repo.env.MUTANT_HOME, 'runs', workspace.runId);

/** Makes the run's record and locks name a process that has ended, as after SIGKILL. */
export function simulateKill(repo, workspace) {
  const changeOwner = (text) => text.replace('"started":"', '$&earlier');
  const runFile = `${getStateDirectory(repo, workspace)}/run.json`;
  fs.writeFileSync(runFile, changeOwner(fs.readFileSync(runFile, 'utf8')));
  for (const lockFile of fs.globSync(`${repo.env.MUTANT_HOME}/sandboxes/*.${workspace.runId}.lock`)) {
    const owner = fs.readlinkSync(lockFile);
    fs.unlinkSync(lockFile);
    fs.symlinkSync(changeOwner(owner), lockFile);
  }
}

/** Returns the type, mode and content of each path below `directory`, without following symlinks. */
export function describeTree(directory, prefix = '') {
  const descriptions = {};
  for (const name of fs.readdirSync(directory).sort()) {
    const file = path.join(directory, name);
    const stats = fs.lstatSync(file);
    const content = stats.isSymbolicLink() ? fs.readlinkSync(file) : stats.isFile() && fs.readFileSync(file, 'latin1');
    descriptions[prefix + name] = `${stats.mode.toString(8)} ${content}`;
    if (stats.isDirectory()) Object.assign(descriptions, describeTree(file, `${prefix}${name}/`));
  }
  return descriptions;
}

/** Returns the files below `directory` that contain `text`. */
export function findText(directory, text) {
  return Object.entries(describeTree(directory)).flatMap(([name, content]) => (content.includes(text) ? name : []));
}

/** Returns how often `task` flushes the file. `file` may be a function of the result of `task`. */
export async function countFlushes(file, task) {
  const flushedInodes = [];
  const spy = vi
    .spyOn(fs, 'fsyncSync')
    .mockImplementation((descriptor) => void flushedInodes.push(fs.fstatSync(descriptor).ino));
  const result = await task();
  spy.mockRestore();
  const { ino } = fs.statSync(typeof file === 'function' ? file(result) : file);
  return flushedInodes.filter((inode) => inode === ino).length;
}

/** Starts a process with a run's mark, like a daemon left by its tests. Resolves with the signal that ends it. */
export function spawnDaemon(runId) {
  const child = spawn('sleep', ['20'], { env: { ...process.env, MUTANT_JOB: `${runId}:0:` }, stdio: 'ignore' });
  onTestFinished(() => void child.kill());
  return once(child, 'exit').then(([, signal]) => signal);
}
