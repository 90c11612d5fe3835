import { generateExampleMutants } from 'diff-mutant/operator';
import { builtInOperators } from '../../operators/index.js';
import { generateProjectMutants } from '../../src/api/generate.js';
import { applyEdits, LineIndex } from '../../src/core/text.js';

/** Generates the mutants of a repository's branch, each with its `line`, `find`, `replace` and whole `mutated` text. */
export async function generateForBranch(repo, config = {}, files = []) {
  const commit = repo.git('merge-base', 'main', 'HEAD').trim();
  const project = { root: repo.root, cwd: repo.root, configDirectory: repo.root, config };
  const { proposals, notes, sources } = await generateProjectMutants(project, { ref: 'main', commit }, files);
  const mutants = proposals.map((proposal) => {
    const text = sources.get(proposal.file);
    const [{ start, end, text: replace }] = proposal.edits;
    const { line } = new LineIndex(text).getPosition(start);
    return { ...proposal, line, find: text.slice(start, end), replace, mutated: applyEdits(text, proposal.edits) };
  });
  return { mutants, notes, locations: mutants.map(({ file, line }) => `${file}:${line}`) };
}

/** Returns the mutated texts for one change, from every operator or from the operator `only`. */
export function listMutatedTexts(before, after, { only = undefined, ...rest } = {}) {
  const operators = builtInOperators.filter(({ id }) => !only || id === only);
  return generateExampleMutants(operators, { before, after, ...rest }).map(({ text }) => text);
}
