import type { Instrumenter } from '../core/instrumentation.js';
import type { TextEdit } from '../core/text.js';
import { languages } from '../languages/index.js';
import { findLanguage } from '../syntax/language.js';

/** Returns undefined if `text` parses, or if its language has no parser. */
export function findSyntaxError(file: string, text: string): string | undefined {
  return findLanguage(languages, file, text)?.findSyntaxError?.(file, text);
}

export function createEditValidator(file: string, text: string): (edits: [TextEdit, ...TextEdit[]]) => boolean {
  return findLanguage(languages, file, text)?.createEditValidator?.(file, text) ?? (() => false);
}

export async function loadInstrumenters(files: Iterable<string>): Promise<void> {
  for (const language of new Set([...files].map((file) => findLanguage(languages, file))))
    await language?.loadInstrumenter?.();
}

export const instrumentFile: Instrumenter = (file, requests) =>
  findLanguage(languages, file.name, file.text)?.instrumentFile?.(file, requests);

export function findImporters(root: string, files: string[], targets: string[]): string[] {
  return [...new Set(languages.flatMap((language) => language.findImporters?.(root, files, targets) ?? []))];
}
