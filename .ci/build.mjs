import { copyFileSync, cpSync, globSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const shared = { bundle: true, platform: 'node', target: 'node26', packages: 'external', logLevel: 'warning' };

mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) {
  if (name !== 'types') rmSync(`dist/${name}`, { recursive: true });
}

// Every chunk sits directly in dist/, so `import.meta.url` means the same directory in all of them.
await build({
  ...shared,
  entryPoints: {
    cli: 'src/cli/main.ts',
    index: 'src/api/index.ts',
    operator: 'src/operator-api/index.ts',

    watchdog: 'src/process/watchdog-main.ts',
    'json-schemas': 'src/api/json-schemas.ts',
  },
  alias: { 'diff-mutant/operator': './src/operator-api/index.ts' },
  format: 'esm',
  splitting: true,
  outdir: 'dist',
});

// One file with its packages, so that the process starts quickly and needs no right to read them.
const { metafile } = await build({
  ...shared,
  entryPoints: ['src/analysis/search/main.ts'],
  packages: 'bundle',
  mainFields: ['module', 'main'],
  banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  format: 'esm',
  outfile: 'dist/search/main.mjs',
  metafile: true,
});
const bundledPackages = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
);
const licenses = [...bundledPackages].map(
  (directory) => `${directory}\n\n${readFileSync(`${directory}/LICENSE`, 'utf8')}`,
);
writeFileSync('dist/search/LICENSES', licenses.join('\n\n'));

// These load inside users' test processes, some through --require.
await build({
  ...shared,
  entryPoints: globSync('src/runners/**/*.entry.ts').map((file) => ({
    in: file,
    out: file.replace(/^src\/runners\/|\.entry\.ts$/g, '').replaceAll('/', '-'),
  })),
  format: 'cjs',
  outdir: 'dist/hooks',
  outExtension: { '.js': '.cjs' },
});

cpSync('src/runners/pytest/plugin', 'dist/pytest-plugin', { recursive: true });

// Users then need neither these packages nor their install scripts.
mkdirSync('dist/grammars');
for (const name of ['python', 'go', 'rust']) {
  copyFileSync(`node_modules/tree-sitter-${name}/tree-sitter-${name}.wasm`, `dist/grammars/${name}.wasm`);
  copyFileSync(`node_modules/tree-sitter-${name}/LICENSE`, `dist/grammars/${name}.LICENSE`);
}

const { createJsonSchemas } = await import('../dist/json-schemas.js');
mkdirSync('dist/schemas');
for (const [name, schema] of Object.entries(createJsonSchemas())) {
  writeFileSync(`dist/schemas/${name}.json`, `${JSON.stringify(schema, null, 2)}\n`);
}
