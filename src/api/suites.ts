import { existsSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { Project } from '../core/config.js';
import { UserError } from '../core/errors.js';
import { isInside } from '../core/paths.js';
import type { RunnableMutant, Suite } from '../execution/suite.js';
import { formatList } from '../reporters/format.js';
import { SuiteDiscovery } from '../suites/discover-suites.js';
import type { SuiteCommand } from '../suites/source-tree.js';

export const noSuiteAdvice = 'Give the command with --test, or as "test" in .mutantrc.json.';

function resolveSuiteDirectory({ root, configDirectory }: Project, name = '.'): string {
  const directory = path.resolve(configDirectory, name);
  if (isInside(root, directory) && existsSync(directory)) return directory;
  throw new UserError(
    `.mutantrc.json: the suite directory ${name} is not a directory of this repository.`,
    'invalid-config',
  );
}

/** The first configured suite whose globs match comes first, then the top-level command, then discovery. */
async function findCommands(
  file: string,
  project: Project,
  getDiscovery: () => Promise<SuiteDiscovery>,
): Promise<SuiteCommand[]> {
  const { root, cwd, configDirectory, config } = project;
  const name = path.relative(configDirectory, path.join(root, file));
  const match = config.suites?.find(({ files }) => picomatch.isMatch(name, files, { dot: true }));
  const { test, check } = match ?? config;
  const directory = match ? resolveSuiteDirectory(project, match.directory) : cwd;
  if (test) return [{ directory, command: test, check }];
  const discovery = await getDiscovery();
  const commands = match
    ? discovery.listSuites(path.relative(root, path.join(directory, path.basename(file)))).slice(0, 1)
    : discovery.listSuites(file);
  if (!check) return commands;
  const changeDirectory = (from: string): string =>
    from === directory ? check : `cd '${path.relative(from, directory).replaceAll("'", "'\\''")}' && ${check}`;
  return commands.map((suite) => ({
    ...suite,
    check: [suite.check, changeDirectory(suite.directory)].filter(Boolean).join(' && '),
  }));
}

/**
 * Returns the suites that test `mutants`. Each mutant is in every suite that can see one of its files, and in none
 * if there is no such suite. Throws if that holds for every mutant.
 */
export async function assignSuites(mutants: RunnableMutant[], project: Project): Promise<Suite[]> {
  let discovery: Promise<SuiteDiscovery> | undefined;
  const getDiscovery = (): Promise<SuiteDiscovery> => (discovery ??= SuiteDiscovery.open(project));
  const commandsByFile = new Map<string, SuiteCommand[]>();
  const suites = new Map<string, Suite>();
  for (const mutant of mutants) {
    for (const file of mutant.patch.keys()) {
      if (!commandsByFile.has(file)) commandsByFile.set(file, await findCommands(file, project, getDiscovery));
    }
    const commands = mutant.patch.keys().flatMap((file) => commandsByFile.get(file) ?? []);
    const keyedCommands = new Map(commands.map((command) => [JSON.stringify(command), command]));
    for (const [stage, [key, { command, directory, check, setup }]] of [...keyedCommands].entries()) {
      const relativeDirectory = path.relative(project.root, directory) || '.';
      const suite = suites.getOrInsert(key, {
        command,
        directory: relativeDirectory,
        check,
        setup,
        stage,
        mutants: [],
      });
      suite.stage = Math.max(suite.stage, stage);
      suite.mutants.push(mutant);
    }
  }
  if (mutants.length > 0 && suites.size === 0) {
    const files = formatList([...commandsByFile.keys()], 5);
    throw new UserError(`No test script or test runner covers ${files}. ${noSuiteAdvice}`, 'no-test-command');
  }
  return [...suites.values()];
}
