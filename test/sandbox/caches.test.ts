import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { openSandbox } from './support.js';

test('TMPDIR is private to a worker, and only compile caches outlast a restore or the run', async () => {
  const repo = createRepository({ 'a.js': 'a' });
  const { workspace, sandbox } = await openSandbox(repo);
  const { TMPDIR } = sandbox.getEnvironment({});
  expect((await workspace.getSandbox(1)).getEnvironment({}).TMPDIR).not.toBe(TMPDIR);
  const directory = fs.realpathSync(TMPDIR);
  const caches = ['jest_0', 'node-compile-cache', 'tsx-0'];
  for (const endTests of [() => sandbox.restore(), () => workspace.close()]) {
    for (const name of [...caches, 'output']) fs.mkdirSync(`${directory}/${name}`, { recursive: true });
    await endTests();
    expect(fs.readdirSync(directory)).toEqual(caches);
  }
});

test("only cargo's output and installed bytecode outlast a restore, and neither outlasts the run", async () => {
  const repo = createRepository({ 'a.js': 'a', '.gitignore': '.venv\nnode_modules\n' });
  const sitePackages = '.venv/lib/site-packages';
  repo.write({
    '.venv/pyvenv.cfg': '',
    [`${sitePackages}/a/m.py`]: '',
    [`${sitePackages}/b/m.py`]: '',
    'node_modules/x': '',
  });
  const { workspace, sandbox, writeText, hasFile } = await openSandbox(repo);
  const retained = ['target/CACHEDIR.TAG', `${sitePackages}/a/__pycache__/m.cpython.pyc`];
  const removed = [
    'node_modules/.cache/a',
    '__pycache__/a.pyc',
    'out/a',
    `${sitePackages}/b/__pycache__/m.cpython.pyc`,
  ];
  for (const name of [...retained, ...removed, `${sitePackages}/b/m.py`]) writeText(name, 'created by cargo');
  await sandbox.restore();
  await sandbox.restore();
  expect([...retained, ...removed].filter(hasFile)).toEqual(retained);
  await workspace.close();
  expect(retained.filter(hasFile)).toEqual([]);
});

function describeBundle(name, source) {
  return {
    [`node_modules/.vite/${name}/_metadata.json`]: JSON.stringify({
      optimized: { dep: { src: '../../dep/index.js' } },
    }),
    [`node_modules/.vite/${name}/dep.js.map`]: JSON.stringify({ sources: [source] }),
  };
}

test("Vite's bundles are copied and kept, unless they include a project file or a package changes", async () => {
  const repo = createRepository({ 'a.js': 'a', 'b.js': 'b', '.gitignore': 'node_modules\n' });
  repo.write({ 'node_modules/dep/index.js': '', 'node_modules/.vite/vitest/results.json': '' });
  fs.linkSync(repo.path('b.js'), repo.path('node_modules/dep/injected.js'));
  repo.write(describeBundle('deps', '../../dep/index.js'));
  repo.write({ ...describeBundle('deps_a', '../../../a.js'), ...describeBundle('deps_b', '../../dep/injected.js') });
  await sleep(25);
  const { workspace, sandbox, getPath, writeText } = await openSandbox(repo);
  const listBundles = () => fs.readdirSync(getPath('node_modules/.vite'));
  expect(listBundles()).toEqual(['deps']);
  const created = { ...describeBundle('deps_ssr', '../../dep/index.js'), ...describeBundle('deps_c', '../../../a.js') };
  for (const [name, text] of Object.entries(created)) writeText(name, text);
  await sandbox.restore();
  expect(listBundles()).toEqual(['deps', 'deps_ssr']);
  await workspace.close();
  await (await openSandbox(repo)).workspace.close();
  expect(listBundles()).toEqual(['deps', 'deps_ssr']);
  repo.write({ 'node_modules/dep/index.js': 'upgraded' });
  await openSandbox(repo);
  expect(listBundles()).toEqual(['deps']);
});
