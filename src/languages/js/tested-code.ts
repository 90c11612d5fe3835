import { type FileAnalysis, type ProjectReader, type SourceFile, tryRead } from '../../syntax/language.js';
import { type AnalysisContext, analyzeSource, type CodeDraft, listChanges } from './analyze-source.js';
import type { ModuleGraph } from './modules/module-graph.js';
import { isScript } from './parser/parse-script.js';
import type { Code } from './tree/code.js';
import { markChanges } from './tree/mark-changes.js';
import { parseSource } from './tree/source.js';

/** The nearest functions come first, so the limit cuts those that the tests reach least directly. */
const maxFunctionCount = 30;

/** Returns the innermost callback around each change in a test file, which is the test that changed. */
function listChangedTests({ path, text = '', old }: SourceFile): Code[] {
  const source = tryRead(() => parseSource(path, text));
  if (!source) return [];
  markChanges(
    tryRead(() => (old?.text === undefined ? undefined : parseSource(old.path, old.text))),
    source,
  );
  const isTest = (code: Code): boolean =>
    code.role === 'arguments' && code.is('Function') && /Literal$/.test(code.previous?.kind ?? '');
  const changes = listChanges(source).filter(
    (code) => code.children.length === 0 && !code.enclosingStatement?.is('ImportDeclaration'),
  );
  return [
    ...new Set(
      changes.flatMap(
        (code) =>
          code.closest(isTest) ??
          (code.parent?.role === 'arguments' || code.role === 'arguments' ? [] : (code.enclosingStatement ?? [])),
      ),
    ),
  ];
}

/** Follows names from `tests`, breadth first. Returns the start offsets of the functions found, by file. */
function findCalledFunctions(tests: Code[], project: ProjectReader, modules: ModuleGraph): Map<string, Set<number>> {
  const startsByFile = new Map<string, Set<number>>();
  const pending = new Map(tests.map((code) => [`${code.start} ${code.source.file}`, code]));
  let functionCount = 0;
  for (const code of pending.values()) {
    for (const reference of code.findAll((part) => part.is('Identifier', 'MemberExpression') && part.role !== 'id')) {
      const { value } = modules.resolveOrigin(reference);
      const key = `${value?.start} ${value?.source.file}`;
      if (!value || pending.has(key) || code.contains(value) || value.is('ObjectExpression')) continue;
      pending.set(key, value);
      if (!value.is('Function', 'Class') || !/source|included/.test(project.classifyFile(value.source.file))) continue;
      startsByFile.getOrInsert(value.source.file, new Set()).add(value.start);
      if (++functionCount === maxFunctionCount) return startsByFile;
    }
  }
  return startsByFile;
}

/** Analyses the functions that the changed tests call as if they were new. */
export function* analyzeTestedCode(
  project: ProjectReader,
  context: AnalysisContext,
): Iterable<FileAnalysis<CodeDraft>> {
  const tests = project.changedTests.filter(({ path }) => isScript(path)).flatMap(listChangedTests);
  for (const [file, starts] of findCalledFunctions(tests, project, context.helpers.modules)) {
    const text = project.readFile(file) ?? '';
    if (project.isGenerated(text)) continue;
    const source = parseSource(file, text);
    const functions = source.root.findAll((code) => code.is('Function', 'Class') && starts.has(code.start));
    const changes = new Set(functions.flatMap((code) => code.findAll(() => true)));
    for (const code of source.root.findAll((node) => !changes.has(node))) code.change = 'same';
    yield { ...analyzeSource(source, [...changes], context), isOutsideDiff: true };
  }
}
