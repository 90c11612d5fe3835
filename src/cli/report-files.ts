import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Project } from '../core/config.js';
import { getErrorMessage, UserError } from '../core/errors.js';
import type { Results } from '../core/results.js';
import { createGit } from '../git/client.js';
import { loadReporter, type ReportFormat, reportFormats } from '../reporters/index.js';

interface ReportFile {
  format: ReportFormat;
  file: string;
}

function listRequestedReports({ config }: Project): ReportFile[] {
  return [...new Set(config.report)].map((request) => {
    const separatorIndex = request.indexOf('=');
    return { format: request.slice(0, separatorIndex) as ReportFormat, file: request.slice(separatorIndex + 1) };
  });
}

export function listOutputFiles(project: Project): string[] {
  return listRequestedReports(project).map(({ file }) => file);
}

function createWriteError({ format, file }: ReportFile, cause: string): UserError {
  return new UserError(
    `Cannot write the ${format} report to ${file}: ${cause}. Give --report another file.`,
    'cannot-write',
  );
}

function assertWritable(file: string): void {
  let existingPath = file;
  while (!existsSync(existingPath)) existingPath = path.dirname(existingPath);
  const isDirectory = statSync(existingPath).isDirectory();
  if (existingPath === file && isDirectory) throw new Error('it is a directory');
  if (existingPath !== file && !isDirectory) throw new Error(`${existingPath} is not a directory`);
  accessSync(existingPath, constants.W_OK);
}

/** Throws before the run for a report path that would fail after it. */
export function assertOutputsWritable(project: Project): void {
  const reports = listRequestedReports(project);
  for (const report of reports) {
    const conflicting = reports.find((other) => other !== report && other.file === report.file);
    if (conflicting) throw createWriteError(report, `the ${conflicting.format} report goes there too`);
    try {
      assertWritable(report.file);
    } catch (error) {
      throw createWriteError(report, getErrorMessage(error));
    }
  }
}

function isTracked(root: string, file: string): Promise<boolean> {
  return createGit(root)('ls-files', '--error-unmatch', '--', file).then(
    () => true,
    () => false,
  );
}

async function isReport(content: string): Promise<boolean> {
  return (await Promise.all(reportFormats.map(loadReporter))).some(({ signature }) => signature.test(content));
}

/** Throws if a report would overwrite one of `inputs`, which are absolute, or a tracked file that is not a report. */
export async function assertNoOverwrites(project: Project, inputs: string[]): Promise<void> {
  const inputPaths = inputs.filter((input) => existsSync(input)).map((input) => realpathSync(input));
  for (const report of listRequestedReports(project)) {
    if (!statSync(report.file, { throwIfNoEntry: false })?.isFile()) continue;
    const file = realpathSync(report.file);
    if (inputPaths.includes(file)) throw createWriteError(report, 'this command reads that file');
    if ((await isTracked(project.root, file)) && !(await isReport(readFileSync(file, 'utf8')))) {
      throw createWriteError(report, 'git tracks that file, and it is not an earlier report');
    }
  }
}

export async function writeReports(project: Project, results: Results, redactedResults: Results): Promise<void> {
  const { resolve } = createRequire(import.meta.url);
  const readPackageFile = (specifier: string): string => readFileSync(resolve(specifier), 'utf8');
  for (const report of listRequestedReports(project)) {
    const reporter = await loadReporter(report.format);
    const content = reporter.render(reporter.keepsLocalPaths ? results : redactedResults, readPackageFile);
    try {
      await mkdir(path.dirname(report.file), { recursive: true });
      await writeFile(report.file, content);
    } catch (error) {
      throw createWriteError(report, getErrorMessage(error));
    }
  }
}
