import fs from 'node:fs';
import path from 'node:path';
import { parse } from '@babel/parser';
import { expect, test } from 'vitest';
import { projectRoot } from '../support/repo.js';

const readProjectFile = (file) => fs.readFileSync(path.join(projectRoot, file), 'utf8');

test('docs/plugins.md documents every export of the plug-in API', () => {
  const { program } = parse(readProjectFile('src/operator-api/index.ts'), {
    sourceType: 'module',
    plugins: ['typescript'],
  });
  const names = program.body.flatMap(({ specifiers }) => specifiers.map(({ exported }) => exported.name));
  const page = readProjectFile('docs/plugins.md');
  expect(names).toContain('defineOperator');
  expect(names.filter((name) => !new RegExp(`\`${name}[\`(]`).test(page))).toEqual([]);
});

test('docs/operators.md lists exactly the built-in filters', () => {
  const files = fs.globSync('{operators,src/{syntax,languages,generation}}/**/*.ts', { cwd: projectRoot });
  const definitions = files
    .map(readProjectFile)
    .join('\n')
    .matchAll(/defineFilter\(\s*'([\w-]+)'|name: '([\w-]+)',\s*reason/g);
  const section = /## Filters\n(.*?)\n## /s.exec(readProjectFile('docs/operators.md'))[1];
  const documentedNames = section.matchAll(/^\| `([\w-]+)`/gm).map(([, name]) => name);
  expect(new Set(documentedNames)).toEqual(new Set(definitions.map((match) => match[1] ?? match[2])));
});
