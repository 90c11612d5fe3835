import { UserError } from '../core/errors.js';
import { listMutatedFiles, type Plan } from '../core/plan.js';
import type { Results } from '../core/results.js';
import { computeDigest } from './digest.js';

export type PlanShard = { plan: Plan } & Pick<Results, 'shard'>;

function parseShard(shard: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && Number.isSafeInteger(count)) return { index, count };
  throw new UserError(`--shard ${shard}: expected K/N with K from 1 to N, such as 2/4.`, 'usage');
}

/** Ignores line endings, which differ between checkouts of one commit. */
function computeFingerprint(plan: Plan, sources: Map<string, string>, setup: unknown): string {
  const files = [...new Set(plan.mutants.flatMap(listMutatedFiles))];
  const texts = files.map((file) => sources.get(file)?.replaceAll('\r\n', '\n'));
  return computeDigest(16, JSON.stringify(plan.mutants).replaceAll('\\r\\n', '\\n'), texts, setup);
}

/**
 * Assigns mutants to shards round-robin, so that a slow file is spread over all of them. `setup` holds the other values
 * that must be equal in all shards, such as the commit and the test command.
 */
export function selectShard(plan: Plan, shard: string, sources: Map<string, string>, setup?: unknown): PlanShard {
  const { index, count } = parseShard(shard);
  // Skipped entries take no time, so they are assigned last and cannot unbalance the shards.
  const entries = [...plan.mutants.entries()]
    .toSorted(([, a], [, b]) => Number(a.decision !== 'accept') - Number(b.decision !== 'accept'))
    .filter((_entry, order) => order % count === index - 1)
    .toSorted(([a], [b]) => a - b);
  return {
    plan: { ...plan, mutants: entries.map(([, mutant]) => mutant) },
    shard: {
      index,
      count,
      plan: computeFingerprint(plan, sources, setup),
      positions: entries.map(([position]) => position),
      total: plan.mutants.length,
    },
  };
}
