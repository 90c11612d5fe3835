/** A directory tree in which one worker runs tests: a copy of the project, or the user's working tree. */
export interface Sandbox {
  /** Absolute real path. It ends in the project's directory name. */
  readonly root: string;
  /** Contains everything private to this worker: `root`, its TMPDIR and copies of external packages. In place: `root`. */
  readonly baseDirectory: string;
  /** Returns the variables to lay over `environment`, in which paths into the project are already rebased. */
  getEnvironment(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** Writes `texts`, keyed by path from `root`, until the next restore. May be called again without a restore between. */
  writeFiles(texts: ReadonlyMap<string, string>): void;
  /** Undoes `writeFiles` only, at a cost independent of the project's size. For runs known to have written nothing. */
  restoreWrittenFiles(): void;
  /** Undoes `writeFiles` and whatever the tests did. Returns the files left changed (in place only). */
  restore(): Promise<string[]>;
}

/** The user changed a file that was about to be mutated, or held a mutant. The user's version is kept. */
export class WorkingTreeModifiedError extends Error {}
