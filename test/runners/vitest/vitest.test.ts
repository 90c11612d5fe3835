import fs from 'node:fs';
import { expect, test } from 'vitest';
import { runPlan } from '../../support/run.js';
import { createRunnerRepo } from '../../support/toolchains.js';
import { checkHazards, coreHazards } from '../check-hazards.js';

const dialect = {
  esm: true,
  header: "import { beforeAll, describe, expect, it, vi } from 'vitest';",
  timers: { start: 'vi.useFakeTimers()', tick: 'vi.advanceTimersByTime', stop: 'vi.useRealTimers()' },
  snapshot: '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html',
  mock: "vi.mock('../rate.js', () => ({ rate: () => 1 }));",
  concurrent: 'it.concurrent',
};
const options = { engine: 'vitest', script: 'vitest run', manifest: { type: 'module' } };
const createRepo = (files, script = 'vitest run', toolchain = 'vitest5') =>
  createRunnerRepo(files, script, toolchain, options.manifest);

test('vitest 5 gives each hazard its verdict', () => checkHazards(dialect, { ...options, toolchain: 'vitest5' }));

test.each(['vitest3', 'vitest4'])('%s gives the core hazards their verdicts', (toolchain) =>
  checkHazards(dialect, { ...options, toolchain, only: coreHazards }),
);

const sum =
  "export function sum(a: number, b: number) {\n  if (a < 0) return 0;\n  return a + b;\n}\nexport const note = () => 'keep';\n";
const createSumTest = (from) => `import { expect, test } from 'vitest';
test('sums', async () => {
  const { sum } = await import('${from}');
  expect([sum(1, 2), sum(-1, 2)]).toEqual([3, 0]);
});`;
const minus = { id: 'minus', file: 'sum.ts', find: 'a + b', replace: 'a - b' };
const note = { id: 'note', file: 'sum.ts', find: "'keep'", replace: "'drop'" };

test('projects, aliases, threads, ?raw imports and the flags of the command apply', async () => {
  const repo = createRepo(
    {
      'sum.ts': sum,
      'other.config.ts': `export default { test: { projects: [
        { resolve: { alias: { '#sum': import.meta.dirname + '/sum.ts' } }, test: { name: 'a', include: ['a/*.ts'] } },
        { test: { name: 'b', include: ['b/*.ts'], pool: 'threads' } },
      ] } };`,
      'a/sum.ts': createSumTest('#sum'),
      'b/text.ts':
        "import { expect, test } from 'vitest';\nimport text from '../sum.ts?raw';\ntest('text', () => expect(text).toContain('keep'));",
      'b/failing.ts': "throw new Error('the command excludes this file');",
    },
    'vitest run --config other.config.ts sum text',
  );
  const run = await runPlan(repo, [minus, note], ['--confirm', '0']);
  expect([run.results.suites[0].engine, run.statuses]).toEqual(['vitest', { minus: 'caught', note: 'caught' }]);
  expect(run.byId.minus.verifiedBy).toBe('checkpoint');
});

test.each(['auto', 'plain'])('a missed coverage threshold is no catch with --engine %s', async (engine) => {
  const repo = createRepo(
    {
      'sum.ts': 'export function sum(a, b) {\n  if (a < 0) {\n    b = 1;\n  }\n  return a + b;\n}\n',
      'vitest.config.ts': 'export default { test: { coverage: { enabled: true, thresholds: { lines: 100 } } } };',
      'sum.test.ts':
        "import { test } from 'vitest';\nimport { sum } from './sum';\ntest('runs', () => { sum(-1, 2); });",
    },
    'vitest run',
    'vitest4',
  );
  const run = await runPlan(
    repo,
    [{ id: 'never', file: 'sum.ts', find: 'a < 0', replace: 'a < -5' }],
    ['--engine', engine],
  );
  expect(run.statuses).toEqual({ never: 'survived' });
});

test.each(['auto', 'plain'])(
  '--related counts only the files that can load the mutated one, with --engine %s',
  async (engine) => {
    const files = {
      'sum.ts': sum,
      'index.ts': "export * from './sum';",
      'sum.test.ts': createSumTest('./index'),
      'failing.test.ts': 'throw 1;',
    };
    const run = await runPlan(createRepo(files), [minus, note], ['--related', '--engine', engine, '--confirm', '0']);
    expect(run.results.suites[0].related).toEqual(['sum.test.ts']);
    expect(run.statuses).toEqual({ minus: 'caught', note: 'survived' });
  },
);

