import { formatSuiteName, type Results, type SuiteResult } from '../core/results.js';
import { formatDuration, pluralize } from './format.js';

/** For the plain engine, `fallback` says why no runner was used. For a runner, why checkpoints were not. */
function formatEngine({ engine, fallback }: SuiteResult): string {
  if (!fallback) return engine;
  return engine === 'plain' ? `plain (${fallback})` : `${engine}, without checkpoints (${fallback})`;
}

function getSuiteMetadata(suite: SuiteResult): [string, string][] {
  const { related, baseline } = suite;
  const state =
    baseline.status === 'not-run'
      ? 'not run'
      : `${baseline.status === 'green' ? 'passed' : 'failed'} in ${formatDuration(baseline.seconds)}${baseline.reused ? ' (reused)' : ''}`;
  const metadata: [string, string][] = [
    ['Tests', formatSuiteName(suite)],
    ['Engine', `${formatEngine(suite)}; baseline ${state}`],
  ];
  if (related) {
    const files = pluralize(related.length, 'test file');
    metadata.push(['Scope', `--related: only the ${files} that can load a mutated file counted as the suite`]);
  }
  return metadata;
}

/** Returns the base, shard and suites as pairs of a label and a value. */
export function getRunMetadata({ base, shard, suites, mutants }: Results): [string, string][] {
  const metadata: [string, string][] = [];
  if (base) metadata.push(['Base', `${base.ref} (merge base ${base.commit.slice(0, 7)})`]);
  if (shard)
    metadata.push([
      'Shard',
      `${shard.index}/${shard.count} (${mutants.length} of ${pluralize(shard.total, 'mutant')})`,
    ]);
  return [...metadata, ...suites.flatMap(getSuiteMetadata)];
}
