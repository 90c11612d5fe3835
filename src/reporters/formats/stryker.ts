import path from 'node:path';
import { listGroups } from '../../core/group-by.js';
import { listMutatedFiles } from '../../core/plan.js';
import type { MutantResult, Results, Status } from '../../core/results.js';
import { describeBaseline } from '../baseline.js';
import { formatDiff } from '../diff-rows.js';
import { formatClaim, formatSurvivalReason, getOperatorName, isFinding } from '../findings.js';
import { formatJson } from '../format.js';
import type { Reporter } from '../reporter.js';

const strykerStatuses: Record<Status, string> = {
  caught: 'Killed',
  timeout: 'Timeout',
  survived: 'Survived',
  flaky: 'Survived',
  invalid: 'CompileError',
  error: 'RuntimeError',
  stale: 'Ignored',
  skipped: 'Ignored',
  'not-run': 'Pending',
};

/** The schema expects Prism's language names, which include most file extensions. */
function getLanguageName(file: string): string {
  const extension = path.extname(file).slice(1);
  if (/^[cm]?jsx?$/.test(extension)) return 'javascript';
  if (/^[cm]?tsx?$/.test(extension)) return 'typescript';
  return extension || 'text';
}

function formatStatusReason(mutant: MutantResult, results: Results): string | undefined {
  // The format has no field for the run, so a baseline failure is the reason of the mutants that it kept from running.
  const baselineFailures = mutant.status === 'not-run' ? results.suites.flatMap(describeBaseline) : [];
  if (baselineFailures.length > 0) return baselineFailures.join('\n');
  if (!isFinding(mutant)) return mutant.detail ?? mutant.note;
  return formatSurvivalReason(mutant, results) + (mutant.reproduce ? `\nReproduce: ${mutant.reproduce}` : '');
}

/** Follows mutation-testing-report-schema, which requires a location, so mutants without one are omitted. */
export function createStrykerReport(results: Results): object {
  const locatedMutants = results.mutants.filter(
    ({ file, location }) => location && Object.hasOwn(results.sources, file),
  );
  const testNames = new Set(locatedMutants.flatMap(({ caughtBy = [], reachedBy = [] }) => [...caughtBy, ...reachedBy]));
  const testIds = new Map([...testNames].map((name, index) => [name, String(index)]));
  const convertMutant = (mutant: MutantResult): object => ({
    id: mutant.id,
    mutatorName: getOperatorName(mutant),
    // The format has one location and one replacement, so edits to other files go in the description.
    description:
      listMutatedFiles(mutant).length > 1 ? `${formatClaim(mutant)}\n${formatDiff(mutant)}` : formatClaim(mutant),
    replacement: mutant.replace,
    location: mutant.location,
    status:
      mutant.status === 'survived' && mutant.reason === 'not-reached' ? 'NoCoverage' : strykerStatuses[mutant.status],
    statusReason: formatStatusReason(mutant, results),
    killedBy: mutant.caughtBy?.map((name) => testIds.get(name)),
    coveredBy: mutant.reachedBy?.map((name) => testIds.get(name)),
  });
  const files = listGroups(locatedMutants, ({ file }) => file).map((mutants) => {
    const [{ file }] = mutants;
    return [
      file,
      { language: getLanguageName(file), source: results.sources[file], mutants: mutants.map(convertMutant) },
    ];
  });
  return {
    schemaVersion: '2',
    framework: { name: 'mutant' },
    // Any survivor is a finding, so only a score of 100 counts as high.
    thresholds: { high: 100, low: 80 },
    files: Object.fromEntries(files),
    // In this format, an empty file name means that the files of the tests are unknown.
    testFiles: testNames.size > 0 ? { '': { tests: [...testIds].map(([name, id]) => ({ id, name })) } } : undefined,
  };
}

export const reporter: Reporter = {
  render: (results) => formatJson(createStrykerReport(results)),
  signature: /"name": "mutant"/,
};
