import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { listAncestors } from '../../../core/paths.js';

const scriptExtension = /\.([cm]?[jt]s|[jt]sx|vue|svelte)$/;
const specifierPattern = /\b(?:from|import|require|\w*[mM]ock|\w+Actual|proxyquire)\s*\(?\s*["'`]([^"'`\n]+)["'`]/g;
/** Matches code whose imports cannot be determined statically. */
const dynamicLoadPattern =
  /\b(?:require|import)\s*\(\s*(?!["'][^"']*["']\s*[,)])\S|import\.meta\.glob|["'](?:node:)?(?:child_process|worker_threads)["']|["']execa["']/;

const stripExtension = (file: string): string => file.replace(/\.[^./]+$/, '');

/** Returns the paths by which a relative import can refer to `file`. */
function listImportPaths(file: string): string[] {
  const stem = stripExtension(file);
  return path.basename(stem) === 'index' ? [stem, path.dirname(stem)] : [stem];
}

function findPackage(root: string, file: string): { directory: string; name?: string } | undefined {
  const directory = listAncestors(path.dirname(path.join(root, file)), root).find((entry) =>
    existsSync(`${entry}/package.json`),
  );
  const name = directory && /"name"\s*:\s*"([^"]+)"/.exec(readFileSync(`${directory}/package.json`, 'utf8'))?.[1];
  return directory ? { directory: path.relative(root, directory) || '.', name } : undefined;
}

/**
 * Returns `targets` and those of `files` that can load one of them, directly or transitively. It overestimates: an
 * alias counts if it ends in the file's name, and an import of a package counts for all its files.
 */
export function findImporters(root: string, files: string[], targets: string[]): string[] {
  const importers = new Map<string, string[]>();
  const related = new Set(targets);
  const addImporter = (key: string, file: string): void => void importers.getOrInsert(key, []).push(file);
  for (const file of files.filter((entry) => scriptExtension.test(entry) && existsSync(path.join(root, entry)))) {
    const text = readFileSync(path.join(root, file), 'utf8');
    if (dynamicLoadPattern.test(text)) related.add(file);
    for (const [, specifier = ''] of text.matchAll(specifierPattern)) {
      const name = specifier.replace(/\?.*|\/$/, '');
      const keys = name.startsWith('.')
        ? [`path ${path.join(path.dirname(file), name)}`]
        : [`name ${path.basename(name).replace(/^[#~@$]/, '')}`, `package ${/^(@[^/]+\/)?[^/]+/.exec(name)?.[0]}`];
      for (const key of keys)
        for (const importPath of new Set([key, stripExtension(key)])) addImporter(importPath, file);
    }
  }
  for (const file of related) {
    const importPaths = listImportPaths(file);
    const owner = findPackage(root, file);
    const keys = [
      ...importPaths.flatMap((importPath) => [`path ${importPath}`, `name ${path.basename(importPath)}`]),
      ...(owner ? [`path ${owner.directory}`, `package ${owner.name}`] : []),
    ];
    for (const importer of keys.flatMap((key) => importers.get(key) ?? [])) related.add(importer);
  }
  return [...related];
}
