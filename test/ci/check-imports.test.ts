import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createRepository, projectRoot } from '../support/repo.js';

const checkImports = (files) =>
  execa('node', [path.join(projectRoot, '.ci/check-imports.mjs')], {
    cwd: createRepository(files).root,
    reject: false,
  });

test('a directory may import from any layer before it', async () => {
  const files = { 'src/cli/a.ts': "import '../core/b.js';", 'src/core/b.ts': '' };
  expect(await checkImports(files)).toMatchObject({ exitCode: 0, stdout: 'Import rules hold in 2 files.' });
});

test('each violation is listed, including a type-only cycle', async () => {
  const { exitCode, stdout } = await checkImports({
    'operators/a.ts': "import '../src/core/a.js';",
    'src/core/a.ts': "await import('../cli/a.js');",
    'src/misc/a.ts': '',
    'src/plan/a.ts': "export * from 'simple-git';",
    'src/runners/hooks/a.ts': "import 'zod';",
    'src/tui/a.ts': "import type { B } from './b.js';",
    'src/tui/b.tsx': "export type B = import('./a.js').A;",
  });
  expect(exitCode).toBe(1);
  expect(stdout.split('\n')).toEqual([
    'src/misc is not in `layers`',
    'operators/a.ts may not import ../src/core/a.js',
    'src/core/a.ts may not import ../cli/a.js',
    'src/plan/a.ts may not import simple-git',
    'src/runners/hooks/a.ts may not import zod',
    'Import cycle: src/tui/a.ts → src/tui/b.tsx → src/tui/a.ts',
  ]);
});
