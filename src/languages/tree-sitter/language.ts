import type { Language, Mutator } from '../../syntax/language.js';
import type { Grammar } from './tree-node.js';

/** Creates a language that loads its grammar when a diff first has one of its files. */
export function createTreeLanguage(grammar: Grammar, filePattern: RegExp): Language {
  let mutator: Promise<Mutator> | undefined;
  return {
    id: grammar.id,
    matchesFile: (file) => filePattern.test(file),
    loadMutator() {
      mutator ??= import('./mutator.js').then(({ createTreeMutator }) => createTreeMutator(grammar));
      return mutator;
    },
  };
}
