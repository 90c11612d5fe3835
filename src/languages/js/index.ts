import type { Language } from '../../syntax/language.js';
import { instrument } from './instrument/index.js';
import { findImporters } from './modules/importers.js';
import { containsScript } from './parser/components.js';
import { createEditValidator } from './parser/edit-validator.js';
import { findSyntaxError } from './parser/syntax-error.js';

/** JavaScript and TypeScript, including the script blocks of Vue and Svelte components. */
export const javascriptLanguage: Language = {
  id: 'javascript',
  matchesFile: containsScript,
  detectsMoves: true,
  loadMutator: async () => (await import('./mutator.js')).javascriptMutator,
  findSyntaxError,
  createEditValidator,
  instrumentFile: instrument,
  findImporters,
};
