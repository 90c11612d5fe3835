import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { createRepository, createScratchDirectory } from '../support/repo.js';
import { describeTree, openSandbox, openWorkspace } from './support.js';

/** Creates ignored `files` and `symlinks`. In both, `~` stands for the directory above the project. */
function createProject(files, symlinks = {}) {
  const repo = createRepository({ 'a.js': 'a', '.gitignore': '/*\n!a.js\n!.gitignore\n' });
  repo.env.MUTANT_HOME = createScratchDirectory();
  const expandPaths = (text) => text.replaceAll('~', repo.outside);
  for (const [name, text] of Object.entries(files)) repo.write({ [name]: expandPaths(text) });
  for (const [name, target] of Object.entries(symlinks)) {
    fs.mkdirSync(path.dirname(repo.path(name)), { recursive: true });
    fs.symlinkSync(expandPaths(target), repo.path(name));
  }
  return repo;
}

test("a write through any symlink stays inside the sandbox, and reads give the user's content", async () => {
  const symlinks = {
    relative: '../sibling',
    absolute: '~/sibling',
    chain: 'relative',
    directory: '../data',
    self: '~/project',
    '../alias': 'project',
    aliased: '../alias/a.js',
    '../data/next': '../far/file',
    'lib/roundabout': '../../project/a.js',
    'lib/deep': '../../data',
    throughLink: 'lib/deep/../sibling',
    dangling: '../nowhere',
    loop: '~/project/loop',
  };
  const repo = createProject({ '../sibling': 's', '../data/file': 'd', '../far/file': 'f' }, symlinks);
  const userFiles = describeTree(repo.outside);
  const { sandbox, getPath, readText } = await openSandbox(repo);
  const names = [
    'relative',
    'absolute',
    'chain',
    'directory/file',
    'directory/next',
    'self/a.js',
    'aliased',
    'lib/roundabout',
    'throughLink',
  ];
  expect(names.map(readText)).toEqual(names.map(repo.read));
  for (const name of [...names, 'dangling']) fs.writeFileSync(getPath(name), 'changed');
  expect(describeTree(repo.outside)).toEqual(userFiles);
  await sandbox.restore();
  expect([names.map(readText), fs.existsSync(getPath('dangling'))]).toEqual([names.map(repo.read), false]);
});

test('links to system directories, devices and interpreters stay links', async () => {
  const repo = createProject(
    { '../python/bin/python3': '\x7fELF' },
    { usr: '/usr', null: '/dev/null', python: '../python/bin/python3' },
  );
  const { getPath } = await openSandbox(repo);
  expect(['usr', 'null', 'python'].map((name) => fs.readlinkSync(getPath(name)))).toEqual([
    '/usr',
    '/dev/null',
    `${repo.outside}/python/bin/python3`,
  ]);
});

test('an external target over the limit is refused before anything is copied', async () => {
  const repo = createProject({ '../data/huge': '' }, { data: '../data' });
  fs.truncateSync(repo.path('data/huge'), 3 * 2 ** 30);
  await expect(openWorkspace(repo, ['a.js'])).rejects.toThrow(/project\/data links to .*limit of 2 GB.*--in-place/s);
  expect(fs.readdirSync(`${repo.env.MUTANT_HOME}/sandboxes`)).toEqual([]);
});

test.each([
  ['above the repository', { '../node_modules/dep/index.js': '', '../node_modules/inner/index.js': '' }, {}],
  [
    'behind a linked node_modules',
    { '../x/node_modules/dep/index.js': '', '../x/node_modules/inner/index.js': '' },
    { node_modules: '~/x/node_modules' },
  ],
  [
    'linked one by one',
    { '../x/node_modules/dep/index.js': '', '../x/node_modules/inner/index.js': '' },
    { 'node_modules/dep': '~/x/node_modules/dep' },
  ],
  [
    'from npm link',
    { '../mono/dep/index.js': '', '../mono/node_modules/inner/index.js': '' },
    { 'node_modules/dep': '../../global/dep', '../global/dep': '../mono/dep' },
  ],
  [
    'in a global pnpm store',
    { '../store/d/node_modules/dep/index.js': '', '../store/i/node_modules/inner/index.js': '' },
    { 'node_modules/dep': '~/store/d/node_modules/dep', '../store/d/node_modules/inner': '../../i/node_modules/inner' },
  ],
])('packages %s and their dependencies resolve inside the sandbox', async (_, files, symlinks) => {
  const { sandbox, getPath } = await openSandbox(createProject(files, symlinks));
  const dependency = createRequire(getPath('a.js')).resolve('dep');
  for (const file of [dependency, createRequire(dependency).resolve('inner')]) {
    expect(file.slice(0, sandbox.baseDirectory.length)).toBe(sandbox.baseDirectory);
  }
});

