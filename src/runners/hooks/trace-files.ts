import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Agent } from './agent.js';
import { isCalledByRunner } from './call-stack.js';
import { observeCalls } from './intercept.js';

const { statSync } = fs;
const { native: getRealPath } = fs.realpathSync;
const { resolve, basename, dirname } = path;
const { O_WRONLY, O_RDWR, O_CREAT } = fs.constants;

/** By function name, the indexes of the path arguments that it writes. */
const writtenArguments: Record<string, number[]> = {
  ...Object.fromEntries(
    ['writeFile', 'appendFile', 'mkdir', 'rm', 'rmdir', 'unlink', 'truncate', 'chmod', 'utimes'].map((name) => [
      name,
      [0],
    ]),
  ),
  ...Object.fromEntries(['copyFile', 'cp', 'link', 'symlink'].map((name) => [name, [1]])),
  rename: [0, 1],
};
const readersByKind = {
  content: ['readFile', 'copyFile', 'cp', 'createReadStream', 'openAsBlob'],
  metadata: ['stat', 'lstat', 'exists', 'access', 'readlink'],
  directory: ['readdir', 'opendir'],
};
export type ReadKind = keyof typeof readersByKind;

/** Observes the callback, synchronous and promise forms of an `fs` function. */
function observeFileCalls(name: string, observer: (args: unknown[]) => void): void {
  observeCalls(fs, name, observer);
  observeCalls(fs, `${name}Sync`, observer);
  observeCalls(fs.promises, name, observer);
}

// TMPDIR may be a short symlink into the sandbox.
const temporaryDirectory = os.tmpdir();
const realTemporaryDirectory = fs.existsSync(temporaryDirectory) ? getRealPath(temporaryDirectory) : temporaryDirectory;

export function resolveAbsolutePath(file: string): string {
  const absolute = resolve(file);
  const isTemporary = `${absolute}/`.startsWith(`${temporaryDirectory}/`);
  return isTemporary ? realTemporaryDirectory + absolute.slice(temporaryDirectory.length) : absolute;
}

/** Returns undefined for a file descriptor, or for an argument that `fs` will reject. */
export function resolvePath(argument: unknown): string | undefined {
  try {
    if (typeof argument === 'string' || Buffer.isBuffer(argument)) return resolveAbsolutePath(String(argument));
    return typeof argument === 'object' ? resolveAbsolutePath(fileURLToPath(String(argument))) : undefined;
  } catch {
    return undefined;
  }
}

function readStat(file: string): fs.Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const isWriteMode = (flags: unknown): boolean =>
  typeof flags === 'number'
    ? (flags & (O_WRONLY | O_RDWR | O_CREAT)) !== 0
    : typeof flags === 'string' && /[wa+]/.test(flags);
export const isDevice = (file: string): boolean => /^\/(proc|sys|dev(?!\/shm))\//.test(file);

/** Calls `observer` with the path argument of each `fs` call that reads. */
export function observeReads(
  observer: (argument: unknown, kind: ReadKind) => void,
  kinds = Object.keys(readersByKind) as ReadKind[],
): void {
  observeFileCalls('open', ([file, flags]) => isWriteMode(flags) || observer(file, 'content'));
  for (const kind of kinds)
    for (const name of readersByKind[kind]) observeFileCalls(name, ([file]) => observer(file, kind));
  // A pattern is matched by listing directories with Node's internal calls.
  if (kinds.includes('directory')) observeFileCalls('glob', () => observer('.', 'directory'));
}

/** Traces the files that a unit writes and, in the baseline, those that it reads. */
class FileTracer {
  readonly #writtenPaths = new Set<string>();
  readonly #seenReads = new Set<string>();
  readonly #mutatedFiles: string[];
  readonly #mutatedNames: Set<string>;
  #unit: string;

  constructor(private readonly agent: Agent) {
    const { baseline, session } = agent.settings;
    this.#mutatedFiles = (baseline ?? session)?.mutatedFiles ?? [];
    this.#mutatedNames = new Set(this.#mutatedFiles.map((file) => basename(file)));
    this.#unit = agent.unit;
  }

