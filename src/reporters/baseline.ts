import { formatSuiteName, type Results, type SuiteResult } from '../core/results.js';

export function listFailedSuites({ suites }: Results): SuiteResult[] {
  return suites.filter(({ baseline }) => baseline.status === 'red');
}

export function formatBaselineFailure(suite: SuiteResult): string {
  return `The tests fail without any mutant: ${formatSuiteName(suite)}`;
}

/** Returns no lines for a baseline that passed. Never includes test output. */
export function describeBaseline(suite: SuiteResult): string[] {
  const { status, detail } = suite.baseline;
  if (status === 'green') return [];
  return [...(status === 'red' ? [formatBaselineFailure(suite)] : []), ...(detail ? [detail] : [])];
}