test("Plug'n'Play archives are copied, virtual ones too, but not the rest of the cache", async () => {
  const locations = [
    './',
    '../cache/a.zip/node_modules/a/',
    './.yarn/__virtual__/b-virtual-1/2/cache/b.zip/node_modules/b/',
  ];
  const manifest = JSON.stringify(locations.map((packageLocation) => ({ packageLocation })));
  const repo = createProject({
    '.pnp.cjs': manifest,
    '../cache/a.zip': '',
    '../cache/b.zip': '',
    '../cache/c.zip': '',
  });
  expect(fs.readdirSync((await openSandbox(repo)).getPath('../cache'))).toEqual(['a.zip', 'b.zip']);
});

test('absolute paths in shims and virtual environments point into the sandbox, also through an alias', async () => {
  const files = {
    'node_modules/.bin/tool': 'export NODE_PATH="~/project/node_modules/.pnpm:~/project-other"',
    '.venv/pyvenv.cfg': 'home = /usr/bin',
    '.venv/CACHEDIR.TAG': '',
    '.venv/bin/pytest': '#!~/project/.venv/bin/python',
    '.venv/lib/site-packages/app.pth': '~/alias/src',
    '.venv/lib/site-packages/__editable___app_finder.py': "MAPPING = {'app': '~/project/src/app'}",
    '.venv/lib/site-packages/app.dist-info/direct_url.json': '{"url":"file://~/project"}',
  };
  const repo = createProject(files, { '../alias': 'project' });
  const { sandbox, readText } = await openSandbox(repo);
  for (const [name, text] of Object.entries(files)) {
    expect(readText(name)).toBe(text.replace(/~\/(project|alias)(?!-)/g, sandbox.root).replace('~', repo.outside));
  }
});

test('a virtual environment that git does not ignore is rebased too', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  repo.write({ 'env/pyvenv.cfg': '', 'env/bin/pip': `#!${repo.root}/env/bin/python` });
  const { sandbox, readText } = await openSandbox(repo);
  expect(readText('env/bin/pip')).toBe(`#!${sandbox.root}/env/bin/python`);
});

test.each(['VIRTUAL_ENV', 'UV_PROJECT_ENVIRONMENT'])(
  'a virtual environment named by %s is copied',
  async (variable) => {
    const repo = createProject({ '../my env/pyvenv.cfg': '', '../my env/bin/activate': "VIRTUAL_ENV='~/my env'" });
    const original = `${repo.outside}/my env`;
    vi.stubEnv(variable, original);
    const { sandbox, getPath, readText } = await openSandbox(repo);
    const copy = getPath('../my env');
    const variables = sandbox.getEnvironment({ [variable]: original, PATH: `${original}/bin:/usr/bin` });
    expect(variables).toMatchObject({ [variable]: copy, PATH: `${copy}/bin:/usr/bin` });
    expect(readText('../my env/bin/activate')).toBe(`VIRTUAL_ENV='${copy}'`);
    expect(sandbox.getEnvironment({ UV_PROJECT_ENVIRONMENT: '/usr/local' }).UV_NO_SYNC).toBe('1');
  },
);

test.each([
  [{ CARGO_TARGET_DIR: '/elsewhere' }, {}, true],
  [{ CARGO_BUILD_TARGET_DIR: '../elsewhere' }, {}, true],
  [{ CARGO_TARGET_DIR: 'out' }, {}, false],
  [{}, { 'crate/.cargo/config.toml': '[build]\ntarget-dir = "~/project/out"' }, true],
  [{}, { '../.cargo/config.toml': "build.target-dir = 'out'" }, true],
  [{}, { '../cargo-home/config.toml': '[build]\ntarget-dir = "/elsewhere"' }, true],
  [{}, { '.cargo/config.toml': '[build]\n# target-dir = "/elsewhere"\ntarget-dir = "out"' }, false],
])("cargo's target directory with %j and %j is redirected: %s", async (variables, files, isRedirected) => {
  const repo = createProject(files);
  const { sandbox } = await openSandbox(repo);
  const { CARGO_TARGET_DIR } = sandbox.getEnvironment({ ...variables, CARGO_HOME: `${repo.outside}/cargo-home` });
  expect(CARGO_TARGET_DIR).toBe(isRedirected ? `${sandbox.baseDirectory}/cache/cargo-target-dir` : undefined);
});

test('tracked files are copied whatever their names; ignored caches, pipes and git directories are not', async () => {
  const repo = createRepository({ 'a.js': 'a', '.turbo/config.json': '', 'fixture/node_modules/.cache/a': '' });
  repo.write({ '.git/info/exclude': 'ignored\n', 'ignored/sub/.git': '', 'ignored/target/CACHEDIR.TAG': '' });
  repo.write({ 'ignored/__pycache__/a.pyc': '', 'ignored/node_modules/.cache/a': '' });
  execFileSync('mkfifo', [repo.path('ignored/pipe')]);
  const { getPath, hasFile } = await openSandbox(repo);
  expect(Object.keys(describeTree(getPath('ignored')))).toEqual(['node_modules', 'sub']);
  expect(['.turbo/config.json', 'fixture/node_modules/.cache/a'].map(hasFile)).toEqual([true, true]);
});
