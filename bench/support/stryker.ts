import path from 'node:path';
import type { MutationTestResult } from 'mutation-testing-report-schema';
import parseDiff from 'parse-diff';
import picomatch from 'picomatch';
import { type Measurement, measureNode } from './measure.js';
import {
  buildOnce,
  createTemporaryDirectory,
  getScratchPath,
  installPackages,
  readJson,
  runGit,
  writeFiles,
} from './scratch.js';
import type { Workload } from './workload.js';

/** The plug-ins import their runner from beside themselves. */
const peerDependencies = { vitest: { vitest: '4.1.9' }, mocha: { mocha: '10.8.2' }, jest: {}, tap: {} };

/** Installs apart from the workload, which stays clean. Returns the directory of Stryker's packages. */
export async function installStryker({
  runner,
  strykerVersion,
}: Pick<Workload, 'runner' | 'strykerVersion'>): Promise<string> {
  const dependencies = {
    '@stryker-mutator/core': strykerVersion,
    [`@stryker-mutator/${runner}-runner`]: strykerVersion,
    typescript: '5.9.3',
    ...peerDependencies[runner],
  };
  const directory = await buildOnce(`.stryker-${strykerVersion}-${runner}`, dependencies, async (root) => {
    writeFiles(root, { 'package.json': { private: true, dependencies } });
    await installPackages(root);
  });
  return path.join(directory, 'node_modules/@stryker-mutator');
}

export interface ChangedLines {
  file: string;
  first: number;
  last: number;
}

export async function listChangedLines({ directory, sources, testFiles }: Workload): Promise<ChangedLines[]> {
  const isSource = picomatch(sources, { ignore: testFiles });
  const diff = await runGit(directory, 'diff', '--no-color', '--no-ext-diff', '-U0', 'main', 'HEAD');
  return parseDiff(diff).flatMap(({ to: file, chunks }) =>
    file && isSource(file)
      ? chunks
          .filter(({ newLines }) => newLines > 0)
          .map(({ newStart, newLines }) => ({ file, first: newStart, last: newStart + newLines - 1 }))
      : [],
  );
}

export interface StrykerRun extends Measurement {
  afterBaseline: number;
  report: MutationTestResult;
}

export async function runStryker(workload: Workload, workerCount: number): Promise<StrykerRun> {
  const packages = await installStryker(workload);
  const { name, directory, runner, testFiles } = workload;
  const reportFile = getScratchPath(`${name}.stryker-report.json`);
  const temporary = createTemporaryDirectory();
  const runnerOptions = {
    vitest: {},
    jest: {},
    mocha: { mochaOptions: { spec: testFiles } },
    tap: { tap: { testFiles } },
  };
  writeFiles(temporary, {
    'stryker.json': {
      testRunner: runner,
      plugins: [path.join(packages, `${runner}-runner/dist/src/index.js`)],
      ...runnerOptions[runner],
      mutate: (await listChangedLines(workload)).map(({ file, first, last }) => `${file}:${first}-${last}`),
      coverageAnalysis: 'perTest',
      concurrency: workerCount,
      disableTypeChecks: false,
      reporters: ['json'],
      jsonReporter: { fileName: reportFile },
      tempDirName: path.join(temporary, 'sandbox'),
    },
  });
  const measurement = await measureNode(
    [path.join(packages, 'core/bin/stryker.js'), 'run', path.join(temporary, 'stryker.json')],
    // A new TMPDIR, so that no cache is kept from an earlier run.
    { cwd: directory, env: { TMPDIR: createTemporaryDirectory() }, milestone: 'Initial test run succeeded' },
  );
  if (measurement.milestoneSeconds === undefined) throw new Error(`Stryker ran no baseline:\n${measurement.stdout}`);
  return {
    ...measurement,
    afterBaseline: measurement.seconds - measurement.milestoneSeconds,
    report: readJson(reportFile),
  };
}
