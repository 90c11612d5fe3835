import path from 'node:path';
import { type Mutator, type ProjectReader, tryRead } from '../../syntax/language.js';
import { analyzeFiles } from './analyze-files.js';
import { analyzeSource, type CodeDraft, listChanges } from './analyze-source.js';
import { languageFilters } from './filters.js';
import { HelperConfig } from './modules/helper-config.js';
import { ModuleGraph, type ModuleLoader } from './modules/module-graph.js';
import { ProjectModuleLoader } from './modules/project-loader.js';
import { listResolutionPaths } from './modules/resolution-paths.js';
import { createTypeCheckCommenter } from './modules/type-check.js';
import { isScript } from './parser/parse-script.js';
import { renderDraft } from './render/render-draft.js';
import { sweepProject } from './sweep.js';
import { analyzeTestedCode } from './tested-code.js';
import { markChanges } from './tree/mark-changes.js';
import { parseSource } from './tree/source.js';

const warningSpyPattern = /\bconsole(, ?['"]warn['"]|\.warn ?=[^=])/;

/** Most files that contain the name of a global such as `String` only use it, and parsing them all would take minutes. */
function mayExport(project: ProjectReader, file: string, name: string): boolean {
  if (!isScript(file) || project.classifyFile(file).startsWith('test')) return false;
  if (!(name in globalThis)) return true;
  const declaration = new RegExp(
    `\\b(function|class|const|let|var|as|exports)[\\s*.]+${name}\\b|[{,]\\s*${name}\\s*[,:=}]`,
  );
  return declaration.test(tryRead(() => project.readFile(file)) ?? '');
}

function createExampleLoader(texts: Record<string, string>): ModuleLoader {
  return {
    resolve: (from, specifier) =>
      listResolutionPaths(path.posix.join(path.posix.dirname(from), specifier)).find(
        (file) => specifier.startsWith('.') && file in texts,
      ),
    isPackage: (_from, specifier) => /^(@\w|\w)/.test(specifier),
    load: (file) => parseSource(file, texts[file] ?? ''),
  };
}

export const javascriptMutator: Mutator<CodeDraft> = {
  filters: languageFilters,
  async *analyzeDiff(files, project, generatorContext) {
    const modules = new ModuleGraph(new ProjectModuleLoader(project));
    const helpers = new HelperConfig(modules, project.config.helpers, project.config.sweep);
    for (const name of helpers.substituteNames) {
      const matches = await project.searchFiles([name]);
      helpers.exportingFiles.set(
        name,
        matches.filter((file) => mayExport(project, file, name)),
      );
    }
    const isWarningTested = project.changedTests.some(({ text = '' }) => warningSpyPattern.test(text));
    const context = {
      ...generatorContext,
      helpers,
      isWarningTested,
      getTypeCheckComment: createTypeCheckCommenter(project),
    };
    yield* analyzeFiles(files, project, context);
    if (project.hasOnlyTests && helpers.sweptNames.size === 0) yield* analyzeTestedCode(project, context);
    const analyzedFiles = files.filter(({ shouldMutate, text }) => shouldMutate && text !== undefined);
    yield* sweepProject(project, context, new Set(analyzedFiles.map((file) => file.path)));
  },
  analyzeExample({ file, before, after, files, helpers: substitutes, sweep }, context) {
    const modules = new ModuleGraph(createExampleLoader({ ...files, [file]: after }));
    const helpers = new HelperConfig(modules, substitutes, sweep);
    const source = parseSource(file, after);
    markChanges(before === undefined ? undefined : parseSource(file, before), source);
    return analyzeSource(source, listChanges(source), { ...context, helpers, isWarningTested: false });
  },
  renderDraft,
  locateDraft: ({ target }) => ({ file: target.source.file, line: target.line }),
  getGapLabel: ({ mutation, target, file }) =>
    mutation.helper || target.source !== file.source ? undefined : file.getGapLabel(target),
};
