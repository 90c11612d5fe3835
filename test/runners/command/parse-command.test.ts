import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { rebasePaths } from '../../../src/runners/command/environment.js';
import { isCheckCommand, parseCommandList } from '../../../src/runners/command/parse-command.js';
import { runnerAdapters } from '../../../src/runners/index.js';
import { PackageCommands } from '../../../src/suites/package-commands.js';
import { SourceTree } from '../../../src/suites/source-tree.js';
import { createScratchDirectory } from '../../support/repo.js';

function createProject(manifest, ...files) {
  const root = createScratchDirectory();
  fs.writeFileSync(path.join(root, 'package.json'), `\uFEFF${JSON.stringify(manifest)}`);
  for (const file of files) fs.writeFileSync(path.join(root, file), '');
  fs.mkdirSync(path.join(root, 'src'));
  return root;
}

const describeCommand = (command) =>
  isCheckCommand(command)
    ? `check ${command.program}`
    : (runnerAdapters.find((adapter) => adapter.matchCommand(command))?.id ?? command.program);

test.each([
  ['npm test', ['check eslint', 'jest']],
  ['bun run test', ['check eslint', 'jest']],
  ['bun test', ['bun']],
  ['yarn run unit --ci', ['jest']],
  ['pnpm exec vitest run', ['vitest']],
  ['cross-env TZ=UTC npx --no-install c8 mocha "test/**"', ['mocha']],
  ['tsc --noEmit && node --import tsx --test', ['check tsc', 'node:test']],
  ['tsc && node node_modules/.bin/_mocha', ['tsc', 'mocha']],
  ['node --experimental-vm-modules node_modules/jest/bin/jest.js', ['jest']],
  ['eslint --fix . && tape t/*.js', ['eslint', 'tape']],
  ['npm test --workspaces', undefined],
  ['npm run missing', undefined],
  ['npm run loop', undefined],
  ['cd a && jest', undefined],
  ['jest | tee log', undefined],
  ['jest || true', undefined],
  ['jest $(ls)', undefined],
])('`%s` runs %j', (command, expected) => {
  const root = createProject({
    scripts: { pretest: 'eslint .', test: 'npm run unit', unit: 'jest', loop: 'npm run loop' },
  });
  expect(parseCommandList(command, path.join(root, 'src'), root)?.map(describeCommand)).toEqual(expected);
});

test('a command keeps its quoting when it runs by itself', () => {
  const root = createProject({});
  expect(parseCommandList(`A='b c' tape 'x/*.js' y/*.js`, root, root)[0].text).toMatch(
    /^A='b c' tape ('x\/\*\.js'|x\/\\\*\.js) y\/\*\.js$/,
  );
});

test.each([
  [{ scripts: { test: 'x' } }, [], 'npm test'],
  [{ scripts: { test: 'x' } }, ['pnpm-lock.yaml'], 'pnpm test'],
  [{ scripts: { test: 'x' }, packageManager: 'yarn@4.0.0' }, ['package-lock.json'], 'yarn test'],
  [{ scripts: { test: 'x' } }, ['bun.lock'], 'bun run test'],
  [{ scripts: { test: 'echo "Error: no test specified" && exit 1' } }, [], undefined],
])('the default command of %j with %j', (manifest, files, command) => {
  const root = createProject(manifest, ...files);
  expect(new PackageCommands(new SourceTree(root, ['package.json']), root).listCommands(false)[0]?.command).toBe(
    command,
  );
});

test('only whole paths are rebased', () => {
  expect(rebasePaths('/app:/app/bin:/apple:/usr/app x="/app" file:///app/a', '/app', '/c$&')).toBe(
    '/c$&:/c$&/bin:/apple:/usr/app x="/c$&" file:///c$&/a',
  );
});
