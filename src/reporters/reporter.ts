import type { Results } from '../core/results.js';

/** A format for `--report FORMAT=FILE`. It does no I/O. */
export interface Reporter {
  /** Returns the content of the file. `readPackageFile` reads a file of one of mutant's dependencies. */
  render(results: Results, readPackageFile: (specifier: string) => string): string;
  /** Matches every output of `render`. A file that git tracks is overwritten only if some format's signature matches. */
  signature: RegExp;
  /** Passes `render` the results without `redactPaths`. */
  keepsLocalPaths?: boolean;
}
