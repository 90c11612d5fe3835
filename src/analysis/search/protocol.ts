// The messages between mutant and its search process.
import type { DeclaredCall } from '../../core/declared-call.js';
import type { Verdict } from '../../core/results.js';

export interface SearchTarget {
  /** The index of the mutant in the request, and the id of its site. */
  index: number;
  /** The mutated text of each file of its patch, by absolute path. */
  texts: Record<string, string>;
  /** The instrumented text reports when an input reaches its site. */
  hasProbe: boolean;
  /** The code around the edit, with and without the mutant. Its literals guide the search. */
  excerpt: string;
}

export interface SearchRequest {
  root: string;
  /** Absolute paths, the likeliest to reach a site first. */
  testFiles: string[];
  /** By absolute path. */
  instrumentedTexts: Record<string, string>;
  /** By absolute path. They serve where no test calls a function. */
  declaredCalls: Record<string, DeclaredCall[]>;
  targets: SearchTarget[];
  /** On the clock of `Date.now()`. */
  deadline: number;
  /** For each target. */
  maxInputCount: number;
}

export type SearchResult = Pick<Verdict, 'example' | 'search'>;

/** Starts each line of standard output that holds a `SearchResult` with the `index` of its target. The last one counts. */
export const resultPrefix = 'mutant-search-result ';
