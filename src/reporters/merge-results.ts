import { UserError } from '../core/errors.js';
import { listGroups } from '../core/group-by.js';
import type { Results, SuiteResult } from '../core/results.js';
import { formatList } from './format.js';

export interface ResultsFile {
  label: string;
  results: Results;
}

interface Shard extends ResultsFile {
  shard: NonNullable<Results['shard']>;
}

function validateShard(file: ResultsFile): Shard {
  const { shard, mutants } = file.results;
  if (!shard) {
    throw new UserError(`${file.label} is a whole run, not a shard, so it cannot be merged. Report it by itself.`);
  }
  if (shard.positions.length !== mutants.length || shard.index < 1 || shard.index > shard.count) {
    throw new UserError(`${file.label} is corrupt: its mutants do not match its shard record. Run that shard again.`);
  }
  return { ...file, shard };
}

function describeMismatch(a: Shard, b: Shard): string | undefined {
  if (a.shard.count !== b.shard.count) return `one is of ${a.shard.count} shards and the other of ${b.shard.count}`;
  if (a.results.base?.commit !== b.results.base?.commit) return 'they were compared with different bases';
  if (a.shard.plan !== b.shard.plan) return 'the plan, the code or the test command differs';
  return undefined;
}

function validateShardSet(first: Shard, shards: Shard[]): void {
  const { count } = first.shard;
  for (const other of shards) {
    const cause = describeMismatch(first, other);
    if (!cause) continue;
    throw new UserError(
      `${first.label} and ${other.label} are not shards of one run: ${cause}. ` +
        'Run every shard on the same commit with the same options.',
    );
  }
  for (const [original, duplicate] of listGroups(shards, ({ shard }) => shard.index)) {
    if (!duplicate) continue;
    throw new UserError(
      `Shard ${original.shard.index}/${count} is repeated, in ${original.label} and ${duplicate.label}. Name each shard once.`,
    );
  }
  if (shards.length === count) return;
  const present = new Set(shards.map(({ shard }) => shard.index));
  const missing = Array.from({ length: Math.min(count, 1000) }, (_, index) => index + 1).filter(
    (index) => !present.has(index),
  );
  const names = formatList(
    missing.map((index) => `${index}/${count}`),
    10,
  );
  throw new UserError(
    `Missing shard ${names}. Name the results of all ${count}; if one wrote none, see its job's log.`,
  );
}

function sortByPlanPosition(shards: Shard[], total: number): Results['mutants'] {
  const entries = shards
    .flatMap(({ shard, results }) =>
      results.mutants.map((mutant, index) => ({ mutant, position: shard.positions[index] ?? -1 })),
    )
    .toSorted((a, b) => a.position - b.position);
  if (entries.length !== total || entries.some(({ position }, index) => position !== index)) {
    throw new UserError(`The shards do not hold each of the plan's ${total} mutants once. Run them again.`);
  }
  return entries.map(({ mutant }) => mutant);
}

/** A baseline that failed in any shard counts as failed. */
function mergeSuite(runs: [SuiteResult, ...SuiteResult[]]): SuiteResult {
  const findByBaseline = (status: string): SuiteResult | undefined =>
    runs.find(({ baseline }) => baseline.status === status);
  const suite = findByBaseline('red') ?? findByBaseline('green') ?? runs[0];
  return suite.related ? { ...suite, related: [...new Set(runs.flatMap(({ related = [] }) => related))] } : suite;
}

/** Merges every shard of one run into the results of an unsharded run. A single unsharded file is returned as is. */
export function mergeResults(files: [ResultsFile, ...ResultsFile[]]): Results {
  if (files.length === 1 && !files[0].results.shard) return files[0].results;
  const first = validateShard(files[0]);
  const shards = files.map(validateShard).toSorted((a, b) => a.shard.index - b.shard.index);
  validateShardSet(first, shards);
  const shardResults = shards.map(({ results }) => results);
  const getUnion = (select: (results: Results) => string[]): string[] => [...new Set(shardResults.flatMap(select))];
  const getMaximum = (select: (results: Results) => number): number => Math.max(...shardResults.map(select));
  const suites = shardResults.flatMap(({ suites }) => suites);
  return {
    version: 1,
    base: first.results.base,
    suites: listGroups(suites, ({ command, directory }) => `${directory}\0${command}`).map(mergeSuite),
    mutants: sortByPlanPosition(shards, first.shard.total),
    diffNotes: first.results.diffNotes,
    problems: getUnion(({ problems }) => problems),
    notes: getUnion(({ notes }) => notes),
    flakyTests: getUnion(({ flakyTests }) => flakyTests),
    unloadedFiles: getUnion(({ unloadedFiles }) => unloadedFiles),
    interrupted: shardResults.find(({ interrupted }) => interrupted)?.interrupted,
    reportOnly: shardResults.every(({ reportOnly }) => reportOnly) || undefined,
    failUnder: first.results.failUnder,
    tree: {
      identical: shardResults.every(({ tree }) => tree.identical),
      files: getMaximum(({ tree }) => tree.files),
      changed: getUnion(({ tree }) => tree.changed),
    },
    seconds: {
      total: getMaximum(({ seconds }) => seconds.total),
      afterBaseline: getMaximum(({ seconds }) => seconds.afterBaseline),
    },
    sources: Object.fromEntries(shardResults.flatMap(({ sources }) => Object.entries(sources))),
  };
}
