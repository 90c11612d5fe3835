import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createRepository, projectRoot } from '../support/repo.js';
import { createFeesTest, fees } from '../support/run.js';

const longTimeout = { timeout: 400_000 };

/** The working tree as a repository of its own, so that packing it rebuilds no dist/ that other tests are using. */
async function createSourceRepo() {
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: projectRoot,
  });
  const files = stdout.split('\0').filter((file) => file && fs.existsSync(path.join(projectRoot, file)));
  return createRepository(
    Object.fromEntries(files.map((file) => [file, fs.readFileSync(path.join(projectRoot, file))])),
  );
}

const createExecutor = (repo) => execa({ cwd: repo.root, env: repo.env, extendEnv: false, reject: false, all: true });

/** A branch with a new guard whose bound no test checks, and with the tool installed from `source`. */
async function createUserProject(source) {
  const repo = createRepository(
    {
      '.gitignore': 'node_modules\n',
      'package.json': { scripts: { test: 'node --test' } },
      'fees.js': fees.replace(/.*100.*\n/, ''),
    },
    { 'fees.js': fees, 'fees.test.js': createFeesTest().replace(/.*200.*\n/, '') },
  );
  const installed = await createExecutor(repo)`npm install --save-dev --prefer-offline ${source}`;
  expect(installed.exitCode, installed.all).toBe(0);
  repo.commit();
  const run = await createExecutor(repo)`npx diff-mutant --accept-all --json`;
  expect(run.exitCode, run.all).toBe(1);
  return { repo, results: JSON.parse(run.stdout) };
}

test(
  "from the tarball: a run, a reproduction in a clone, the guide's plug-in and the typed API",
  longTimeout,
  async () => {
    const source = await createSourceRepo();
    fs.symlinkSync(path.join(projectRoot, 'node_modules'), source.path('node_modules'));
    const packed = await createExecutor(source)`npm pack --silent`;
    const { repo, results } = await createUserProject(source.path(packed.stdout.split('\n').at(-1)));
    expect(results.suites[0].engine).toBe('node:test');

    const { reproduce } = results.mutants.find(({ status }) => status === 'survived');
    expect(reproduce).toMatch(/^npx diff-mutant /);
    const clone = { ...repo, root: path.join(repo.outside, 'teammate') };
    repo.git('clone', '-q', '.', clone.root);
    fs.renameSync(repo.path('node_modules'), path.join(clone.root, 'node_modules'));
    expect((await createExecutor(clone)`sh -c ${reproduce}`).exitCode).toBe(1);
    fs.renameSync(path.join(clone.root, 'node_modules'), repo.path('node_modules'));

    const guide = fs.readFileSync(path.join(projectRoot, 'docs/plugins.md'), 'utf8');
    const [, plugin] = /```ts\n(.*?)```/s.exec(guide);
    const [, id] = /id: '([\w-]+)'/.exec(plugin);
    expect(plugin.trimEnd().split('\n').length).toBeLessThan(30);
    const [, usage] = /```ts\n(.*?)```/s.exec(fs.readFileSync(path.join(projectRoot, 'docs/api.md'), 'utf8'));
    repo.commit({
      'plugin.mts': plugin,
      'usage.mts': usage,
      'examples.mts': `import { testOperator } from 'diff-mutant/operator';\nimport operator from './plugin.mts';\nawait testOperator(operator);\n`,
      '.mutantrc.json': { plugins: ['./plugin.mts'], exclude: ['*.mts'] },
    });
    expect((await createExecutor(repo)`npx mutant operators`).stdout).toContain(id);
    const examples = await createExecutor(repo)`node examples.mts`;
    expect(examples.exitCode, examples.all).toBe(0);
    expect((await createExecutor(repo)`node usage.mts`).stdout).toContain('fees.js:2');
    const tsc = path.join(projectRoot, 'node_modules/.bin/tsc');
    const types = path.join(projectRoot, 'node_modules/@types');
    const checked = await createExecutor(
      repo,
    )`${tsc} --noEmit --strict --skipLibCheck --module nodenext --typeRoots ${types} --types node plugin.mts usage.mts`;
    expect(checked.exitCode, checked.all).toBe(0);
  },
);

test('from a git URL: a run', longTimeout, async () => {
  const { results } = await createUserProject(`git+file://${(await createSourceRepo()).root}`);
  expect(results.tree.identical).toBe(true);
});

test('the demo finds its gap', async () => {
  const repo = createRepository({});
  const demo = await execa('node', ['docs/demo.mjs'], {
    cwd: projectRoot,
    env: { ...repo.env, TMPDIR: repo.outside },
    extendEnv: false,
  });
  expect(demo.stdout).toMatch(/Survivors[\s\S]*escapeHtml\(user\.bio\)[\s\S]*byte-identical/);
  expect(demo.stdout).toContain('1 of 2 call sites tested');
});
