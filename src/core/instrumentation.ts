import type { TextEdit } from './text.js';

/** How a mutant is represented in the instrumented file. */
export interface MutationSite {
  /**
   * `value`: behind a switch, and its value can be traced. `effect`: behind a switch, with no value that is used.
   * `constant`: one literal for another at load time. `fixed`: no switch is possible.
   */
  kind: 'value' | 'effect' | 'constant' | 'fixed';
  /** The edit can change what loading the file does, as a new import can. */
  actsOnLoad: boolean;
}

export interface SiteRequest {
  site: number;
  edits: [TextEdit, ...TextEdit[]];
}

export interface InstrumentedFile {
  text: string;
  sites: Map<number, MutationSite>;
}

/** Undefined for a file that it cannot instrument. `index` distinguishes the file's probes from those of other files. */
export type Instrumenter = (
  file: { name: string; index: number; text: string },
  requests: SiteRequest[],
) => InstrumentedFile | undefined;

/** Beside a Go test binary: the file that names the active site, and the file to which it appends each site it reaches. */
export const goSiteFileSuffix = '.site';
export const goReachFileSuffix = '.reach';
/** The compiler reports an error in the copy of a function under this prefix and the id of the site. */
export const goSitePrefix = 'mutant-site-';

/** The plug-in through which the hooks observe vitest. */
export const vitePluginName = 'diff-mutant';
