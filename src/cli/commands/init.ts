import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Config, Project } from '../../core/config.js';
import { getErrorCode, getErrorMessage, UserError } from '../../core/errors.js';
import { ExitCode } from '../../core/exit-code.js';
import { isInside } from '../../core/paths.js';
import { formatSuiteName } from '../../core/results.js';
import { sanitizeLine } from '../../reporters/sanitize.js';
import { SuiteDiscovery } from '../../suites/discover-suites.js';
import type { SuiteCommand } from '../../suites/source-tree.js';

const configName = '.mutantrc.json';
const schemaFile = 'node_modules/diff-mutant/dist/schemas/config.json';

async function writeConfig(file: string, config: Config): Promise<void> {
  try {
    await writeFile(file, `${JSON.stringify(config, null, 2)}\n`, { flag: 'wx' });
  } catch (error) {
    const message =
      getErrorCode(error) === 'EEXIST'
        ? `${file} already exists and was left as it is. Edit it, or move it away to start again.`
        : `Cannot write ${file}: ${getErrorMessage(error)}`;
    throw new UserError(message, 'cannot-write');
  }
}

/** Returns the first suite of each kind of file in each directory below `cwd`. */
async function listOwnSuites(project: Project): Promise<SuiteCommand[]> {
  const discovery = await SuiteDiscovery.open(project);
  const files = discovery.files.filter((file) => isInside(project.cwd, path.join(project.root, file)));
  const samples = new Map(files.map((file) => [`${path.dirname(file)}/${path.extname(file)}`, file]));
  const suites = samples.values().flatMap((file) => discovery.listSuites(file).slice(0, 1));
  return [...new Map(suites.map((suite) => [`${suite.directory}\0${suite.command}`, suite])).values()];
}

/** Omits `base`, which would override each pull request's target, and `suites`, which would hide a package's dependents. */
export async function runInitCommand(project: Project): Promise<number> {
  const { cwd } = project;
  const suites = await listOwnSuites(project);
  const [onlySuite] = suites.length === 1 && suites[0]?.directory === cwd ? suites : [];
  await writeConfig(path.join(cwd, configName), {
    $schema: existsSync(path.join(cwd, schemaFile)) ? `./${schemaFile}` : undefined,
    test: onlySuite?.command,
    check: onlySuite?.check,
  });
  const names = suites.map((suite) =>
    formatSuiteName({ ...suite, directory: path.relative(cwd, suite.directory) || '.' }),
  );
  const lines = [
    `Wrote ${configName}.`,
    ...(names.length > 0 ? names : ['none found; set "test" to any shell command']).map(
      (name) => `  Tests: ${sanitizeLine(name)}`,
    ),
    ...(suites.length > 0 && !onlySuite
      ? ['Each run finds the suites that can see a changed file, so none is in the config.']
      : []),
    'Run mutant on a branch.',
  ];
  process.stdout.write(`${lines.join('\n')}\n`);
  return ExitCode.ok;
}
