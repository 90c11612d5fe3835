import { existsSync } from 'node:fs';
import path from 'node:path';
import { quote } from 'shell-quote';
import { listAncestors } from '../core/paths.js';
import type { SourceTree, SuiteCommand } from './source-tree.js';

/** How to test a project outside the npm ecosystem. */
interface ProjectKind {
  filePattern: RegExp;
  /** One of these is in the project's directory. */
  markerPattern: RegExp;
  getSuite(directory: string, tree: SourceTree): SuiteCommand;
}

const pythonMarkerPattern =
  /^(pyproject\.toml|setup\.(py|cfg)|pytest\.(ini|toml)|tox\.ini|uv\.lock|poetry\.lock|requirements[\w-]*\.txt)$/;

function getPythonLauncher(directory: string, tree: SourceTree): string {
  const ancestors = listAncestors(directory, tree.root);
  const interpreter = ancestors
    .flatMap((ancestor) => ['.venv', 'venv'].map((name) => path.join(ancestor, name, 'bin/python')))
    .find((file) => existsSync(file));
  if (process.env.VIRTUAL_ENV) return 'python3';
  if (interpreter) return quote([path.relative(directory, interpreter)]);
  const hasLockfile = (name: string): boolean => ancestors.some((ancestor) => existsSync(path.join(ancestor, name)));
  if (hasLockfile('uv.lock')) return 'uv run python';
  return hasLockfile('poetry.lock') ? 'poetry run python' : 'python3';
}

function getPythonSuite(directory: string, tree: SourceTree): SuiteCommand {
  const settings = [...tree.files]
    .filter((file) => path.dirname(file) === directory && pythonMarkerPattern.test(path.basename(file)))
    .map((file) => `${path.basename(file)}\n${tree.readText(file)}`);
  const tests = tree.readTests(directory, /\.py$/);
  const usesUnittest =
    tests.some((text) => /\bunittest\b/.test(text)) &&
    ![...settings, ...tests].some((text) => /\bpytest\b|^def test/m.test(text));
  // unittest does not descend into a directory that is not a package.
  const testDirectory = ['tests', 'test'].find(
    (name) => existsSync(path.join(directory, name)) && !existsSync(path.join(directory, name, '__init__.py')),
  );
  const runner = usesUnittest ? `unittest${testDirectory ? ` discover -s ${testDirectory}` : ''}` : 'pytest';
  const launcher = getPythonLauncher(directory, tree);
  // An environment outside the project is not copied, so its editable install would name the user's own tree.
  const isExternal = /^(python3|poetry)/.test(launcher) && !process.env.VIRTUAL_ENV && !process.env.PYTHONPATH;
  const hasSourceDirectory =
    existsSync(path.join(directory, 'src')) && !existsSync(path.join(directory, 'src/__init__.py'));
  return { directory, command: `${isExternal && hasSourceDirectory ? 'PYTHONPATH=src ' : ''}${launcher} -m ${runner}` };
}

/** The other members of a workspace may depend on the crate. */
function getCargoSuite(directory: string, tree: SourceTree): SuiteCommand {
  const workspace = listAncestors(directory, tree.root).find((ancestor) =>
    /^\[workspace\b/m.test(tree.readText(path.join(ancestor, 'Cargo.toml'))),
  );
  return { directory: workspace ?? directory, command: workspace ? 'cargo test --workspace' : 'cargo test' };
}

const createKind = (filePattern: RegExp, markerPattern: RegExp, command: string): ProjectKind => ({
  filePattern,
  markerPattern,
  getSuite: (directory) => ({ directory, command }),
});

const projectKinds: ProjectKind[] = [
  { filePattern: /\.py$/, markerPattern: pythonMarkerPattern, getSuite: getPythonSuite },
  { filePattern: /\.rs$/, markerPattern: /^Cargo\.toml$/, getSuite: getCargoSuite },
  createKind(/\.go$/, /^go\.mod$/, 'go test ./...'),
  createKind(/\.(java|kt|groovy|scala)$/, /^gradlew$/, './gradlew test'),
  createKind(/\.(java|kt|groovy|scala)$/, /^pom\.xml$/, 'mvn test'),
];

const denoKind = createKind(/\.[cm]?[jt]sx?$/, /^deno\.jsonc?$/, 'deno test');

function findSuite(tree: SourceTree, file: string, kinds: ProjectKind[]): SuiteCommand | undefined {
  for (const directory of listAncestors(path.dirname(file), tree.root)) {
    const kind = kinds.find(({ markerPattern }) => tree.hasFile(directory, markerPattern));
    if (kind) return kind.getSuite(directory, tree);
  }
  return undefined;
}

/** Returns the suite of the nearest project in the language of `file`. */
export function findLanguageSuite(tree: SourceTree, file: string): SuiteCommand | undefined {
  return findSuite(
    tree,
    file,
    projectKinds.filter(({ filePattern }) => filePattern.test(file)),
  );
}

/** For a file that no other suite covers: the nearest project of any language, or Python tests without a project file. */
export function findNearestSuite(tree: SourceTree, file: string): SuiteCommand | undefined {
  const hasPythonTests = file.endsWith('.py') && tree.readTests(tree.root, /\.py$/).length > 0;
  if (hasPythonTests) return getPythonSuite(tree.root, tree);
  const isScript = denoKind.filePattern.test(file);
  const suite = findSuite(tree, file, isScript ? [denoKind] : [...projectKinds, denoKind]);
  if (suite?.command !== 'deno test') return suite;
  const settings = ['deno.json', 'deno.jsonc'].map((name) => tree.readText(path.join(suite.directory, name))).join('');
  return /"tasks"[^}]*"test"\s*:/.test(settings) ? { ...suite, command: 'deno task test' } : suite;
}
