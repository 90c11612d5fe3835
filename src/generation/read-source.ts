import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { getErrorMessage } from '../core/errors.js';
import { decodeSource } from '../core/text.js';
import { UnreadableFileError } from '../syntax/language.js';

export const maxFileBytes = 2 ** 20;

/** Returns undefined for a symbolic link, a directory or a missing file. Throws an `UnreadableFileError`. */
export function readSourceText(root: string, file: string): string | undefined {
  const absolutePath = path.join(root, file);
  try {
    const stats = lstatSync(absolutePath, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    if (stats.size > maxFileBytes) throw new UnreadableFileError('it is over the limit of 1 MB');
    const text = decodeSource(readFileSync(absolutePath));
    if (text === undefined) throw new UnreadableFileError('it is not UTF-8');
    return text;
  } catch (error) {
    throw new UnreadableFileError(getErrorMessage(error));
  }
}
