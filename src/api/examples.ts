import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findExamples, isSearchable, type SearchContext } from '../analysis/find-examples.js';
import type { SearchResult } from '../analysis/search/protocol.js';
import type { ProjectCache } from '../cache/project-cache.js';
import type { Project } from '../core/config.js';
import { getErrorMessage, UserError } from '../core/errors.js';
import { getPatchKey } from '../core/patch.js';
import type { MutantResult, Verdict } from '../core/results.js';
import type { RunnableMutant } from '../execution/suite.js';
import { listFiles, readStatus } from '../git/repository.js';
import { locateMutant } from '../plan/locate.js';
import { createSourceReader } from '../plan/sources.js';
import { findImporters, instrumentFile } from './language-services.js';

type Environment = Omit<SearchContext, 'instrument' | 'findImporters'>;

const languageServices = { instrument: instrumentFile, findImporters };
/** With the time to start and to stop, the search adds at most 3 s or 20% to a run. */
const getSearchSeconds = (runSeconds: number): number => Math.max(2.5, 0.17 * runSeconds);
const longSearchLimits = { seconds: 15, processCount: 1, maxInputCount: 200_000 };

/** Returns the search result of each survivor in `verdicts`, from `cache` where the project is unchanged. */
export async function searchSurvivors(
  verdicts: ReadonlyMap<RunnableMutant, Verdict | undefined>,
  environment: Environment,
  { cache, jobs, runSeconds, onStart }: { cache?: ProjectCache; jobs?: number; runSeconds: number; onStart(): void },
): Promise<Map<RunnableMutant, SearchResult>> {
  const survivors = [...verdicts].flatMap(([mutant, verdict]) =>
    verdict?.status === 'survived' ? { mutant, patch: mutant.patch, reachedBy: verdict.reachedBy } : [],
  );
  if (survivors.length === 0) return new Map();
  const entry = await cache?.openTreeEntry<Map<string, SearchResult>>('examples');
  const results = entry?.read() ?? new Map<string, SearchResult>();
  const unsearched = survivors.filter(({ patch }) => !results.has(getPatchKey(patch)));
  if (unsearched.length > 0) {
    if (unsearched.some(isSearchable)) onStart();
    const limits = {
      seconds: getSearchSeconds(runSeconds),
      processCount: Math.min(jobs ?? os.availableParallelism(), 4),
      maxInputCount: 2048,
    };
    // The search is an aid, so its failure must not cost the verdicts.
    const found = await findExamples(unsearched, limits, { ...environment, ...languageServices }).catch(
      (error: unknown) =>
        unsearched.map(
          (survivor) => [survivor, { search: { inputCount: 0, detail: getErrorMessage(error) } }] as const,
        ),
    );
    for (const [{ patch }, result] of found) results.set(getPatchKey(patch), result);
    if (!environment.signal.aborted) entry?.write(results);
  }
  return new Map(survivors.map(({ mutant, patch }) => [mutant, results.get(getPatchKey(patch)) as SearchResult]));
}

/** Searches for the example of one survivor, for longer than a run does. */
export async function searchLonger(
  { root }: Project,
  mutant: MutantResult,
  signal: AbortSignal,
): Promise<SearchResult> {
  const located = locateMutant(mutant, createSourceReader(root));
  if ('stale' in located) throw new UserError(located.stale);
  using directory = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'mutant-search-'));
  const survivor = { patch: located.patch, reachedBy: mutant.reachedBy };
  const results = await findExamples([survivor], longSearchLimits, {
    root,
    files: await listFiles(root, await readStatus(root)),
    sources: located.sources,
    scratchDirectory: directory.path,
    runId: path.basename(directory.path),
    signal,
    ...languageServices,
  });
  return results.get(survivor) as SearchResult;
}
