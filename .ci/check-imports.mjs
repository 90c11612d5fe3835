// Checks the import rules of docs/architecture.md. Type-only and dynamic imports count too.
import { existsSync, globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from '@babel/parser';
import { traverseFast } from '@babel/types';

// A directory imports only from those before it.
const layers = [
  'core',
  'process',
  'git',
  'syntax',
  'languages',
  'generation',
  'operator-api',
  'operators',
  'plan',
  'sandbox',
  'verdict',
  'runners',
  'suites',
  'execution',
  'cache',
  'analysis',
  'reporters',
  'api',
  'tui',
  'cli',
];

// The only directory that may import each of these packages.
const packageOwners = [
  [/^(simple-git|parse-diff)$/, 'git'],
  [/^(@babel\/|web-tree-sitter$)/, 'languages'],
  [/^execa$/, 'process'],
  [/^(ink|react)$/, 'tui'],
];

const getLayer = (file) => (file.startsWith('operators/') ? 'operators' : file.split('/')[1]);

function readSpecifiers(file) {
  const plugins = file.endsWith('x') ? ['typescript', 'jsx'] : ['typescript'];
  const specifiers = [];
  traverseFast(parse(readFileSync(file, 'utf8'), { sourceType: 'module', plugins }), ({ source }) => {
    if (source?.value) specifiers.push(source.value);
  });
  return specifiers;
}

/** Returns undefined for a package. */
function resolveSpecifier(file, specifier) {
  if (specifier === 'diff-mutant/operator') return 'src/operator-api/index.ts';
  if (!specifier.startsWith('.')) return undefined;
  const target = path.join(path.dirname(file), specifier).replace(/\.js$/, '.ts');
  return existsSync(`${target}x`) ? `${target}x` : target;
}

function isAllowed(file, specifier) {
  const layer = getLayer(file);
  const target = resolveSpecifier(file, specifier);
  if (target && getLayer(target) === layer) return true;
  if (layer === 'operators') return specifier === 'diff-mutant/operator';
  if (target) return layers.slice(0, layers.indexOf(layer)).includes(getLayer(target));
  // Hooks run inside users' test processes, which must not load our dependencies. Vitest is imported only for types.
  if (layer === 'runners' && !/\/(adapter|command\/.*)\.ts$/.test(file)) return /^(node:|vitest)/.test(specifier);
  return packageOwners.every(([pattern, owner]) => !pattern.test(specifier) || owner === layer);
}

/** Returns one cycle for each back edge of a depth-first search. */
function findCycles(specifiersByFile) {
  const visited = new Set();
  const visitFile = (file, stack) => {
    if (stack.includes(file)) return [[...stack.slice(stack.indexOf(file)), file]];
    if (visited.has(file)) return [];
    visited.add(file);
    const targets = new Set(specifiersByFile.get(file)?.flatMap((name) => resolveSpecifier(file, name) ?? []));
    return [...targets].flatMap((target) => visitFile(target, [...stack, file]));
  };
  return [...specifiersByFile.keys()].flatMap((file) => visitFile(file, []));
}

const files = globSync('{src,operators}/**/*.{ts,tsx}').sort();
const specifiersByFile = new Map(files.map((file) => [file, readSpecifiers(file)]));
const errors = [
  ...[...new Set(files.map(getLayer)).difference(new Set(layers))].map((name) => `src/${name} is not in \`layers\``),
  ...[...specifiersByFile].flatMap(([file, specifiers]) =>
    specifiers.filter((name) => !isAllowed(file, name)).map((name) => `${file} may not import ${name}`),
  ),
  ...findCycles(specifiersByFile).map((cycle) => `Import cycle: ${cycle.join(' → ')}`),
];
console.log(errors.length > 0 ? errors.join('\n') : `Import rules hold in ${files.length} files.`);
process.exitCode = errors.length > 0 ? 1 : 0;
