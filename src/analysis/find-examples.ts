import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Instrumenter, SiteRequest } from '../core/instrumentation.js';
import { applyPatch, type Patch } from '../core/patch.js';

import { testFilePattern } from '../core/run.js';
import { listDeclaredCalls } from '../languages/js/declared-calls.js';
import { executeCommand } from '../process/execute-command.js';
import { scriptFilePattern } from '../suites/source-tree.js';
import { getReadPermissions } from './read-permissions.js';
import { resultPrefix, type SearchRequest, type SearchResult, type SearchTarget } from './search/protocol.js';

export interface Survivor {
  patch: Patch;
  reachedBy?: string[];
}

export interface SearchContext {
  root: string;
  /** Every file of the project, relative to `root`. */
  files: string[];
  sources: ReadonlyMap<string, string>;
  /** A private directory for the request. */
  scratchDirectory: string;
  runId: string;
  signal: AbortSignal;
  instrument: Instrumenter;
  findImporters(root: string, files: string[], targets: string[]): string[];
}

export interface SearchLimits {
  seconds: number;
  processCount: number;
  /** For each survivor. */
  maxInputCount: number;
}

const minShardSize = 3;
const excerptLength = 400;
/** The process is killed this long after its deadline. */
const killDelayMs = 200;
const createFailure = (detail: string): SearchResult => ({ search: { inputCount: 0, detail } });
export const isSearchable = ({ patch }: Survivor): boolean =>
  patch.keys().every((file) => scriptFilePattern.test(file));

/** Returns the test files that can load a mutated file, those that reach a survivor or share its name first. */
function listTestFiles(survivors: Survivor[], files: string[], context: SearchContext): string[] {
  const reachingFiles = new Set(
    survivors.flatMap(({ reachedBy = [] }) => reachedBy.map((name) => name.split(' > ')[0])),
  );
  const stems = files.map((file) => path.basename(file).split('.')[0] as string);
  const getPriority = (file: string): number =>
    2 * Number(reachingFiles.has(file)) + Number(stems.some((stem) => path.basename(file).startsWith(stem)));
  const isTest = (file: string): boolean =>
    testFilePattern.test(file) || /(^|\/)(test|spec\/.*)\.[cm]?[jt]s$/.test(file);
  const hasReachingFiles = survivors.every(({ reachedBy }) =>
    reachedBy?.some((name) => isTest(name.split(' > ')[0] ?? '')),
  );
  const candidates = hasReachingFiles
    ? context.files.filter((file) => reachingFiles.has(file))
    : context.findImporters(context.root, context.files, files);
  return candidates.filter(isTest).sort((a, b) => getPriority(b) - getPriority(a) || (a < b ? -1 : 1));
}

function createTargets(
  survivors: Survivor[],
  files: string[],
  context: SearchContext,
): Pick<SearchRequest, 'targets' | 'instrumentedTexts'> {
  const { root, sources, instrument } = context;
  const instrumentedTexts: Record<string, string> = {};
  const probedSites = new Set<number>();
  for (const [index, name] of files.entries()) {
    const requests = survivors.flatMap(({ patch }, site) =>
      patch.size === 1 && patch.has(name) ? ({ site, edits: patch.get(name) } as SiteRequest) : [],
    );
    const instrumented = instrument({ name, index, text: sources.get(name) ?? '' }, requests);
    if (instrumented) instrumentedTexts[path.join(root, name)] = instrumented.text;
    for (const [site, { kind, actsOnLoad }] of instrumented?.sites ?? [])
      if (/value|effect/.test(kind) && !actsOnLoad) probedSites.add(site);
  }
  const targets = survivors.map(({ patch }, index): SearchTarget => {
    const excerpts = [...patch].flatMap(([file, edits]) =>
      edits.map(({ start, end, text }) => {
        const source = sources.get(file) ?? '';
        const lineStart = source.lastIndexOf('\n', Math.max(0, start - excerptLength)) + 1;
        return `${text}\n${source.slice(lineStart, end + excerptLength / 2)}`;
      }),
    );
    const texts = applyPatch(patch, sources)
      .entries()
      .map(([file, text]) => [path.join(root, file), text]);
    return { index, texts: Object.fromEntries(texts), hasProbe: probedSites.has(index), excerpt: excerpts.join('\n') };
  });
  return { targets, instrumentedTexts };
}

