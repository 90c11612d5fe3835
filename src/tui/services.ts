import type { RunEvent } from '../core/events.js';
import type { Mutant } from '../core/plan.js';
import type { MutantResult, Results } from '../core/results.js';
import type { Source } from '../plan/sources.js';

/** The TUI's file and process I/O. A `file` is relative to the git root; a `path` is absolute or as the user typed it. */
export interface Services {
  runMutants(
    mutants: Mutant[],
    options: { isRerun: boolean; signal: AbortSignal; onEvent: (event: RunEvent) => void },
  ): Promise<Results>;
  /** Returns false and writes nothing if `overwrite` is false and `path` holds a plan that this session has not seen. */
  savePlan(path: string, mutants: Mutant[], overwrite: boolean): Promise<boolean>;
  searchExample(survivor: MutantResult, signal: AbortSignal): Promise<Pick<MutantResult, 'example' | 'search'>>;
  recordKnownGap(mutant: Mutant): Promise<void>;
  /** Returns one mutant for each call site of `helper` in `files` that can call `substitute`. */
  proposeSubstitutions(helper: string, substitute: string, files: string[]): Promise<Mutant[]>;
  editText(text: string, file: string): Promise<string>;
  openFile(file: string, line: number | undefined): Promise<void>;
  readSource(file: string): Source;
  readLog(path: string): Promise<string>;
  readBaselineTail(path: string): Promise<string>;
  listFiles(): Promise<string[]>;
}
