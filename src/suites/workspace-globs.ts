import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { z } from 'zod';
import { getErrorMessage, UserError } from '../core/errors.js';
import { readPackageManifest } from '../runners/command/package-manifest.js';

const pnpmWorkspaceSchema = z.object({ packages: z.array(z.string()).nullish() }).nullable();

function readPnpmGlobs(file: string): string[] | undefined {
  try {
    return pnpmWorkspaceSchema.parse(parse(readFileSync(file, 'utf8')))?.packages ?? undefined;
  } catch (error) {
    throw new UserError(`Cannot read the list of packages in ${file}: ${getErrorMessage(error)}`);
  }
}

function readWorkspaceGlobs(directory: string): string[] {
  const pnpmFile = path.join(directory, 'pnpm-workspace.yaml');
  const workspaces =
    (existsSync(pnpmFile) ? readPnpmGlobs(pnpmFile) : undefined) ?? readPackageManifest(directory)?.workspaces ?? [];
  return Array.isArray(workspaces) ? workspaces : (workspaces.packages ?? []);
}

/** Returns a predicate for the absolute paths of the npm, pnpm, Yarn or Bun workspaces that `directory` declares. */
export function createWorkspaceMatcher(directory: string): (packageDirectory: string) => boolean {
  const patterns = readWorkspaceGlobs(directory).map((glob) => glob.replace(/\/$/, ''));
  const ignore = patterns.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const matchesGlob = picomatch(
    patterns.filter((glob) => !glob.startsWith('!')),
    { ignore },
  );
  return (packageDirectory) => matchesGlob(path.relative(directory, packageDirectory));
}
