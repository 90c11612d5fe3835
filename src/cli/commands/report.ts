import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Project } from '../../core/config.js';
import { getErrorMessage, UserError } from '../../core/errors.js';
import { exitCodeOf } from '../../core/exit-code.js';
import { parseJson } from '../../core/json-file.js';
import { resultsSchema } from '../../core/results.js';
import { mergeResults, type ResultsFile } from '../../reporters/merge-results.js';
import { publishResults } from '../output.js';
import { assertNoOverwrites, assertOutputsWritable } from '../report-files.js';

async function readResults(file: string, label: string): Promise<ResultsFile> {
  try {
    return { label, results: parseJson(await readFile(file), resultsSchema, label) };
  } catch (error) {
    const cause = error instanceof UserError ? error.message : `Cannot read ${label}: ${getErrorMessage(error)}.`;
    throw new UserError(`${cause}\nResults come from --report json=FILE.`);
  }
}

export async function runReportCommand(project: Project, files: string[]): Promise<number> {
  const resolvePath = (file: string): string => path.resolve(project.cwd, file);
  const [first, ...rest] = await Promise.all(files.map((file) => readResults(resolvePath(file), file)));
  if (!first) throw new UserError('Name the results to report: mutant report RESULTS…');
  const merged = mergeResults([first, ...rest]);
  const { reportOnly = merged.reportOnly, failUnder = merged.failUnder } = project.config;
  const results = { ...merged, reportOnly, failUnder };
  // The config may request a JSON report at the very path that is being read. Skip that request.
  const inputRequest = rest.length === 0 ? `json=${resolvePath(first.label)}` : undefined;
  const report = project.config.report?.filter((request) => request !== inputRequest);
  const outputProject = { ...project, config: { ...project.config, report } };
  assertOutputsWritable(outputProject);
  await assertNoOverwrites(outputProject, files.map(resolvePath));
  await publishResults(results, outputProject);
  return exitCodeOf(results);
}
