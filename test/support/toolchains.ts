import fs from 'node:fs';
import path from 'node:path';
import { createRepository } from './repo.js';

// The runners under test have lockfiles of their own, since their versions conflict with each other and with ours.
export const getToolchainPath = (name) => path.join(import.meta.dirname, '../toolchains', name, 'node_modules');

/** Gives the repository the packages of a toolchain. It must ignore node_modules. */
export function useToolchain(repo, name = 'main') {
  fs.symlinkSync(getToolchainPath(name), repo.path('node_modules'));
}

/** A repository whose `test` script is `script`. Without `toolchainName`, it has no packages. */
export function createRunnerRepo(files, script, toolchainName = undefined, manifest = {}) {
  const repo = createRepository({
    '.gitignore': 'node_modules\n',
    'package.json': { scripts: { test: script }, ...manifest },
    ...files,
  });
  if (toolchainName) useToolchain(repo, toolchainName);
  return repo;
}
