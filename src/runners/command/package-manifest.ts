import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../core/json-file.js';
import { listAncestors } from '../../core/paths.js';

const recordSchema = z.record(z.string(), z.unknown()).catch({});
const globsSchema = z.array(z.string());
const manifestSchema = z.looseObject({
  name: z.string().optional().catch(undefined),
  scripts: recordSchema,
  dependencies: recordSchema,
  devDependencies: recordSchema,
  peerDependencies: recordSchema,
  packageManager: z.string().optional(),
  workspaces: z.union([globsSchema, z.object({ packages: globsSchema.nullish() })]).optional(),
});

export type PackageManifest = z.infer<typeof manifestSchema>;

export function readPackageManifest(directory: string): PackageManifest | undefined {
  const file = path.join(directory, 'package.json');
  return existsSync(file) ? parseJson(readFileSync(file, 'utf8'), manifestSchema, file) : undefined;
}

export function listDependencies(manifest: PackageManifest | undefined): Record<string, unknown> {
  return { ...manifest?.peerDependencies, ...manifest?.devDependencies, ...manifest?.dependencies };
}

/** A script of the nearest package, as a package manager would find it. */
export function findScript(name: string, directory: string, root: string): string | undefined {
  const manifest = listAncestors(directory, root).values().map(readPackageManifest).find(Boolean);
  const script = manifest?.scripts[name];
  return typeof script === 'string' ? script : undefined;
}

const managersByFile = {
  'package-lock.json': 'npm',
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'pnpm-workspace.yaml': 'pnpm',
} as const;

export type PackageManager = (typeof managersByFile)[keyof typeof managersByFile];

export function detectPackageManager(directory: string, root: string): PackageManager {
  for (const ancestor of listAncestors(directory, root)) {
    const declared = readPackageManifest(ancestor)?.packageManager?.match(/^(npm|pnpm|yarn|bun)@/)?.[1];
    const found =
      declared ?? Object.entries(managersByFile).find(([file]) => existsSync(path.join(ancestor, file)))?.[1];
    if (found) return found as PackageManager;
  }
  return 'npm';
}
