import path from 'node:path';
import { UserError } from '../../core/errors.js';
import { type FileAnalysis, type ProjectReader, UnreadableFileError } from '../../syntax/language.js';
import { type AnalysisContext, analyzeSource, type CodeDraft } from './analyze-source.js';
import { getExports } from './modules/exports.js';
import { containsScript } from './parser/components.js';
import { parseSource } from './tree/source.js';

/** Returns the source files that contain the name of a swept helper, or an alias under which it is re-exported. */
async function findPossibleCallers(project: ProjectReader, { helpers }: AnalysisContext): Promise<Set<string>> {
  const { modules, sweptNames } = helpers;

  const files = new Set<string>();
  const words = new Set([...sweptNames].map((name) => name.split('.').at(-1) as string));
  for (let searchedCount = 0; searchedCount < words.size;) {
    const found = await project.searchFiles([...words].slice(searchedCount));
    searchedCount = words.size;
    for (const file of found) {
      if (files.has(file) || !containsScript(file) || !/source|included/.test(project.classifyFile(file))) continue;
      files.add(file);
      const source = modules.loader.load(file);
      for (const [name, target] of source ? getExports(source).named : []) {
        const { names } = 'specifier' in target ? modules.resolveImport(file, target) : modules.resolveOrigin(target);
        if (!names.some((alias) => sweptNames.has(alias))) continue;
        // A default export can be imported under any name, so search for the name of its file or directory.
        const { name: stem, dir: directory } = path.posix.parse(file);
        words.add(name !== 'default' ? name : stem === 'index' && directory ? path.posix.basename(directory) : stem);
      }
    }
  }
  return files;
}

/** Analyses the files that call a swept helper, other than `analyzedFiles`. */
export async function* sweepProject(
  project: ProjectReader,
  context: AnalysisContext,
  analyzedFiles: Set<string>,
): AsyncIterable<FileAnalysis<CodeDraft>> {
  const { helpers } = context;
  if (helpers.sweptNames.size === 0) return;
  if (helpers.sweptNames.has('')) throw new UserError('--sweep needs the name of a helper, as in --sweep escapeHtml.');
  const unusedNames = new Set(helpers.sweptNames);

  for (const file of await findPossibleCallers(project, context)) {
    try {
      const text = project.readFile(file);
      if (text === undefined || project.isGenerated(text)) continue;
      const source = parseSource(file, text);
      for (const use of helpers.findSweptUses(source)) unusedNames.delete(helpers.getSweptName(use) as string);
      if (analyzedFiles.has(file)) continue;
      for (const code of source.root.findAll(() => true)) code.change = 'same';
      yield { ...analyzeSource(source, [], context), isOutsideDiff: true };
    } catch (error) {
      if (!(error instanceof UnreadableFileError)) throw error;
      context.reportWarning(`The sweep left out ${file}: ${error.message}`);
    }
  }
  if (unusedNames.size > 0) {
    throw new UserError(
      `--sweep found no call of ${[...unusedNames].join(' or ')} in the project's source files. Check the name.`,
    );
  }
}
