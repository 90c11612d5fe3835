import { afterEach, expect, test, vi } from 'vitest';
import { runInitCommand } from '../../src/cli/commands/init.js';
import { configSchema } from '../../src/core/config.js';
import { createRepository } from '../support/repo.js';

const manifestWithTests = { scripts: { test: 'node test.js' } };
afterEach(() => vi.restoreAllMocks());

async function runInit(repo, directory = '.') {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  await runInitCommand({ root: repo.root, cwd: repo.path(directory), configDirectory: repo.root, config: {} });
  const config = configSchema.parse(JSON.parse(repo.read(`${directory}/.mutantrc.json`)));
  return { config, printed: write.mock.calls.join('') };
}

test.each([
  [{ 'package.json': manifestWithTests, 'yarn.lock': '' }, { test: 'yarn test' }],
  [{ 'package.json': `\ufeff${JSON.stringify(manifestWithTests)}\r\n` }, { test: 'npm test' }],
  [{ 'go.mod': '' }, { test: 'go test ./...' }],
  [{ 'notes.txt': '' }, {}],
])('finds the test command (%#)', async (files, expected) => {
  const { config, printed } = await runInit(createRepository(files));
  expect(config).toEqual(expected);
  expect(printed).toContain(expected.test ?? 'none found');
});

test.each([
  ['npm', { 'package.json': { workspaces: ['./packages/**', '!packages/skip'] } }],
  ['yarn', { 'package.json': { workspaces: { packages: ['packages/**/', '!packages/skip'] } }, 'yarn.lock': '' }],
  ['pnpm', { 'pnpm-workspace.yaml': "packages:\r\n  - packages/** # all\r\n  - '!**/skip'\r\n", 'pnpm-lock.yaml': '' }],
])('%s workspaces need no suites in the config', async (manager, files) => {
  const directories = ['packages/a/inner', 'packages/a', 'packages/größe (v2) [x]'];
  const others = ['packages/skip', 'packages/a/node_modules/dep', 'examples/demo'];
  const manifests = Object.fromEntries(
    [...directories, ...others].map((directory) => [`${directory}/package.json`, manifestWithTests]),
  );
  const { config, printed } = await runInit(
    createRepository({ ...files, ...manifests, 'packages/types/package.json': {} }),
  );
  expect(config).toEqual({});
  for (const directory of directories) expect(printed).toContain(` test (in ${directory})`);
  expect(printed).toContain(`${manager} test`);
  expect(printed).not.toContain('node_modules');
});

test('writes in the current directory, and never overwrites a config', async () => {
  const repo = createRepository({
    'api/package.json': { workspaces: ['lib'] },
    'api/lib/package.json': manifestWithTests,
  });
  expect((await runInit(repo, 'api')).printed).toContain('npm test');
  repo.write({ 'api/.mutantrc.json': '{ "jobs": 1 }' });
  await expect(runInit(repo, 'api')).rejects.toThrow('already exists');
  expect(repo.read('api/.mutantrc.json')).toBe('{ "jobs": 1 }');
});
