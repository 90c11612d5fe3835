import { getErrorMessage, UserError } from '../core/errors.js';
import { createClient, createGit } from './client.js';

function throwMissingBase(cause: unknown): never {
  const advice = 'If this is a partial clone, make its remote reachable, or run `git fetch --refetch`.';
  throw new UserError(`git cannot read a file of the base: ${getErrorMessage(cause).trim()}\n${advice}`, 'no-base');
}

/** Reads any number of blobs with one git process. */
export async function readBlobs(root: string, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const output: Buffer = await createClient(root, `${ids.join('\n')}\n`)
    .binaryCatFile(['--batch'])
    .catch(throwMissingBase);
  for (let offset = 0; offset < output.length;) {
    const start = output.indexOf('\n', offset) + 1;
    const [id = '', type, size] = output.toString('latin1', offset, start - 1).split(' ');
    if (type !== 'blob') throwMissingBase(`the object ${id} is missing`);
    blobs.set(id, output.subarray(start, start + Number(size)));
    offset = start + Number(size) + 1;
  }
  return blobs;
}

/** Returns a blob as a checkout would write it to `path`. A batch cannot, since it gives the sizes before filtering. */
export function readFilteredBlob(root: string, id: string, path: string): Promise<Buffer> {
  return createClient(root).binaryCatFile(['--filters', `--path=${path}`, id]);
}

export interface FileAttributes {
  /** Marked as generated or vendored. */
  generatedFiles: Set<string>;
  /** Stored in another form than they have on disk, as with LFS or git-crypt. */
  filteredFiles: Set<string>;
}

export async function readAttributes(root: string, paths: string[]): Promise<FileAttributes> {
  const names = ['linguist-generated', 'linguist-vendored', 'filter', 'ident', 'working-tree-encoding'];
  const output =
    paths.length > 0 ? await createGit(root, paths.join('\0'))('check-attr', '-z', '--stdin', ...names) : '';
  const attributes: FileAttributes = { generatedFiles: new Set(), filteredFiles: new Set() };
  for (const [, file = '', name = '', value = ''] of output.matchAll(/([^\0]+)\0([^\0]+)\0([^\0]*)\0/g)) {
    if (/^(unspecified|unset|false)$/.test(value)) continue;
    attributes[name.startsWith('linguist') ? 'generatedFiles' : 'filteredFiles'].add(file);
  }
  return attributes;
}
