import { applyEdits } from '../core/text.js';
import { deduplicateCandidates } from '../generation/deduplicate.js';
import { runOperators } from '../generation/run-operators.js';
import { treeLanguages } from '../languages/index.js';
import { javascriptMutator } from '../languages/js/mutator.js';
import { containsScript } from '../languages/js/parser/components.js';
import { findSyntaxError } from '../languages/js/parser/syntax-error.js';
import { textMutator } from '../languages/text/mutator.js';
import { findLanguage, type GeneratorContext, type Language, type Mutator } from '../syntax/language.js';
import type { Example, ExampleInput } from '../syntax/operator.js';
import type { Operator } from './define-operator.js';

export interface ExampleMutant {
  operator: string;
  claim: string;
  rank: number;
  file: string;
  /** The whole mutated file. */
  text: string;
}

const treeMutators = new Map<Language, Mutator>();

/** Must have finished before an example in Python, Go or Rust is tested. */
export async function loadGrammars(): Promise<void> {
  for (const language of treeLanguages) treeMutators.set(language, await language.loadMutator());
}

function getExampleMutator(file: string): Mutator {
  const language = findLanguage(treeLanguages, file);
  const mutator = language ? treeMutators.get(language) : containsScript(file) ? javascriptMutator : textMutator;
  if (!mutator) throw new Error(`The example ${file} needs a grammar. Call \`await loadGrammars()\` first.`);
  return mutator;
}

/** Generates the mutants for one change, without a git repository. Throws if an operator throws. */
export function generateExampleMutants(operators: readonly Operator[], example: ExampleInput): ExampleMutant[] {
  const { file = 'example.js' } = example;
  const files: Record<string, string> = { ...example.files, [file]: example.after };
  const context: GeneratorContext = {
    operators: operators.map((operator) => ({ ...operator, options: { ...operator.options, ...example.options } })),
    shouldExplain: false,
    reportWarning(message) {
      throw new Error(message);
    },
  };
  const mutator = getExampleMutator(file);
  const { candidates } = runOperators(mutator.analyzeExample({ ...example, file }, context), mutator, context);
  return deduplicateCandidates(candidates).map((mutant) => ({
    operator: mutant.operator,
    claim: mutant.claim,
    rank: mutant.rank,
    file: mutant.file,
    text: applyEdits(files[mutant.file] ?? '', mutant.edits),
  }));
}

const removeSpaces = (text: string): string => text.replaceAll(' ', '');

/** Throws unless `example` generates exactly its `mutants`, and each of them parses. */
export function testExample(operator: Operator, example: Example): void {
  const throwFailure = (problem: string): never => {
    throw new Error(`${operator.id}, "${example.title}": ${problem}`);
  };
  const mutants = generateExampleMutants([operator], example);
  for (const { file, text } of mutants) {
    const error = containsScript(file) && findSyntaxError(file, text);
    if (error) throwFailure(`a mutant does not parse: ${error}\n${text}`);
  }
  const formatMutants = (texts: string[]): string =>
    texts
      .map((text) => `\n  ${text.replace(/\s+/g, ' ').trim()}`)
      .sort((a, b) => (removeSpaces(a) < removeSpaces(b) ? -1 : 1))
      .join('') || ' no mutants';
  const [expected, actual] = [formatMutants(example.mutants), formatMutants(mutants.map(({ text }) => text))];
  if (removeSpaces(expected) !== removeSpaces(actual)) throwFailure(`expected${expected}\nbut got${actual}`);
}

/** Checks every example of `operator`, and throws on the first failure. It works in any test runner. */
export function testOperator(operator: Operator): void {
  for (const example of operator.examples) testExample(operator, example);
  const expectsNone = operator.examples.map(({ mutants }) => mutants.length === 0);
  if (!expectsNone.includes(true) || !expectsNone.includes(false)) {
    throw new Error(`${operator.id} needs an example that expects a mutant, and one that expects none.`);
  }
}
