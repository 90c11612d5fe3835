import type { Language } from '../../syntax/language.js';
import { isComponent } from '../js/parser/components.js';

/** The templates of Vue and Svelte components. Their scripts belong to the JavaScript language. */
export const templateLanguage: Language = {
  id: 'template',
  isEmbedded: true,
  matchesFile: isComponent,
  loadMutator: async () => (await import('./mutator.js')).templateMutator,
};