  traceWrite(argument: unknown): void {
    const file = resolvePath(argument);
    if (!file || isDevice(file) || this.#isRunnerCache(file)) return;
    this.#resetForNewUnit();
    this.#writtenPaths.add(file);
    this.agent.reportSideEffect({ type: 'write', path: file });
  }

  traceRead(argument: unknown, kind: ReadKind): void {
    const file = resolvePath(argument);
    if (!file) return;
    if (kind === 'content' && this.#mutatedNames.has(basename(file))) this.#traceSourceRead(file);
    const { baseline } = this.agent.settings;
    if (!baseline) return;
    if (file.includes('/node_modules/')) {
      // A compiler reads its library declarations only to check types.
      if (kind === 'content' && /\/lib\/lib\.[\w.]+\.d\.ts$/.test(file)) this.agent.emitOnce({ type: 'type-check' });
      return;
    }
    this.#resetForNewUnit();
    const key = kind + file;
    if (!this.agent.isInTestFile || isDevice(file) || this.#seenReads.has(key)) return;
    this.#seenReads.add(key);
    if (this.#isRunnerCache(file)) return;
    this.agent.emit({ type: kind === 'directory' ? 'directory-read' : 'read', path: file });
    const stat = readStat(file);
    if (stat?.isFile() && stat.ctimeMs > baseline.startTimeMs && !this.#isWrittenByUnit(file)) {
      this.agent.emit({ type: 'generated-read', path: file });
    }
  }

  #traceSourceRead(file: string): void {
    const { agent } = this;
    const { root, baseline } = agent.settings;
    if (!readStat(file)) return;
    const realPath = getRealPath(file);
    const findIn = (directory: string): string | undefined =>
      this.#mutatedFiles.find((name) => `${directory}/${name}` === realPath);
    const original = baseline && findIn(baseline.originalRoot);
    // In place, the two roots are the same.
    if (original && baseline.originalRoot !== root) agent.emitOnce({ type: 'original-read', file: original });
    const name = findIn(root) ?? this.#findHardLink(realPath);
    if (!name) return;
    if (isCalledByRunner(agent.isInTestFile)) agent.checkpoints.reachModuleLoad(name);
    else if (baseline) agent.emitOnce({ type: 'source-read', file: name });
  }

  /** pnpm installs a `file:` dependency as hard links. */
  #findHardLink(file: string): string | undefined {
    const stat = readStat(file);
    if (!stat || stat.nlink === 1) return undefined;
    return this.#mutatedFiles.find((name) => readStat(`${this.agent.settings.root}/${name}`)?.ino === stat.ino);
  }

  #isRunnerCache(file: string): boolean {
    const isProjectFile = file.startsWith(`${this.agent.settings.root}/`) && !file.includes('/node_modules/');
    if (isProjectFile && this.agent.isInTestFile) return false;
    // Stack traces are mapped through Jest's cache, by whichever code formats an error.
    return file.startsWith(`${realTemporaryDirectory}/jest_`) || isCalledByRunner(this.agent.isInTestFile);
  }

  #isWrittenByUnit(file: string): boolean {
    return this.#writtenPaths.has(file) || (file !== '/' && this.#isWrittenByUnit(dirname(file)));
  }

  #resetForNewUnit(): void {
    if (this.#unit === this.agent.unit) return;
    this.#unit = this.agent.unit;
    this.#writtenPaths.clear();
    this.#seenReads.clear();
  }
}

export function traceFiles(agent: Agent): void {
  const tracer = new FileTracer(agent);
  for (const [name, indexes] of Object.entries(writtenArguments)) {
    observeFileCalls(name, (args) => {
      for (const index of indexes) tracer.traceWrite(args[index]);
    });
  }
  // The directory's name is random, so no other unit can know it. Only the write itself matters.
  observeFileCalls('mkdtemp', ([prefix]) => tracer.traceWrite(`${prefix}XXXXXX`));
  observeFileCalls('mkdtempDisposable', ([prefix]) => tracer.traceWrite(`${prefix}XXXXXX`));
  observeCalls(fs, 'createWriteStream', ([file]) => tracer.traceWrite(file));
  observeFileCalls('open', ([file, flags]) => isWriteMode(flags) && tracer.traceWrite(file));
  const { baseline, session } = agent.settings;
  if (baseline || session)
    observeReads((file, kind) => tracer.traceRead(file, kind), baseline ? undefined : ['content']);
}