test('a global set-up that builds, a custom reporter and new snapshots act as in the command', async () => {
  const repo = createRepo({
    '.gitignore': 'node_modules\nout\n',
    'vitest.config.js': `export default { test: { globalSetup: './build.js',
      reporters: ['default', { onUserConsoleLog({ type }) { if (type === 'stderr') process.exitCode = 1; } }] } };`,
    'build.js': `import { build } from 'vite';
      export default () => build({ configFile: false, logLevel: 'silent', build: { ssr: 'fee.js', outDir: 'out' } }).then(() => {});`,
    'fee.js':
      "export const getFee = (total) => (total > 100 ? 0 : 5);\nexport const warn = (isLoud) => { if (isLoud) console.error('!'); };\nexport const theme = 'dark';\n",
    'fee.test.js': `import { expect, test } from 'vitest';
      import { getFee, theme, warn } from './out/fee.js';
      test('charges', () => { warn(false); expect(getFee(1)).toBe(5); expect(1).toMatchSnapshot(theme); });`,
  });
  const temporaryDirectory = fs.mkdtempSync(`${repo.outside}/tmp`);
  const plan = [
    { id: 'built', file: 'fee.js', find: ': 5', replace: ': 6' },
    { id: 'logs', file: 'fee.js', find: 'if (isLoud)', replace: 'if (!isLoud)' },
    { id: 'newSnapshot', file: 'fee.js', find: 'dark', replace: 'light' },
  ];
  const run = await runPlan(repo, plan, ['--confirm', '0'], { env: { TMPDIR: temporaryDirectory } });
  expect(run.statuses).toEqual({ built: 'caught', logs: 'caught', newSnapshot: 'survived' });
  expect(fs.readdirSync(temporaryDirectory)).toEqual([]);
});

test('under --typecheck, a mutant that fails only the type check is invalid', async () => {
  const repo = createRepo(
    {
      'tsconfig.json': {
        compilerOptions: { strict: true, types: [], lib: ['es5'], skipLibCheck: true },
        files: ['size.ts'],
      },
      'size.ts': 'export const getSize = (text: string | null) => (text === null ? 0 : text.length);\n',
      'size.test.ts':
        "import { test } from 'vitest';\nimport { getSize } from './size';\ntest('runs', () => { getSize('a'); });",
      'size.test-d.ts': "import { test } from 'vitest';\ntest('types', () => {});",
    },
    'vitest run --typecheck',
  );
  const run = await runPlan(repo, [{ id: 'nullable', file: 'size.ts', find: 'text === null', replace: 'false' }]);
  expect([run.exitCode, run.statuses]).toEqual([4, { nullable: 'invalid' }]);
});

test('mutants in Vue and Svelte components run at checkpoints, in the files that load them', async () => {
  const files = {
    'vitest.config.js': `import vue from '@vitejs/plugin-vue';
      import { svelte } from '@sveltejs/vite-plugin-svelte';
      export default { plugins: [vue(), svelte({ configFile: false })] };`,
    'Fee.vue':
      '<script setup lang="ts">\nconst fee: number = 5;\n</script>\n<template><b title="fee">{{ fee }}</b></template>\n',
    'Unused.vue': '<template><b>unused</b></template>\n',
    'Tax.svelte': '<script>\n  const tax = 7;\n</script>\n<b>{tax}</b>\n',
    'components.test.js': `import { expect, test } from 'vitest';
      import { render } from 'svelte/server';
      import { createSSRApp } from 'vue';
      import { renderToString } from 'vue/server-renderer';
      import Fee from './Fee.vue';
      import Tax from './Tax.svelte';
      test('renders', async () => expect((await renderToString(createSSRApp(Fee))) + render(Tax).body).toMatch(/>5<.*>7</));`,
  };
  const run = await runPlan(createRepo(files, 'vitest run', 'components'), [
    { id: 'vue', file: 'Fee.vue', find: '= 5', replace: '= 6' },
    { id: 'template', file: 'Fee.vue', find: 'title="fee"', replace: '' },
    { id: 'unused', file: 'Unused.vue', find: 'unused', replace: '' },
    { id: 'svelte', file: 'Tax.svelte', find: '= 7', replace: '= 8' },
  ]);
  expect(run.results.mutants.map(({ status, verifiedBy }) => `${status} ${verifiedBy}`)).toEqual([
    'caught checkpoint',
    'survived checkpoint',
    'survived coverage',
    'caught checkpoint',
  ]);
});
