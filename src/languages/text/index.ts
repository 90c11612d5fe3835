import path from 'node:path';
import type { Language } from '../../syntax/language.js';
import { getLexicalRules } from './lexer.js';

/** Source files that have no parser. They are mutated by hunk. */
export const textLanguage: Language = {
  id: 'text',
  // A file without an extension is identified by its shebang line.
  matchesFile: (file, text) =>
    (text === undefined && path.extname(file) === '') || getLexicalRules(file, text) !== undefined,
  loadMutator: async () => (await import('./mutator.js')).textMutator,
};
