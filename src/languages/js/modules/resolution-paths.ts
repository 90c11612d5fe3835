const extensions = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs'];

/** Returns the files that the import path `target` may resolve to, most likely first. */
export function listResolutionPaths(target: string): string[] {
  const typescriptPaths = /\.[cm]?jsx?$/.test(target)
    ? [target.replace(/js(x?)$/, 'ts$1'), target.replace(/js$/, 'tsx')]
    : [];
  const stem = target.replace(/\/$/, '');
  const index = stem === '.' ? 'index' : `${stem}/index`;
  return [
    target,
    ...typescriptPaths,
    ...[stem, index].flatMap((base) => extensions.map((extension) => base + extension)),
  ];
}
