import { existsSync } from 'node:fs';
import path from 'node:path';

// Separate from journal.ts, because every command calls `hasJournal` and few need the rest.
export const getJournalFile = (gitDirectory: string): string => path.join(gitDirectory, 'mutant-in-place.json');
export const hasJournal = (gitDirectory: string): boolean => existsSync(getJournalFile(gitDirectory));
