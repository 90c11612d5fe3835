import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../core/paths.js';
import { executeCommand, getShellArgv } from '../process/execute-command.js';
import { resolveEntryPoint } from '../runners/hook-environment.js';
import type { Workspace } from '../sandbox/workspace.js';
import { computeDigest } from './digest.js';

const listInstalledPackages =
  'import os, sys; print(sys.version, [(d, sorted((e.name, e.stat().st_mtime) for e in os.scandir(d) if e.name != "__pycache__")) for d in sys.path if d.endswith("-packages") and os.path.isdir(d)])';

/** These programs are often shims, or have packages outside the project, so their files do not show their version. */
const versionCommands: [filePattern: RegExp, command: string][] = [
  [/\.py$/, `python3 -c '${listInstalledPackages}'`],
  [/\.go$/, 'go env GOVERSION GOFLAGS GOEXPERIMENT CGO_ENABLED'],
  [/\.rs$/, 'rustc -vV'],
  [/\.rb$/, 'ruby -v; gem list'],
];

function describeProgram(file: string): string {
  try {
    const { size, mtimeMs } = fs.statSync(file);
    return `${path.basename(file)} ${size} ${mtimeMs}`;
  } catch {
    return '';
  }
}

const listPathDirectories = (): string[] =>
  (process.env.PATH ?? '').split(path.delimiter).filter((directory) => fs.existsSync(directory));

/** Identifies this build of mutant, and the Node that the tests will find. */
export function getRuntimeDigest(): string {
  const hookDirectory = path.dirname(resolveEntryPoint('preload'));
  const hooks = fs
    .globSync('{hooks,pytest-plugin}/*.*', { cwd: path.dirname(hookDirectory) })
    .sort()
    .map((name) => fs.readFileSync(path.join(hookDirectory, '..', name), 'latin1'));
  const node = listPathDirectories()
    .map((directory) => fs.statSync(path.join(directory, 'node'), { throwIfNoEntry: false })?.size)
    .find(Boolean);
  // The name of each chunk holds a hash of its content.
  return computeDigest(
    fs.readdirSync(path.dirname(hookDirectory)),
    hooks,
    process.version,
    process.platform,
    process.arch,
    node,
  );
}

/** For runs that are not traced: identifies the programs on the PATH, and the toolchains of the project's languages. */
export async function getToolchainDigest(workspace: Workspace, signal: AbortSignal): Promise<string> {
  const { runId, files, repository } = workspace;
  const programs = listPathDirectories()
    .filter((directory) => !isInside(repository.root, directory) && fs.statSync(directory).isDirectory())
    .flatMap((directory) => fs.readdirSync(directory).map((name) => describeProgram(path.join(directory, name))));
  const versions = versionCommands
    .filter(([pattern]) => files.some((file) => pattern.test(file)))
    .map(([, text]) => executeCommand({ argv: getShellArgv(text), cwd: '/', env: process.env }, { runId, signal }));
  return computeDigest(
    programs,
    (await Promise.all(versions)).map(({ output }) => output),
  );
}
