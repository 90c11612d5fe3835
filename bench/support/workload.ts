import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import picomatch from 'picomatch';
import { applicationRunners, buildApplication, getApplicationName } from './applications.js';
import { tunedPairs, untunedPairs, type VersionPair } from './packages.js';
import {
  buildOnce,
  commitChange,
  createTemporaryDirectory,
  installPackages,
  readJson,
  removeTree,
  writeFiles,
} from './scratch.js';

/** A clean repository with a `test` script, whose checked-out branch is a change against `main`. */
export interface Workload extends Pick<VersionPair, 'name' | 'runner' | 'strykerVersion' | 'testFiles' | 'sources'> {
  directory: string;
  /** Further flags for `mutant run`. */
  flags?: string[];
}

export const selectionFlags = {
  only: { type: 'string', multiple: true },
  untuned: { type: 'boolean' },
} as const;

async function unpackVersion(pair: VersionPair, version: string, directory: string): Promise<void> {
  const download = createTemporaryDirectory();
  const tarball = await execa('npm', ['pack', '--silent', `${pair.package}@${version}`], { cwd: download });
  await execa('tar', ['xzf', tarball.stdout, '--strip-components=1'], { cwd: download });
  const listKeptEntries = (directory: string): string[] =>
    fs.readdirSync(directory).filter((entry) => picomatch.isMatch(entry, pair.keep));
  for (const entry of listKeptEntries(directory)) removeTree(path.join(directory, entry));
  for (const entry of listKeptEntries(download)) fs.renameSync(path.join(download, entry), path.join(directory, entry));
  const published = readJson<Record<string, unknown>>(path.join(download, 'package.json'));
  const { name, type, main, exports, dependencies } = published;
  const { test, devDependencies } = pair;
  writeFiles(directory, {
    'package.json': { name, version, type, main, exports, scripts: { test }, dependencies, devDependencies },
    '.gitignore': 'node_modules\n',
    ...pair.files,
  });
}

async function buildWorkload(pair: VersionPair): Promise<Workload> {
  const directory = await buildOnce(pair.name, { ...pair, strykerVersion: undefined }, async (root) => {
    await commitChange(
      root,
      () => unpackVersion(pair, pair.from, root),
      () => unpackVersion(pair, pair.to, root),
    );
    await installPackages(root);
    await execa('npm', ['test'], { cwd: root });
  });
  return { ...pair, directory };
}

/** Builds the workloads that `only` names, or else the five libraries, or the untuned ones. */
export async function buildWorkloads(selection: { only?: string[]; untuned?: boolean }): Promise<Workload[]> {
  const builders = new Map<string, () => Promise<Workload>>([
    ...[...tunedPairs, ...untunedPairs].map((pair) => [pair.name, () => buildWorkload(pair)] as const),
    ...applicationRunners.map((runner) => [getApplicationName(runner), () => buildApplication(runner)] as const),
  ]);
  const workloads: Workload[] = [];
  for (const name of selection.only ?? (selection.untuned ? untunedPairs : tunedPairs).map((pair) => pair.name)) {
    const build = builders.get(name);
    if (!build)
      throw new Error(`There is no workload "${name}". The workloads are ${[...builders.keys()].join(', ')}.`);
    workloads.push(await build());
  }
  return workloads;
}
