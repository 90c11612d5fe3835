import { createClient, createGit, splitFields } from './client.js';

export interface ChangedFile {
  /** Relative to the git root. For a deleted file, its former path. */
  path: string;
  deleted: boolean;
  /** Set for what is not a regular file. */
  kind?: 'symlink' | 'submodule';
  /** Absent for a new file. */
  old?: { path: string; blob: string };
}

/** Unlike `git diff`, this ignores the user's colour, prefix and diff-tool settings, and never writes the index. */
export const diffArguments = [
  'diff-index',
  '--no-ext-diff',
  '--no-textconv',
  '--find-renames',
  '--ignore-submodules=dirty',
];

const isRegularFile = (mode: string | undefined): boolean => mode?.startsWith('100') === true;

/** The files that may differ between a commit and the working tree, untracked ones included. */
export async function listChangedFiles(root: string, commit: string): Promise<ChangedFile[]> {
  const git = createGit(root);
  const [raw, untracked] = await Promise.all([
    git(...diffArguments, '--raw', '-z', '--no-abbrev', commit, '--'),
    git('ls-files', '-z', '--others', '--exclude-standard'),
  ]);
  const files = new Map<string, ChangedFile>();
  const fields = splitFields(raw).values();
  for (const header of fields) {
    const [oldMode, newMode, blob = '', , status = ''] = header.slice(1).split(' ');
    const oldPath = fields.next().value as string;
    const path = /^[RC]/.test(status) ? (fields.next().value as string) : oldPath;
    const old = isRegularFile(oldMode) ? { old: { path: oldPath, blob } } : {};
    const mode = status === 'D' ? oldMode : newMode;
    const kind = mode === '160000' ? 'submodule' : 'symlink';
    files.set(path, { path, deleted: status === 'D', ...(isRegularFile(mode) ? old : { kind }) });
  }
  // A file that was removed from the index but is still on disk keeps its `old` version.
  for (const path of splitFields(untracked))
    if (!path.endsWith('/')) files.set(path, { ...files.get(path), path, deleted: false });
  return [...files.values()];
}

/** The tracked and untracked files at or below these paths. */
export async function listFilesUnder(root: string, paths: string[]): Promise<string[]> {
  return splitFields(
    await createGit(root)('ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...paths),
  );
}

/** Returns '' if nothing matches. */
async function grepFiles(root: string, ...args: string[]): Promise<string> {
  // `submodule.recurse` conflicts with --untracked.
  const flags = ['--no-color', '--no-recurse-submodules', '--no-line-number', '--no-column', '--untracked', '-z', '-I'];
  try {
    // Without --literal-pathspecs, so that a pathspec can be a glob.
    return await createClient(root).raw(['--no-optional-locks', 'grep', ...flags, ...args]);
  } catch (error) {
    if (/^(Error: )?git exited with 1$/.test(String((error as Error).message))) return '';
    throw error;
  }
}

/** The files in which any of these words occurs. */
export async function findFilesWithWords(root: string, words: string[]): Promise<string[]> {
  return splitFields(await grepFiles(root, '-l', '-w', '-F', ...words.flatMap((word) => ['-e', word])));
}

/** Returns those of `words` that occur in a file which matches one of `globs`. */
export async function findWords(root: string, words: string[], globs: string[]): Promise<Set<string>> {
  const output = await grepFiles(
    root,
    '-h',
    '-o',
    '-w',
    '-F',
    ...words.flatMap((word) => ['-e', word]),
    '--',
    ...globs,
  );
  return new Set(output.split('\n'));
}

/** Lists, by a text search, the specifiers in script files that can name another package. */
export async function listImportSpecifiers(root: string): Promise<{ file: string; specifier: string }[]> {
  const output = await grepFiles(root, '-o', '-E', `(from|import|require) ?[(]?["']([.][.]/|[@a-zA-Z])[^"' ]*["']`);
  return [...output.matchAll(/^(.+\.(?:[cm]?[jt]sx?|vue|svelte|astro))\0.*["'](.+)["']$/gm)].map(
    ([, file = '', specifier = '']) => ({ file, specifier }),
  );
}
