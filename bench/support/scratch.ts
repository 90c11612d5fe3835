import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';

export const benchDirectory: string = path.resolve(
  process.env.MUTANT_BENCH_DIR ?? path.join(os.tmpdir(), 'mutant-bench'),
);

export function getScratchPath(name: string): string {
  return path.join(benchDirectory, name);
}

/** Text is written as it is, anything else as JSON. */
export function writeFiles(directory: string, files: Record<string, unknown>): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.resolve(directory, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}

/** A relative name is taken from the scratch directory. */
export function saveJson(file: string, value: object): void {
  writeFiles(benchDirectory, { [file]: value });
}

export function readJson<T>(file: string): T {
  return JSON.parse(fs.readFileSync(file, 'utf8')) as T;
}

export function removeTree(target: string): void {
  fs.rmSync(target, { recursive: true, force: true });
}

// No leading dot: some suites fail under a hidden directory, as those that serve static files do.
const temporaryRoot = getScratchPath(`temporary-${process.pid}`);
process.on('exit', () => removeTree(temporaryRoot));

/** A new directory that lasts until this process ends. */
export function createTemporaryDirectory(): string {
  fs.mkdirSync(temporaryRoot, { recursive: true });
  return fs.mkdtempSync(temporaryRoot + path.sep);
}

/** Builds a scratch directory, unless an earlier build from the same recipe finished. */
export async function buildOnce(
  name: string,
  recipe: unknown,
  build: (directory: string) => Promise<void>,
): Promise<string> {
  const directory = getScratchPath(name);
  const recipeFile = getScratchPath(`.built/${name}`);
  const expected = JSON.stringify(recipe);
  if (fs.existsSync(directory) && fs.existsSync(recipeFile) && fs.readFileSync(recipeFile, 'utf8') === expected)
    return directory;
  console.error(`Building ${directory}`);
  removeTree(recipeFile);
  removeTree(directory);
  fs.mkdirSync(directory, { recursive: true });
  await build(directory);
  writeFiles(benchDirectory, { [recipeFile]: expected });
  return directory;
}

export async function runGit(directory: string, ...args: string[]): Promise<string> {
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgsign=false'];
  return (await execa('git', [...identity, ...args], { cwd: directory })).stdout;
}

/** Commits what `writeOld` leaves on main, then what `writeNew` leaves on the branch `change`. */
export async function commitChange(
  directory: string,
  writeOld: () => Promise<void> | void,
  writeNew: () => Promise<void> | void,
): Promise<void> {
  const commitAll = async (message: string): Promise<void> => {
    await runGit(directory, 'add', '-A');
    await runGit(directory, 'commit', '-q', '--no-verify', '-m', message);
  };
  await runGit(directory, 'init', '-q', '-b', 'main');
  await writeOld();
  await commitAll('Old version');
  await runGit(directory, 'checkout', '-q', '-b', 'change');
  await writeNew();
  await commitAll('New version');
}

export async function installPackages(directory: string): Promise<void> {
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock', '--legacy-peer-deps'];
  await execa('npm', ['install', ...flags], { cwd: directory });
}
