import { existsSync } from 'node:fs';
import path from 'node:path';
import type { PackageManifest } from '../runners/command/package-manifest.js';
import { type SourceTree, scriptFilePattern } from './source-tree.js';

/** Where a package's build puts what other packages import. */
export interface BuildOutput {
  /** The first segment of each built entry point. */
  directoryNames: string[];
  isMissing: boolean;
}

function listEntryPoints(field: unknown): string[] {
  if (typeof field === 'string') return /\.d\.[cm]?ts$|\.json$/.test(field) ? [] : [path.normalize(field)];
  return typeof field === 'object' && field !== null ? Object.values(field).flatMap(listEntryPoints) : [];
}

/** Returns undefined if the package has no `build` script, or if its entry points are source files. */
export function findBuildOutput(
  tree: SourceTree,
  directory: string,
  manifest: PackageManifest | undefined,
): BuildOutput | undefined {
  if (!manifest?.scripts.build) return undefined;
  const hasSource = (entry: string): boolean => {
    const prefix = path.join(directory, entry.replace(/\*.*/, ''));
    return tree.files.has(prefix) || tree.files.values().some((file) => file.startsWith(prefix));
  };
  const entries = listEntryPoints([manifest.exports ?? [manifest.main, manifest.module], manifest.bin])
    .filter((entry) => /^(dist|build|out)\//.test(entry) || !hasSource(entry))
    .map((entry) => entry.replace(/\/.*|\*.*/, ''));
  const directoryNames = [...new Set(entries)];
  const isMissing = !directoryNames.some((name) => existsSync(path.join(directory, name)));
  return directoryNames.length > 0 ? { directoryNames, isMissing } : undefined;
}

/** Returns true if a test of the package imports its build output, by a relative path or by the package's name. */
export function importsOwnOutput(
  tree: SourceTree,
  directory: string,
  name: string | undefined,
  { directoryNames }: BuildOutput,
): boolean {
  const outputPaths = directoryNames.map((output) => `(\\.\\.?/)+${RegExp.escape(output)}`);
  const tests = tree.readTests(directory, scriptFilePattern);
  const hasImport = (specifier: string): boolean =>
    tests.some((text) => new RegExp(`(from|import|require) ?\\(?["'](${specifier})["'/]`).test(text));
  // A runner's config often maps the package's name to its source.
  const hasRunnerConfig = tree.hasFile(directory, /^(vite|vitest|jest)\.config\./);
  return hasImport(outputPaths.join('|')) || (name !== undefined && !hasRunnerConfig && hasImport(RegExp.escape(name)));
}
