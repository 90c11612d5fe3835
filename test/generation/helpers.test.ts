import { expect, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { generateForBranch, listMutatedTexts } from './support.js';

const clean = "export function clean(s) { return s.replace(/</g, ''); }\n";
const oneLine = "export function oneLine(s) { return clean(s).replace(/\\s+/g, ' '); }\n";
const only = { operator: ['bypass-helper'] };

test('each wrapped or replaced call gives one mutant that calls the delegate of the helper', async () => {
  const repo = createRepository(
    {
      'text.js': clean,
      'rows.ts': `import { clean } from './text.js';
const str = (v: unknown) => String(v ?? '');
function flat(s: string) { return s.replace(/\\n/g, ' '); }
export function row(d: any, id: string) {
  const name = str(d.name);
  const title = clean(str(d.title));
  const source = flat(clean(str(d.source))).slice(0, 40);
  const code = str(d.code) || id;
  const kind = d.kind as string;
  const owner = typeof d.owner === 'string' && d.owner ? \`, \${d.owner}\` : '';
  return [name, title, source, code, kind, owner];
}`,
    },
    {
      'text.js': clean + oneLine,
      'rows.ts': `import { oneLine } from './text.js';
const str = (v: unknown) => String(v ?? '');
export function row(d: any, id: string) {
  const name = oneLine(str(d.name));
  const title = oneLine(str(d.title));
  const source = oneLine(str(d.source)).slice(0, 40);
  const code = oneLine(str(d.code)) || oneLine(id);
  const kind = oneLine(str(d.kind));
  const ownerName = oneLine(str(d.owner));
  const owner = ownerName ? \`, \${ownerName}\` : '';
  return [name, title, source, code, kind, owner];
}`,
    },
  );
  const { mutants } = await generateForBranch(repo);
  const sites = mutants.filter(({ file, operator }) => file === 'rows.ts' && operator !== 'bypass-transform');
  expect(sites.map(({ line }) => line)).toEqual([4, 5, 6, 7, 7, 8, 9]);
  for (const { operator, helper, find, replace, mutated } of sites) {
    expect([operator, helper, replace]).toEqual([
      'bypass-helper',
      { name: 'oneLine', substitute: 'clean' },
      find.replace('oneLine', 'clean'),
    ]);
    expect(mutated).toContain("import { oneLine, clean } from './text.js';");
  }
  expect(mutants.filter(({ operator }) => operator === 'overreach').map(({ file }) => file)).toEqual(['text.js']);
  expect((await generateForBranch(repo, {}, ['rows.ts'])).mutants).toEqual(
    mutants.filter(({ file }) => file === 'rows.ts'),
  );
});

test('a sweep finds every site through aliases, barrels, tsconfig paths and CommonJS, and imports the substitute', async () => {
  const repo = createRepository(
    {
      'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./lib/*'] } } },
      'lib/text.ts': clean + oneLine,
      'lib/index.ts': "export { oneLine as line } from './text';",
      'lib/all.ts': "export * from './text';",
      'lib/old.cjs': `${(clean + oneLine).replaceAll('export ', '')}module.exports = { clean, oneLine };`,
      'a.ts': "import { oneLine as one } from '@/all';\nx = one(v);",
      'b.ts': "import { line } from './lib';\nx = line(v);",
      'c.ts': "import * as text from './lib/text';\nx = text.oneLine(v);",
      'd.cjs': "const { oneLine } = require('./lib/old.cjs');\nx = list.map(oneLine);",
      'e.ts': "import { oneLine } from './lib/text';\nconst f = (clean) => oneLine(clean);",
      'f.ts': 'const f = (oneLine) => oneLine(v);',
      'a.test.ts': "import { oneLine } from './lib/text';\noneLine(v);",
    },
    {},
  );
  const { mutants } = await generateForBranch(repo, { ...only, sweep: ['oneLine'] });
  expect(mutants.map((mutant) => mutant.mutated)).toEqual([
    "import { oneLine as one, clean } from '@/all';\nx = clean(v);",
    "import { clean } from './lib/text'; import { line } from './lib';\nx = clean(v);",
    "import * as text from './lib/text';\nx = text.clean(v);",
    "const { oneLine, clean } = require('./lib/old.cjs');\nx = list.map(clean);",
    "import { oneLine, clean as _clean } from './lib/text';\nconst f = (clean) => _clean(clean);",
  ]);
  for (const { helper } of mutants) expect(helper).toEqual({ name: 'oneLine', substitute: 'clean' });
  await expect(generateForBranch(repo, { sweep: ['noSuchHelper'] })).rejects.toThrow(
    '--sweep found no call of noSuchHelper',
  );
});

test('a configured substitute is imported from whichever file exports it, and a missing one is named', async () => {
  const repo = createRepository(
    {
      'text.js': clean + oneLine,
      'lib/weak.js': 'export const weak = (s) => s;',
      'lib/html.js': 'export function escape(s) { return String(s); }',
      'a.js': "import { oneLine } from './text.js';\nx = oneLine(v);",
    },
    {},
  );
  const { mutants } = await generateForBranch(repo, { ...only, sweep: ['oneLine=weak'] });
  expect(mutants[0].mutated).toBe(
    "import { weak } from './lib/weak.js'; import { oneLine } from './text.js';\nx = weak(v);",
  );
  const mutateWithSubstitute = async (name) =>
    (await generateForBranch(repo, { ...only, sweep: [`oneLine=${name}`] })).mutants[0].mutated;
  expect(await mutateWithSubstitute('String')).toBe("import { oneLine } from './text.js';\nx = String(v);");
  expect(await mutateWithSubstitute('escape')).toContain("import { escape } from './lib/html.js';");
  const { notes } = await generateForBranch(repo, { ...only, sweep: ['oneLine'], helpers: { oneLine: 'absent' } });
  expect(notes.warnings).toEqual([expect.stringContaining('The substitute absent is not used in a.js')]);
});

test('if the delegate is not exported, the mutant calls the old callee or no function', () => {
  const files = { 'text.js': clean.replace('export ', '') + oneLine, 'old.js': 'export const tidy = (s) => s;' };
  const after = "import { oneLine } from './text.js';\nx = oneLine(v);";
  const options = { files, only: 'bypass-helper' };
  expect(listMutatedTexts("import { tidy } from './old.js';\nx = tidy(v);", after, options)).toEqual([
    "import { tidy } from './old.js'; import { oneLine } from './text.js';\nx = tidy(v);",
  ]);
  expect(listMutatedTexts("import { gone } from './old.js';\nx = gone(v);", after, options)).toEqual([
    after.replace('oneLine(v)', 'v'),
  ]);
});
