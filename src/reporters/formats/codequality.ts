import { hash } from 'node:crypto';
import type { Results } from '../../core/results.js';
import {
  formatHeadline,
  formatSurvivalReason,
  getFingerprint,
  getLine,
  getOperatorName,
  isFinding,
} from '../findings.js';
import { formatJson } from '../format.js';
import type { Reporter } from '../reporter.js';
import { sanitizeLine } from '../sanitize.js';
import { listRunFailures } from '../summary.js';

/** GitLab's Code Quality report. It shows only `description`, so that holds the reproduction command too. */
export function createCodeQualityReport(results: Results): object[] {
  // An empty report would read as a pass.
  const failures = listRunFailures(results).map((message) => ({
    description: sanitizeLine(message),
    check_name: 'mutant/run-failure',
    fingerprint: hash('sha256', message),
    severity: 'blocker',
    location: { path: results.mutants[0]?.file ?? '.', lines: { begin: 1 } },
  }));
  const findings = results.mutants.filter(isFinding).map((mutant) => ({
    description: [
      `${formatHeadline(mutant)}.`,
      formatSurvivalReason(mutant, results),
      ...(mutant.reproduce ? [`Reproduce: ${sanitizeLine(mutant.reproduce)}`] : []),
    ].join(' '),
    check_name: `mutant/${getOperatorName(mutant)}`,
    fingerprint: getFingerprint(mutant),
    severity: mutant.status === 'flaky' ? 'minor' : 'major',
    location: { path: mutant.file, lines: { begin: getLine(mutant) ?? 1 } },
  }));
  return [...failures, ...findings];
}

export const reporter: Reporter = {
  render: (results) => formatJson(createCodeQualityReport(results)),
  signature: /^\[\]\n$|"check_name": "mutant\//,
};
