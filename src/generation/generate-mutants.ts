import type { Project } from '../core/config.js';
import type { Base, DiffNotes, DroppedMutant, Proposal } from '../core/proposal.js';
import { LineIndex } from '../core/text.js';
import { findFilesWithWords } from '../git/changes.js';
import { readChangedRanges } from '../git/hunks.js';
import { diffTexts } from '../languages/text/hunks.js';
import { analyzeHunks, textMutator } from '../languages/text/mutator.js';
import {
  type FileAnalysis,
  findLanguage,
  type GeneratorContext,
  type Language,
  type Mutator,
  type ProjectReader,
  type SourceFile,
} from '../syntax/language.js';
import type { Candidate, DropReason } from '../syntax/mutant.js';
import type { OperatorMetadata } from '../syntax/operator.js';
import type { Span } from '../syntax/syntax-node.js';
import { createFileClassifier, isGeneratedText } from './classify-file.js';
import { deduplicateCandidates } from './deduplicate.js';
import { type Diff, readDiff } from './read-diff.js';
import { readSourceText } from './read-source.js';
import { type FileMutants, runOperators } from './run-operators.js';
import { findUnmutatedCode } from './unmutated-code.js';

export interface GenerationRequest {
  project: Project;
  base: Base;
  /** Files or directories, relative to the git root. If empty, the whole diff is mutated. */
  paths: string[];
  languages: readonly Language[];
  operators: OperatorMetadata[];
  shouldExplain: boolean;
}

export interface GenerationResult {
  /** In file and offset order. */
  proposals: Proposal[];
  /** In file and line order. Empty unless `shouldExplain` is set. */
  dropped: DroppedMutant[];
  notes: DiffNotes;
  /** The text of each file that has a proposal. */
  sources: Map<string, string>;
}

/** An analysis without `runOperator`, which retains the file's syntax tree. */
type FileResult = Omit<FileAnalysis, 'runOperator'> & FileMutants;

function createProjectReader({ project, base, languages }: GenerationRequest, diff: Diff): ProjectReader {
  const { root, config } = project;
  return {
    root,
    config,
    changedTests: diff.changedTests,
    hasOnlyTests:
      diff.empty === 'only-tests' &&
      diff.notAnalysed.length === 0 &&
      !diff.sourceFiles.some(({ shouldMutate }) => shouldMutate),
    readFile: (file) => readSourceText(root, file),
    classifyFile: createFileClassifier(project, languages),
    isGenerated: isGeneratedText,
    searchFiles: (words) => findFilesWithWords(root, words),
    async readHunks(files) {
      // Git compares the stored forms, which a filter may have encrypted or replaced by a pointer.
      const { filtered = [], plain = [] } = Object.groupBy(files, ({ old }) =>
        old?.isFiltered ? 'filtered' : 'plain',
      );
      const changedFiles = plain.map(({ path, old }) => ({ path, old, deleted: false }));
      return new Map([
        ...(await readChangedRanges(root, base.commit, changedFiles)),
        ...filtered.map(({ path, old, text = '' }) => [path, diffTexts(old?.text ?? '', text)] as const),
      ]);
    },
  };
}

/** Returns the results of each language's files in order of analysis, then the hunk reverts of what did not parse. */
async function mutateFiles(
  files: SourceFile[],
  languages: readonly Language[],
  reader: ProjectReader,
  context: GeneratorContext,
): Promise<FileResult[]> {
  const filesByLanguage = Map.groupBy(files, (file) => findLanguage(languages, file.path, file.text));
  const results = new Map<string, FileResult>();
  const addResult = (id: string, analysis: FileAnalysis, mutator: Mutator): void => {
    const { runOperator, ...summary } = analysis;
    results.set(`${id} ${analysis.file}`, { ...summary, ...runOperators(analysis, mutator, context) });
  };
  for (const language of languages) {
    const ownFiles = language.isEmbedded
      ? files.filter(({ path }) => language.matchesFile(path))
      : filesByLanguage.get(language);
    // Only a language that follows names across files has work outside the diff.
    if (!ownFiles?.length && !language.detectsMoves) continue;
    const mutator = await language.loadMutator();
    for await (const analysis of mutator.analyzeDiff(ownFiles ?? [], reader, context))
      addResult(language.id, analysis, mutator);
  }
  const unparsed = Map.groupBy(
    results.values().filter(({ unparsedSpans }) => unparsedSpans?.length),
    ({ file }) => file,
  );
  const unparsedFiles = files.filter(({ path, shouldMutate }) => shouldMutate && unparsed.has(path));
  const getSpans = (file: string): Span[] =>
    unparsed.get(file)?.flatMap(({ unparsedSpans = [] }) => unparsedSpans) ?? [];
  for await (const analysis of analyzeHunks(unparsedFiles, reader, getSpans)) addResult('hunks', analysis, textMutator);
  return [...results.values()];
}

