import type { Language } from '../syntax/language.js';
import { goLanguage } from './go/index.js';
import { javascriptLanguage } from './js/index.js';
import { pythonLanguage } from './python/index.js';
import { rustLanguage } from './rust/index.js';
import { templateLanguage } from './template/index.js';
import { textLanguage } from './text/index.js';

/** The languages whose operator method is `mutateTree`. */
export const treeLanguages: readonly Language[] = [pythonLanguage, goLanguage, rustLanguage];

/** The first language that matches a file handles it. */
export const languages: readonly Language[] = [javascriptLanguage, templateLanguage, ...treeLanguages, textLanguage];
