import type { Config } from '../core/config.js';
import type { Instrumenter } from '../core/instrumentation.js';
import type { TextEdit } from '../core/text.js';
import type { Draft, DropReason, MutantFilter, RenderedMutant } from './mutant.js';
import type { ExampleInput, OperatorMetadata } from './operator.js';
import type { Span } from './syntax-node.js';

/** `included` is a source file that the config selects, whatever its path suggests. */
export type FileKind = 'source' | 'included' | 'excluded' | 'test' | 'test-support' | 'other';

/** One source file of the diff. A deleted file has no `text`, and a new file has no `old`. */
export interface SourceFile {
  /** Relative to the git root. */
  path: string;
  text?: string | undefined;
  old?: { path: string; blob: string; text: string | undefined; isFiltered?: boolean } | undefined;
  /** False for a file outside the paths on the command line, which is read only to detect moved code. */
  shouldMutate: boolean;
}

/** Replaces the lines `[start, end)`, counted from 0, with `lines`. */
export interface HunkEdit {
  start: number;
  end: number;
  lines: string[];
}

/** The message is the reason in the list of files that were not analysed. */
export class UnreadableFileError extends Error {}

/** Returns undefined if `read` throws an `UnreadableFileError`. */
export function tryRead<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnreadableFileError) return undefined;
    throw error;
  }
}

/** A language's access to the project. Paths are relative to `root`. */
export interface ProjectReader {
  root: string;
  config: Config;
  /** The test files in the diff. */
  changedTests: SourceFile[];
  /** The diff has no source file, so the code that the changed tests call is to be mutated. */
  hasOnlyTests: boolean;
  /** Returns undefined for anything but a regular file. Throws an `UnreadableFileError`. */
  readFile(file: string): string | undefined;
  classifyFile(file: string): FileKind;
  isGenerated(text: string): boolean;
  /** Returns the files that contain one of `words`. */
  searchFiles(words: string[]): Promise<string[]>;
  /** Returns, by path, the edits that would revert each hunk of `files`. */
  readHunks(files: SourceFile[]): Promise<Map<string, HunkEdit[]>>;
}

export interface GeneratorContext {
  /** Each has the user's options merged over its defaults. */
  operators: OperatorMetadata[];
  /** Whether to record dropped mutants. If false, a language may skip code in which its filters drop everything. */
  shouldExplain: boolean;
  reportWarning(message: string): void;
}

/** A changed statement or expression. It is reported unless a mutant overlaps `scope`. */
export interface ChangedRegion extends Span {
  /** Default: the region itself. */
  scope?: Span;
}

export interface FileAnalysis<D extends Draft = Draft> {
  file: string;
  changedRegions: ChangedRegion[];
  /** Why the file was not analysed. */
  failure?: string;
  /** The parts that it could not parse, which get hunk reverts. */
  unparsedSpans?: Span[];
  /** True for a file that is analysed only because of `--sweep` or a changed test. */
  isOutsideDiff?: boolean;
  runOperator(operator: OperatorMetadata): Iterable<D>;
}

/** The part of a language that generates mutants. */
export interface Mutator<D extends Draft = Draft> {
  /** Apply to every operator, after rendering. `offset` is the start of the mutated code. */
  filters: readonly MutantFilter<{ draft: D; offset: number }>[];
  /** Yields one file at a time, to bound memory. A later analysis of a file replaces an earlier one. */
  analyzeDiff(files: SourceFile[], project: ProjectReader, context: GeneratorContext): AsyncIterable<FileAnalysis<D>>;
  /** Analyses an operator's example, without a repository. */
  analyzeExample(example: ExampleInput & { file: string }, context: GeneratorContext): FileAnalysis<D>;
  /** Converts a draft to text edits, or says why they would be invalid. */
  renderDraft(draft: D): RenderedMutant | DropReason;
  locateDraft(draft: D): { file: string; line: number };
  /** Mutants with the same label are reported as one test gap. Called only for drafts that pass the filters. */
  getGapLabel?(draft: D): string | undefined;
}

export interface Language {
  id: string;
  /** Without `text`, returns whether the file may match, judging by its path alone. */
  matchesFile(file: string, text?: string): boolean;
  /** It handles a part of the files that another language matches too, such as a component's template. */
  isEmbedded?: boolean;
  /** Whether it matches code across files. It then also receives the changed files that are not to be mutated. */
  detectsMoves?: boolean;
  /** Imported on demand, so that running a saved plan does not load it. */
  loadMutator(): Promise<Mutator>;
  /** Returns the parser's message, or undefined if `text` parses. */
  findSyntaxError?(file: string, text: string): string | undefined;
  /** Returns a predicate that is true if the edited `text` is sure to parse, at less cost than `findSyntaxError`. */
  createEditValidator?(file: string, text: string): (edits: [TextEdit, ...TextEdit[]]) => boolean;
  /** Must have finished before `instrumentFile` is called. */
  loadInstrumenter?(): Promise<void>;
  /** Without it, the fast engine cannot trace this language's files. */
  instrumentFile?: Instrumenter;
  /** For `--related`: returns those of `files` that can load one of `targets`, and the targets. */
  findImporters?(root: string, files: string[], targets: string[]): string[];
}

export function findLanguage(languages: readonly Language[], file: string, text?: string): Language | undefined {
  return languages.find((language) => !language.isEmbedded && language.matchesFile(file, text));
}
