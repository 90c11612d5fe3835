import fs from 'node:fs';
import path from 'node:path';
import { applyPatch, diffLines, structuredPatch } from 'diff';
import { decodeSource } from '../core/text.js';
import { type Backup, resolveName } from './backup.js';
import { computeFingerprint } from './fingerprint.js';
import { clearPendingWrites, readPendingWrites, recordPendingWrites } from './journal.js';
import { overwriteFile, restoreFile } from './restore-file.js';
import { type Sandbox, WorkingTreeModifiedError } from './sandbox.js';
import { VersionClock } from './version-clock.js';

/** The user's working tree. It overwrites only bytes that it wrote itself, and recreates only deleted files. */
export class InPlaceSandbox implements Sandbox {
  readonly baseDirectory: string;
  /** Files that the tests, or the user, deleted during the run. */
  readonly recreatedFiles = new Set<string>();
  readonly #clock = new VersionClock();
  readonly #verifiedChangeTimes = new Map<string, number | undefined>();

  constructor(
    readonly root: string,
    private readonly stateDirectory: string,
    private readonly backup: Backup,
    private readonly fingerprints: ReadonlyMap<string, string>,
  ) {
    this.baseDirectory = root;
  }

  getEnvironment(): NodeJS.ProcessEnv {
    return {};
  }

  writeFiles(texts: ReadonlyMap<string, string>): void {
    if (texts.size === 0) return;
    const pendingWrites = readPendingWrites(this.stateDirectory);
    // Recovery knows one mutant for each file, so a file goes back to the original between two mutants.
    if (pendingWrites.size > 0) this.restoreWrittenFiles();
    for (const [name, text] of texts) pendingWrites.set(resolveName(this.root, name), text);
    for (const name of pendingWrites.keys()) {
      if (!fs.readFileSync(path.join(this.root, name)).equals(fs.readFileSync(this.backup.getPath(name)))) {
        throw new WorkingTreeModifiedError(`${name} was edited during the run. The edit is kept.`);
      }
    }
    recordPendingWrites(this.stateDirectory, pendingWrites);
    for (const [name, text] of pendingWrites) {
      const file = path.join(this.root, name);
      this.#clock.recordVersion(file);
      overwriteFile(file, Buffer.from(text), fs.statSync(this.backup.getPath(name)).mode);
      this.#clock.assignUniqueTime(file);
    }
  }

  restoreWrittenFiles(): void {
    const editedFiles = [...readPendingWrites(this.stateDirectory)].flatMap(([name, mutantText]) => {
      const file = path.join(this.root, name);
      if (!restoreFile(file, this.backup.getPath(name), mutantText)) {
        return { name, isMutantRemoved: this.#removeMutant(name, mutantText) };
      }
      this.#clock.assignUniqueTime(file);
      return [];
    });
    // A pending write keeps the journal open, so that the next command stops as well.
    if (editedFiles.every(({ isMutantRemoved }) => isMutantRemoved)) clearPendingWrites(this.stateDirectory);
    const [first] = editedFiles;
    if (!first) return;
    const outcome = first.isMutantRemoved ? 'the mutant was removed from it' : 'it may still hold the mutant';
    throw new WorkingTreeModifiedError(
      `${first.name} was edited during the run. The edit is kept, and ${outcome}. ` +
        `The file as it was before the run is ${this.backup.getPath(first.name)}`,
    );
  }

  async restore(): Promise<string[]> {
    try {
      this.restoreWrittenFiles();
    } finally {
      for (const name of this.backup.restoreDeletedFiles()) this.recreatedFiles.add(name);
    }
    return [...this.fingerprints].filter(([name, expected]) => this.#hasChanged(name, expected)).map(([name]) => name);
  }

  /** Removes the mutant from a file that was edited around it. Returns false if it may still be there. */
  #removeMutant(name: string, mutantText: string): boolean {
    const file = path.join(this.root, name);
    const currentText = decodeSource(fs.readFileSync(file));
    if (currentText === undefined) return false;
    const originalText = fs.readFileSync(this.backup.getPath(name), 'utf8');
    const countChangedLines = (text: string): number =>
      diffLines(text, currentText).reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
    // An editor that had the file open before the run saves the original with the edit.
    if (countChangedLines(originalText) < countChangedLines(mutantText)) return true;
    const reversePatch = structuredPatch(name, name, mutantText, originalText, '', '', { context: 1 });
    const cleanedText = applyPatch(currentText, reversePatch);
    if (cleanedText === false) return false;
    fs.copyFileSync(file, `${this.backup.getPath(name)}.edited`);
    overwriteFile(file, Buffer.from(cleanedText), fs.statSync(file).mode);
    return true;
  }

  /** Hashes a file only when its ctime has changed, since this runs after every mutant. */
  #hasChanged(name: string, expectedFingerprint: string): boolean {
    const file = path.join(this.root, name);
    const changeTime = fs.lstatSync(file, { throwIfNoEntry: false })?.ctimeMs;
    if (this.#verifiedChangeTimes.has(name) && this.#verifiedChangeTimes.get(name) === changeTime) return false;
    if (computeFingerprint(file) !== expectedFingerprint) return true;
    this.#verifiedChangeTimes.set(name, changeTime);
    return false;
  }
}
