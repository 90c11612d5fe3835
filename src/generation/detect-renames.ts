import { findLanguage, type Language, type SourceFile } from '../syntax/language.js';

export const normalizeText = (text: string | undefined): string | undefined =>
  text?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

/** Git misses a rename that is not staged, or that rewrites much of the file, such as from .js to .ts. */
export function detectRenames(files: SourceFile[], languages: readonly Language[]): SourceFile[] {
  const getStemKey = (file: SourceFile): string | undefined => {
    const language = findLanguage(languages, file.path);
    return language?.detectsMoves ? `${language.id} ${file.path.replace(/\.\w+$/, '')}` : undefined;
  };
  const deletedFiles = files.filter(({ text }) => text === undefined);
  const deletedByStem = new Map(deletedFiles.filter(getStemKey).map((file) => [getStemKey(file), file]));
  const deletedByText = new Map(deletedFiles.map((file) => [normalizeText(file.old?.text), file]));
  const renamed = new Set<SourceFile>();
  for (const file of files) {
    if (file.old || file.text === undefined) continue;
    const oldFile = deletedByText.get(normalizeText(file.text)) ?? deletedByStem.get(getStemKey(file));
    if (!oldFile || renamed.has(oldFile)) continue;
    renamed.add(oldFile);
    file.old = oldFile.old;
  }
  return files.filter((file) => !renamed.has(file));
}
