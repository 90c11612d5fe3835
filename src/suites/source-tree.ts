import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { isInside } from '../core/paths.js';

/** A command that tests a directory. */
export interface SuiteCommand {
  /** Absolute. */
  directory: string;
  command: string;
  check?: string;
  /** Builds what the tests need and no mutant affects. `outputs` are the directories it makes, relative to the git root. */
  setup?: { command: string; outputs: string[] };
}

const testFilePattern = /(^|\/)(tests?|__tests__|spec)\/|[._-](test|spec)\.\w+$|(^|\/)test[_.][^/]*$/;
const maxInspectedTestCount = 200;

/** The tracked and untracked files of a repository, as absolute paths. */
export class SourceTree {
  readonly files: ReadonlySet<string>;

  constructor(
    readonly root: string,
    names: string[],
  ) {
    this.files = new Set(names.map((name) => path.join(root, name)));
  }

  /** Lists the directories that hold a file called `name`. */
  listDirectoriesWith(name: string): string[] {
    return [...this.files]
      .filter((file) => path.basename(file) === name && !file.includes('/node_modules/') && existsSync(file))
      .map((file) => path.dirname(file));
  }

  hasFile(directory: string, namePattern: RegExp): boolean {
    return this.files
      .values()
      .some((file) => path.dirname(file) === directory && namePattern.test(path.basename(file)));
  }

  /** Returns '' unless `file` is a regular file. */
  readText(file: string): string {
    return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : '';
  }

  /** Returns the text of the first test files below `directory` whose path matches `extensionPattern`. */
  readTests(directory: string, extensionPattern: RegExp): string[] {
    return this.files
      .values()
      .filter((file) => isInside(directory, file) && extensionPattern.test(file))
      .filter((file) => testFilePattern.test(path.relative(directory, file)))
      .take(maxInspectedTestCount)
      .map((file) => this.readText(file))
      .toArray();
  }
}

export const scriptFilePattern = /\.[cm]?[jt]sx?$/;
