import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '../core/config.js';
import { UserError } from '../core/errors.js';
import type { Base, DiffNotes } from '../core/proposal.js';
import { type ChangedFile, listChangedFiles, listFilesUnder } from '../git/changes.js';
import { findLanguage, type Language, type SourceFile } from '../syntax/language.js';
import { createFileClassifier, findImportedSupportFiles } from './classify-file.js';
import { detectRenames, normalizeText } from './detect-renames.js';
import { readVersions } from './read-versions.js';

const maxFiles = 5000;

export interface Diff extends Required<Pick<DiffNotes, 'notAnalysed' | 'skippedFiles'>> {
  sourceFiles: SourceFile[];
  changedTests: SourceFile[];
  /** Why there are no source files, if there are none. */
  empty: 'no-changes' | 'only-tests' | 'no-source';
}

const isUnder = (file: string, parent: string): boolean =>
  parent === '.' || file === parent || file.startsWith(`${parent}/`);

const isUnchanged = (file: SourceFile): boolean =>
  file.old?.path === file.path && normalizeText(file.text) === normalizeText(file.old.text);

export async function readDiff(
  project: Project,
  base: Base,
  paths: string[],
  languages: readonly Language[],
): Promise<Diff> {
  const { root } = project;
  const normalizedPaths = paths.map((name) => path.posix.normalize(name).replace(/\/$/, ''));
  const classify = createFileClassifier(project, languages);
  const isInPaths = (file: string): boolean =>
    normalizedPaths.length === 0 || normalizedPaths.some((name) => isUnder(file, name));
  // A file that is named on the command line is mutated whatever its kind.
  const isExplicit = (file: string): boolean => classify(file) === 'included' || normalizedPaths.includes(file);
  const changed = await listChangedFiles(root, base.commit);
  const importedFiles = await findImportedSupportFiles(root, changed, classify);
  const isSource = ({ path: file, kind }: ChangedFile): boolean =>
    !kind && (isExplicit(file) || classify(file) === 'source' || importedFiles.has(file));
  const notes: Pick<Diff, 'notAnalysed' | 'skippedFiles'> = { notAnalysed: [], skippedFiles: [] };

  const readSources = async (files: ChangedFile[]): Promise<SourceFile[]> => {
    const sources = files.filter(
      (file) => isSource(file) && (isInPaths(file.path) || findLanguage(languages, file.path)?.detectsMoves),
    );
    if (sources.length > maxFiles) {
      throw new UserError(
        `The diff against ${base.ref} has ${sources.length} source files; the limit is ${maxFiles}. Check --base, or narrow it with "exclude".`,
        'limit-exceeded',
      );
    }
    const { versions, omissions } = await readVersions(root, sources, languages, isExplicit);
    for (const { list, file, reason } of omissions.filter((omission) => isInPaths(omission.file))) {
      if (list === 'notAnalysed') notes.notAnalysed.push({ file, reason });
      else notes.skippedFiles.push({ path: file, reason });
    }
    return versions.map((file) => ({ ...file, shouldMutate: isInPaths(file.path) }));
  };

  const diffFiles = await readSources(changed);
  const unchangedPaths = new Set(diffFiles.filter(isUnchanged).map((file) => file.path));
  const modified = changed.filter((file) => !unchangedPaths.has(file.path));
  const unchangedArguments = normalizedPaths.filter(
    (name) => name !== '.' && !modified.some((file) => isUnder(file.path, name)),
  );
  const missing = unchangedArguments.find((name) => !existsSync(path.join(root, name)));
  if (missing) throw new UserError(`There is no file or directory ${missing} in the repository. Check the path.`);
  const wholeFiles = unchangedArguments.length > 0 ? await listFilesUnder(root, unchangedArguments) : [];
  const sourceFiles = detectRenames(
    [
      ...diffFiles.filter((file) => !isUnchanged(file)),
      ...(await readSources([...new Set(wholeFiles)].map((file) => ({ path: file, deleted: false })))),
    ],
    languages,
  );

  const selected = modified.filter((file) => isInPaths(file.path));
  const getSkipReason = (file: ChangedFile): string | undefined => {
    const isCode = findLanguage(languages, file.path) !== undefined && path.extname(file.path) !== '';
    const reasons = {
      excluded: 'excluded by the config',
      'test-support': 'in a directory for tests or mocks',
      other: isCode ? 'built, vendored, an example or a tool setting' : 'not source code',
    };
    return file.kind ? `a ${file.kind}` : reasons[classify(file.path) as keyof typeof reasons];
  };
  for (const file of selected.filter((other) => !other.deleted && !isSource(other))) {
    const reason = getSkipReason(file);
    if (reason) notes.skippedFiles.push({ path: file.path, reason });
  }
  for (const { path: file, text, shouldMutate } of sourceFiles)
    if (text === undefined && shouldMutate) notes.skippedFiles.push({ path: file, reason: 'deleted' });

  const tests = selected.filter((file) => classify(file.path).startsWith('test') && !isSource(file));
  const readableTests = tests.filter(({ kind, deleted }) => !kind && !deleted).slice(0, maxFiles);
  const changedTests = (await readVersions(root, readableTests, languages, () => true)).versions
    .map((file) => ({ ...file, shouldMutate: false }))
    .filter((file) => !isUnchanged(file));
  const empty =
    tests.length > 0 ? 'only-tests' : selected.length + unchangedArguments.length > 0 ? 'no-source' : 'no-changes';
  return { sourceFiles, ...notes, changedTests, empty };
}