export async function generateMutants(request: GenerationRequest): Promise<GenerationResult> {
  const { project, base, paths, languages, operators, shouldExplain } = request;
  const warnings = new Set<string>();
  const context = { operators, shouldExplain, reportWarning: (message: string) => void warnings.add(message) };
  const diff = await readDiff(project, base, paths, languages);
  const { sourceFiles, notAnalysed, skippedFiles, empty } = diff;
  const reader = createProjectReader(request, diff);
  const results = await mutateFiles(sourceFiles, languages, reader, context);

  const diffResults = results.filter(({ isOutsideDiff }) => !isOutsideDiff).sort((a, b) => (a.file < b.file ? -1 : 1));
  const diffPaths = new Set(diffResults.map(({ file }) => file));
  // A mutant can be in another source file, such as a helper's. If `paths` is given, only a sweep may do that.
  const isAllowed = (file: string, { isOutsideDiff }: FileResult): boolean =>
    diffPaths.has(file) || ((isOutsideDiff || paths.length === 0) && /source|included/.test(reader.classifyFile(file)));
  const candidates = results.flatMap((result) => result.candidates.filter(({ file }) => isAllowed(file, result)));
  const dropped = results.flatMap((result) => result.dropped.filter(({ file }) => isAllowed(file, result)));

  const texts = new Map(sourceFiles.map(({ path, text }) => [path, text]));
  const getText = (file: string): string => texts.getOrInsertComputed(file, reader.readFile) ?? '';
  const lineIndexes = new Map<string, LineIndex>();
  const recordDrop = ({ file, span, operator, claim }: Candidate, { name, reason }: DropReason): void => {
    const { line } = lineIndexes.getOrInsertComputed(file, () => new LineIndex(getText(file))).getPosition(span.start);
    dropped.push({ file, line, operator, claim, filter: name, reason });
  };
  const proposals = deduplicateCandidates(candidates, shouldExplain ? recordDrop : undefined);
  dropped.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));

  const proposalsByFile = Map.groupBy(proposals, ({ file }) => file);
  const notes: DiffNotes = { notAnalysed, skippedFiles, unprobed: [], warnings: [...warnings] };
  for (const [file, fileResults] of Map.groupBy(diffResults, (result) => result.file)) {
    for (const { failure } of fileResults) if (failure) notAnalysed.push({ file, reason: failure });
    const regions = fileResults.flatMap(({ changedRegions }) => changedRegions);
    const unmutatedCode = findUnmutatedCode(file, getText(file), regions, proposalsByFile.get(file) ?? []);
    if (unmutatedCode) notes.unprobed.push(unmutatedCode);
  }
  if (reader.hasOnlyTests && proposals.length > 0 && !project.config.sweep?.length) notes.isFromTests = true;
  if (proposals.length === 0) {
    const hasSource = sourceFiles.some(({ shouldMutate, text }) => shouldMutate && text !== undefined);
    notes.empty =
      notes.unprobed.length + notAnalysed.length > 0 ? 'nothing-to-probe' : hasSource ? 'no-behaviour-change' : empty;
  }
  const mutatedFiles = proposals.flatMap(({ file, otherFiles }) => [file, ...(otherFiles?.keys() ?? [])]);
  return { proposals, dropped, notes, sources: new Map(mutatedFiles.map((file) => [file, getText(file)])) };
}
