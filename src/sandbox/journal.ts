import fs from 'node:fs';
import path from 'node:path';
import { getErrorCode, UserError } from '../core/errors.js';
import { writeFileAtomically } from '../core/write-file-atomically.js';
import { getJournalFile } from './journal-file.js';
import type { Owner } from './process-owner.js';
import { getKeepMarker } from './run-directory.js';

/** The lock of an --in-place run. It is in the git directory, where any later command finds it. */
export interface Journal {
  owner: Owner;
  /** The run's state directory: it holds the backup, and the mutant that may be in the tree now. */
  state: string;
}

export function createInPlaceConflictError({ pid }: Owner): UserError {
  return new UserError(
    `Another mutant run (process ${pid}) is using this tree with --in-place. Wait for it to end.`,
    'run-in-progress',
  );
}

export function readJournal(gitDirectory: string): Journal | undefined {
  try {
    return JSON.parse(fs.readFileSync(getJournalFile(gitDirectory), 'utf8')) as Journal;
  } catch (error) {
    if (getErrorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export function openJournal(gitDirectory: string, journal: Journal): void {
  // A hard link is created atomically, and fails if another run was first.
  const temporaryFile = `${getJournalFile(gitDirectory)}.${process.pid}`;
  try {
    writeFileAtomically(temporaryFile, JSON.stringify(journal));
    fs.linkSync(temporaryFile, getJournalFile(gitDirectory));
  } catch (error) {
    const other = readJournal(gitDirectory);
    throw other ? createInPlaceConflictError(other.owner) : error;
  } finally {
    fs.rmSync(temporaryFile, { force: true });
  }
  fs.writeFileSync(getKeepMarker(journal.state), '');
}

export function closeJournal(gitDirectory: string, journal: Journal, keepBackup: boolean): void {
  fs.rmSync(getJournalFile(gitDirectory), { force: true });
  if (!keepBackup) fs.rmSync(getKeepMarker(journal.state), { force: true });
}

const getPendingWritesFile = (stateDirectory: string): string => path.join(stateDirectory, 'mutated.json');

/** Records, durably, the texts that are about to be written into the user's files. */
export function recordPendingWrites(stateDirectory: string, texts: ReadonlyMap<string, string>): void {
  writeFileAtomically(getPendingWritesFile(stateDirectory), JSON.stringify([...texts]));
}

export function readPendingWrites(stateDirectory: string): Map<string, string> {
  const file = getPendingWritesFile(stateDirectory);
  return new Map(fs.existsSync(file) ? (JSON.parse(fs.readFileSync(file, 'utf8')) as [string, string][]) : []);
}

/** Needs no free space, so it works on a full disk. */
export function clearPendingWrites(stateDirectory: string): void {
  fs.rmSync(getPendingWritesFile(stateDirectory), { force: true });
}
