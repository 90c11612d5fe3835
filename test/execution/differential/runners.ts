// How each runner is set up. Test files run in the order of their names, so that their state on disk is deterministic.

const checkLocks =
  "if (require('fs').readdirSync('.').some((name) => name.endsWith('.lock'))) { process.exitCode = 1; throw new Error('a lock remains'); }";

export const runners = {
  'node:test': {
    header: "const { before: beforeAll, beforeEach, describe, it } = require('node:test');",
    getCommand: (hasTeardown) =>
      `node --test --test-concurrency=1 ${hasTeardown ? '--test-global-setup=./teardown.cjs ' : ''}test/*.js`,
    getFiles: () => ({ 'teardown.cjs': `exports.globalTeardown = () => { ${checkLocks} };` }),
  },
  mocha: {
    toolchain: 'mocha12',
    header: 'const beforeAll = before;',
    getCommand: (hasTeardown) => `node_modules/.bin/mocha${hasTeardown ? ' --require ./teardown.cjs' : ''}`,
    getFiles: () => ({ 'teardown.cjs': `exports.mochaHooks = { afterAll() { ${checkLocks} } };` }),
  },
  tape: {
    toolchain: 'main',
    header: `const tape = require('tape');
let hooks = [];
const it = (name, body) => { const ownHooks = hooks; tape(name, async (t) => { for (const hook of ownHooks) await hook(); await body(); t.pass(); }); };
const describe = (name, body) => { body(); hooks = []; }, beforeAll = (body) => it('set-up', body), beforeEach = (hook) => { hooks = [hook]; };`,
    getCommand: (hasTeardown) => `node_modules/.bin/tape${hasTeardown ? ' -r ./teardown.cjs' : ''} 'test/*.js'`,
    getFiles: () => ({ 'teardown.cjs': `process.on('beforeExit', () => { ${checkLocks} });` }),
  },
  jest: {
    toolchain: 'jest29',
    header: '',
    getCommand: () => 'node_modules/.bin/jest -i',
    getFiles: (hasTeardown) => ({
      'jest.config.json': { testSequencer: './order.cjs', ...(hasTeardown && { globalTeardown: './teardown.cjs' }) },
      'order.cjs':
        'module.exports = class { sort(tests) { return tests.toSorted((a, b) => a.path.localeCompare(b.path)); } cacheResults() {} };',
      'teardown.cjs': `module.exports = () => { ${checkLocks} };`,
    }),
  },
  vitest: {
    toolchain: 'vitest5',
    isEsm: true,
    header: "import { beforeAll, beforeEach, describe, it } from 'vitest';",
    getCommand: () => 'node_modules/.bin/vitest run',
    getFiles: (hasTeardown) => ({
      'vitest.config.js': `class Sequencer { shard(files) { return files; } sort(files) { return files.toSorted((a, b) => a.moduleId.localeCompare(b.moduleId)); } }
export default { test: { fileParallelism: false, sequence: { sequencer: Sequencer }, globalSetup: ${hasTeardown ? "'./teardown.js'" : '[]'} } };`,
      'teardown.js': `const require = process.getBuiltinModule;\nexport function teardown() { ${checkLocks} }`,
    }),
  },
};
