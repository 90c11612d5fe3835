import { randomBytes } from 'node:crypto';
import { buildOnce, commitChange, writeFiles } from './scratch.js';

export function createList<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: Math.ceil(count) }, (_, index) => make(index));
}

function createFiles(count: number, make: (index: number) => [string, unknown]): Record<string, unknown> {
  return Object.fromEntries(createList(count, make));
}

const project = {
  'package.json': { name: 'generated', scripts: { test: 'node --test' } },
  '.gitignore': 'node_modules\n',
};

const packagesPerGigabyte = 1024;
const filesPerPackage = 40;

/** One changed line and one instant test, among many files and a big node_modules. */
export function buildBigRepo(files: number, gigabytes: number): Promise<string> {
  return buildOnce('big-repo', { files, gigabytes }, async (root) => {
    const test = `require('node:test')('free', () => require('node:assert').equal(require('./fee.js')(), 0));\n`;
    const filler = createFiles(files, (index) => [
      `src/part${index % 100}/file${index}.js`,
      createList(100, (line) => `exports.value${line} = (input) => input * ${index} + ${line};\n`).join(''),
    ]);
    await commitChange(
      root,
      () => writeFiles(root, { ...project, ...filler, 'fee.js': 'module.exports = (fee = 1) => fee;\n' }),
      () => writeFiles(root, { 'fee.js': 'module.exports = (fee = 0) => fee;\n', 'fee.test.js': test }),
    );
    const content = randomBytes(Math.ceil(2 ** 30 / packagesPerGigabyte / filesPerPackage / 2)).toString('hex');
    for (let index = 0; index < gigabytes * packagesPerGigabyte; index++) {
      writeFiles(
        root,
        createFiles(filesPerPackage, (file) => [`node_modules/package${index}/lib${file % 4}/file${file}.js`, content]),
      );
    }
  });
}

/** Functions whose default changed, each checked by a test: one caught mutant apiece. */
export function buildManyMutants(count: number): Promise<string> {
  const perFile = 100;
  const createSources = (fee: number): Record<string, unknown> =>
    createFiles(count / perFile, (file) => [
      `fees${file}.js`,
      createList(perFile, (index) => `exports.fee${index} = (fee = ${fee}) => fee + ${index};\n`).join(''),
    ]);
  const tests = createFiles(count / perFile, (file) => [
    `fees${file}.test.js`,
    `const assert = require('node:assert');
const test = require('node:test');
const fees = require('./fees${file}.js');
${createList(perFile, (index) => `test('fee ${index}', () => assert.equal(fees.fee${index}(), ${index}));\n`).join('')}`,
  ]);
  return buildOnce('many-mutants', { tests, sources: createSources(0) }, (root) =>
    commitChange(
      root,
      () => writeFiles(root, { ...project, ...createSources(1) }),
      () => writeFiles(root, { ...createSources(0), ...tests }),
    ),
  );
}

const createOldFunction = (id: string): string => `export function report${id}(rows: Row[], limit = 10): string {
  const chosen = rows.slice(0, limit);
  const lines: string[] = [];
  for (const row of chosen) {
    lines.push(format(row.label${id}, { width: 20 }));
  }
  return lines.join('\\n');
}
`;

// Ten added lines against the old form.
const createNewFunction = (id: string): string => `export function report${id}(rows: Row[], limit = 25): string {
  if (rows.length === 0 || limit <= 0) {
    throw new RangeError('Nothing to report in ${id}');
  }
  const chosen = rows.filter((row) => row.visible).slice(0, limit);
  const lines: string[] = [];
  for (const row of chosen) {
    if (row.total${id} > 100) {
      lines.push(row.note?.trim() ?? 'large');
    }
    lines.push(format(clean(row.label${id}), { width: 20, wrap: true }));
  }
  lines.sort();
  return lines.join('\\n');
}
`;

/** A diff that adds or changes 100 lines in each of `files` files. */
export function buildBigDiff(files: number): Promise<string> {
  const helpers = `export type Row = Record<string, any>;
export const clean = (text: string): string => text.replace(/\\s+/g, ' ');
export const format = (text: string, options: { width: number; wrap?: boolean }): string => text.padEnd(options.width);
`;
  const createSources = (body: (id: string) => string): Record<string, unknown> =>
    createFiles(files, (file) => [
      `src/part${file % 20}/report${file}.ts`,
      `import { clean, format, type Row } from '../helpers.js';\n\n${createList(10, (index) => body(`${file}x${index}`)).join('\n')}`,
    ]);
  return buildOnce(`big-diff-${files}`, [helpers, createOldFunction(''), createNewFunction('')], (root) =>
    commitChange(
      root,
      () => writeFiles(root, { ...project, 'src/helpers.ts': helpers, ...createSources(createOldFunction) }),
      () => writeFiles(root, createSources(createNewFunction)),
    ),
  );
}
