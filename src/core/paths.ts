import path from 'node:path';

/** Returns `directory` and its ancestors, up to `top` or the file system's root. */
export function listAncestors(directory: string, top?: string): string[] {
  const parent = path.dirname(directory);
  return directory === top || parent === directory ? [directory] : [directory, ...listAncestors(parent, top)];
}

/** Both paths must be absolute and normalised. A directory is inside itself. */
export function isInside(directory: string, file: string): boolean {
  return file === directory || file.startsWith(directory + path.sep);
}