async function runSearchProcess(
  survivors: Survivor[],
  limits: SearchLimits & { deadline: number },
  context: SearchContext,
): Promise<SearchResult[]> {
  const { root, scratchDirectory, runId, signal } = context;
  const { deadline } = limits;
  const files = [...new Set(survivors.flatMap(({ patch }) => [...patch.keys()]))];
  const testFiles = listTestFiles(survivors, files, context);
  const declaredCalls = files.map(
    (file) => [path.join(root, file), listDeclaredCalls(file, context.sources.get(file) ?? '')] as const,
  );
  if (testFiles.length === 0 && declaredCalls.every(([, calls]) => calls.length === 0))
    return survivors.map(() =>
      createFailure('No test imports this file, and it exports no function that takes plain data.'),
    );
  const request: SearchRequest = {
    root,
    testFiles: testFiles.map((file) => path.join(root, file)),
    declaredCalls: Object.fromEntries(declaredCalls),
    ...createTargets(survivors, files, context),
    deadline,
    maxInputCount: limits.maxInputCount,
  };
  const requestFile = path.join(scratchDirectory, `search-${randomUUID()}.json`);
  fs.writeFileSync(requestFile, JSON.stringify(request), { mode: 0o600 });
  const entryPoint = createRequire(import.meta.url).resolve('#example-search');

  const { paths, secrets } = getReadPermissions(root, [...files, ...testFiles]);
  const readOptions = [...new Set([...paths, entryPoint, requestFile])].map((file) => `--allow-fs-read=${file}`);
  const { output, terminationReason } = await executeCommand(
    {
      argv: [process.execPath, '--permission', ...readOptions, '--max-old-space-size=512', entryPoint, requestFile],
      cwd: root,
      env: { NODE_ENV: 'test', TZ: process.env.TZ, LANG: process.env.LANG, LC_ALL: process.env.LC_ALL },
    },
    {
      runId,
      signal: AbortSignal.any([
        signal,
        AbortSignal.timeout(Math.max(0, Math.ceil(deadline + killDelayMs - Date.now()))),
      ]),
    },
  );
  const cause =
    terminationReason === 'exit' && Date.now() < deadline
      ? 'The search process crashed.'
      : 'The time for the search ran out.';
  const results = survivors.map(() => createFailure(cause));
  // A value that is in the mutated code is no secret.
  const hiddenValues = secrets.filter((value) => !context.sources.values().some((text) => text.includes(value)));
  for (const [, json = ''] of output.matchAll(new RegExp(`^${resultPrefix}(.*\\})\\n`, 'gm'))) {
    const { index, ...result } = JSON.parse(json) as SearchResult & { index: number };
    const { call, original, mutant } = result.example ?? {};
    const hasSecret = hiddenValues.some((value) => [call, original, mutant].some((text) => text?.includes(value)));
    results[index] = hasSecret ? createFailure('The example holds a value from the environment.') : result;
  }
  return results;
}

/** Searches, for each survivor in JavaScript or TypeScript, for an input on which it differs from the original. */
export async function findExamples<S extends Survivor>(
  survivors: S[],
  limits: SearchLimits,
  context: SearchContext,
): Promise<Map<S, SearchResult>> {
  const searchable = survivors.filter(isSearchable);
  // Neighbours in the plan stay together, since they share their inputs.
  const shardSize = Math.max(minShardSize, Math.ceil(searchable.length / limits.processCount));
  const shards = Map.groupBy(searchable, (_, index) => Math.floor(index / shardSize)).values();
  const deadline = Date.now() + limits.seconds * 1000;
  const results = (
    await Promise.all(shards.map((shard) => runSearchProcess(shard, { ...limits, deadline }, context)))
  ).flat();
  const unsupported = createFailure('Only JavaScript and TypeScript modules are searched.');
  return new Map(survivors.map((survivor) => [survivor, results[searchable.indexOf(survivor)] ?? unsupported]));
}
