import { readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { getErrorCode, getErrorMessage, UserError } from '../core/errors.js';
import { isRepositoryPath, listMutatedFiles, type Plan } from '../core/plan.js';
import { decodeSource } from '../core/text.js';

const maxSourceMegabytes = 10;

export interface Stale {
  stale: string;
}

/** `realPath` is the same for all paths that symbolic links resolve to one file. */
export type Source = { text: string; realPath?: string } | Stale;

/** Reads a file that a plan names. A plan is untrusted, so symbolic links are resolved and checked. */
export function readSource(root: string, file: string): Source {
  const createError = (cause: string): UserError => new UserError(`Cannot mutate ${file}: ${cause}`, 'invalid-plan');
  try {
    if (!isRepositoryPath(file)) throw createError("it is outside the repository's files.");
    const realPath = realpathSync.native(path.join(root, file));
    if (!isRepositoryPath(path.relative(realpathSync.native(root), realPath))) {
      throw createError(`a link leads outside the repository's files, to ${realPath}.`);
    }
    const stats = statSync(realPath);
    if (!stats.isFile()) return { stale: 'Its path is not a file.' };
    if (stats.size > maxSourceMegabytes * 2 ** 20)
      throw createError(`it is over the limit of ${maxSourceMegabytes} MB.`);
    const text = decodeSource(readFileSync(realPath));
    if (text === undefined) throw createError('it is not UTF-8. Convert it, or take it out of the plan.');
    return { text, realPath };
  } catch (error) {
    if (getErrorCode(error) === 'ENOENT' || getErrorCode(error) === 'ENOTDIR')
      return { stale: 'Its file no longer exists.' };
    throw error instanceof UserError ? error : createError(getErrorMessage(error));
  }
}

export type SourceReader = (file: string) => Source;

/** Reads each file once. */
export function createSourceReader(root: string): SourceReader {
  const cache = new Map<string, Source>();
  return (file) => cache.getOrInsertComputed(file, () => readSource(root, file));
}

/** Returns the text of each existing file that `plan` mutates. */
export function readMutatedFiles({ mutants }: Plan, read: SourceReader): Map<string, string> {
  const sources = mutants.flatMap(listMutatedFiles).map((file) => [file, read(file)] as const);
  return new Map(sources.flatMap(([file, source]) => ('text' in source ? [[file, source.text]] : [])));
}
