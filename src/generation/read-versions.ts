import { lstatSync } from 'node:fs';
import path from 'node:path';
import { getErrorMessage } from '../core/errors.js';
import { decodeSource } from '../core/text.js';
import { readAttributes, readBlobs, readFilteredBlob } from '../git/batch.js';
import type { ChangedFile } from '../git/changes.js';
import { findLanguage, type Language, type SourceFile, UnreadableFileError } from '../syntax/language.js';
import { isGeneratedText } from './classify-file.js';
import { maxFileBytes, readSourceText } from './read-source.js';

type Versions = Omit<SourceFile, 'shouldMutate'>;

/** A file that is left out. `notAnalysed` is for one that should have been mutated. */
interface Omission {
  list: 'notAnalysed' | 'skippedFiles';
  file: string;
  reason: string;
}

function decodeOldText(blob: Buffer | undefined): string | undefined {
  if (!blob || blob.length > 2 * maxFileBytes) return undefined;
  return decodeSource(blob) ?? blob.toString('latin1');
}

/** Reads the current and the old text of `files`. A generated file is read only if it `isExplicit`. */
export async function readVersions(
  root: string,
  files: ChangedFile[],
  languages: readonly Language[],
  isExplicit: (file: string) => boolean,
): Promise<{ versions: Versions[]; omissions: Omission[] }> {
  const { generatedFiles, filteredFiles } = await readAttributes(
    root,
    files.map((file) => file.path),
  );
  const omissions: Omission[] = [];
  const omitFile = (list: Omission['list'], { path: file }: ChangedFile, reason: string): [] => {
    omissions.push({ list, file, reason });
    return [];
  };
  const readable = files.flatMap((file) => {
    const mayBeGenerated = !isExplicit(file.path);
    if (mayBeGenerated && generatedFiles.has(file.path)) return omitFile('skippedFiles', file, 'generated or vendored');
    if (file.deleted) return { ...file, text: undefined };
    try {
      const text = readSourceText(root, file.path);
      if (text === undefined && lstatSync(path.join(root, file.path), { throwIfNoEntry: false }))
        return omitFile('skippedFiles', file, 'a symlink');
      if (text === undefined)
        return omitFile('notAnalysed', file, 'it is not on disk; add it with `git sparse-checkout add`');
      if (text.startsWith('version https://git-lfs.'))
        return omitFile('notAnalysed', file, 'it is an LFS pointer; run `git lfs pull`');
      if (!findLanguage(languages, file.path, text)) return omitFile('skippedFiles', file, 'not source code');
      return mayBeGenerated && isGeneratedText(text)
        ? omitFile('skippedFiles', file, 'generated or vendored')
        : { ...file, text };
    } catch (error) {
      if (!(error instanceof UnreadableFileError)) throw error;
      const hasExtension = path.extname(file.path) !== '';
      return hasExtension
        ? omitFile('notAnalysed', file, error.message)
        : omitFile('skippedFiles', file, 'not source code');
    }
  });
  const blobs = await readBlobs(root, [...new Set(readable.flatMap((file) => file.old?.blob ?? []))]);
  const versions: Versions[] = [];
  for (const file of readable) {
    const { old, text } = file;
    const isFiltered = filteredFiles.has(file.path);
    try {
      const blob = old && (isFiltered ? await readFilteredBlob(root, old.blob, old.path) : blobs.get(old.blob));
      versions.push({ path: file.path, text, old: old && { ...old, isFiltered, text: decodeOldText(blob) } });
    } catch (error) {
      omitFile('notAnalysed', file, `its git filter failed on the base's version: ${getErrorMessage(error).trim()}`);
    }
  }
  return { versions, omissions };
}
