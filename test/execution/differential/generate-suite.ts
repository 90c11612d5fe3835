import { hash } from 'node:crypto';
import fs from 'node:fs';
import { execa } from 'execa';
import { createRunnerRepo } from '../../support/toolchains.js';
import { features } from './features.js';

function createRandom(seed) {
  let count = 0;
  const nextInteger = (limit) => hash('sha1', `${seed} ${count++}`, 'buffer').readUInt32LE() % limit;
  return { nextInteger, pick: (items) => items[nextInteger(items.length)] };
}

/** Returns the source without its markers, and a plan entry for each alternative. */
function extractMutants(file, markedSource) {
  const mutants = [];
  let source = '';
  for (const [index, part] of markedSource.split(/[«»]/).entries()) {
    const [find, ...replacements] = index % 2 === 1 ? part.split('|') : [part];
    const lines = source.split('\n');
    const position = { line: lines.length, column: lines.at(-1).length + 1 };
    for (const replace of replacements)
      mutants.push({ id: `${file}:${index}:${replace}`, file, ...position, find, replace });
    source += find;
  }
  return { source, mutants };
}

function generateModule(moduleIndex, selectedFeatures, { isEsm }) {
  const instances = selectedFeatures.map(({ source, calls }, index) => {
    const addSuffix = (text) => text.replaceAll('$', `_${moduleIndex}${index}`);
    return { source: addSuffix(source), calls: calls.map(addSuffix) };
  });
  const body = instances.map(({ source }) => source).join('\n');
  const names = [...body.matchAll(/function (\w+)/g)].map(([, name]) => name).join(', ');
  const file = `src/module${moduleIndex}.js`;
  const markedSource = `const fs = process.getBuiltinModule('fs');\n${body}\n${isEsm ? `export { ${names} };` : `module.exports = { ${names} };`}\n`;
  return { file, names, calls: instances.flatMap(({ calls }) => calls), ...extractMutants(file, markedSource) };
}

/** Each call's value goes to `check`, which records it in the first run and may assert it afterwards. */
function generateTestFile(fileIndex, modules, { header, isEsm }, random) {
  const importedModules = modules.filter((_, index) => index === fileIndex || random.nextInteger(2) === 0);
  // A call that starts with @ needs no import.
  const calls = modules.flatMap((module) =>
    module.calls.filter((call) => importedModules.includes(module) || call.startsWith('@')),
  );
  let checkCount = 0;
  const createCheck = (canAwait = true) => {
    const call = random.pick(calls).replace('@', '').replace('#', random.nextInteger(5));
    if (!canAwait && call.startsWith('tick')) return '';
    return `check('${fileIndex}.${checkCount++}', ${canAwait ? 'await ' : ''}${call}, ${random.nextInteger(2) === 0});`;
  };
  const createBody = () =>
    `async () => { ${Array.from({ length: 1 + random.nextInteger(3) }, () => createCheck()).join(' ')} }`;
  const createTests = (prefix) =>
    Array.from({ length: 2 + random.nextInteger(3) }, (_, index) => `it('${prefix} ${index}', ${createBody()});`).join(
      '\n',
    );
  const imports = importedModules.map(({ file, names }) =>
    isEsm ? `import { ${names} } from '../${file}';` : `const { ${names} } = require('../${file}');`,
  );
  return `${header}
${imports.join('\n')}
const fs = process.getBuiltinModule('fs'), expected = JSON.parse(fs.readFileSync('expected.json', 'utf8')), counts = {};
function check(name, value, isAsserted) {
  const key = name + '.' + (counts[name] = (counts[name] ?? 0) + 1);
  if (process.env.RECORD) fs.appendFileSync(process.env.RECORD, JSON.stringify([key, value]) + '\\n');
  else if (isAsserted && JSON.stringify(value) !== JSON.stringify(expected[key])) throw new Error(key + ' is ' + value);
}
${createCheck(false)}
${createTests(`file ${fileIndex} test`)}
describe('file ${fileIndex} with hooks', () => {
${random.pick(['beforeAll', 'beforeEach'])}(${createBody()});
${createTests('nested')}
});
`;
}

/** Generates a repository with a passing suite for `runner`. Returns it with its test command and its mutants. */
export async function generateSuite(runner, seed) {
  const random = createRandom(seed);
  // Half the suites leave the disk alone, so that their units can be forked.
  const usesDisk = seed % 2 === 1;
  const hasTeardown = seed % 4 >= 2;
  const pool = Object.values(features).filter((feature) => !feature.usesDisk && !feature.usesTeardown);
  const extraFeatures = [usesDisk ? [features.diskState] : [], usesDisk && hasTeardown ? [features.lockFile] : [], []];
  const modules = extraFeatures.map((extra, index) =>
    generateModule(index, [random.pick(pool), random.pick(pool), ...extra], runner),
  );
  const command = runner.getCommand(hasTeardown);
  const files = {
    '.gitignore': 'node_modules\n',
    'expected.json': {},
    ...runner.getFiles(hasTeardown),
    ...Object.fromEntries(modules.map(({ file, source }) => [file, source])),
    ...Object.fromEntries(
      modules.map((_, index) => [`test/${index}.test.js`, generateTestFile(index, modules, runner, random)]),
    ),
  };
  const repo = createRunnerRepo(files, command, runner.toolchain, runner.isEsm ? { type: 'module' } : {});
  const recordFile = `${repo.outside}/record`;
  await execa(command, { shell: true, cwd: repo.root, env: { ...repo.env, RECORD: recordFile }, extendEnv: false });
  repo.git('clean', '-fdq');
  const records = fs.readFileSync(recordFile, 'utf8').trim().split('\n');
  repo.commit({ 'expected.json': Object.fromEntries(records.map((line) => JSON.parse(line))) });
  const mutants = modules
    .flatMap((module) => module.mutants)
    .map((mutant) => ({ mutant, order: random.nextInteger(1e9) }));
  return { repo, command, mutants: mutants.sort((a, b) => a.order - b.order).map(({ mutant }) => mutant) };
}
