import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isInside } from '../core/paths.js';
import { optionalFilePattern, testFilePattern } from '../core/run.js';
import { fingerprintFiles, statFiles } from '../sandbox/file-threads.js';
import type { Layout, LayoutEntry } from '../sandbox/layout.js';
import type { CacheStore } from './cache-store.js';
import { computeDigest } from './digest.js';

/** The content of a sandbox, by paths that are the same in every checkout. */
export interface FileInventory {
  /** Of the files on which every run depends: sources, configs, data and installed packages. */
  sharedDigest: string;
  /** By path from the root, the fingerprint of each file that matches `testFilePattern`. */
  testFiles: Map<string, string>;
  /** The files on which a run depends only if it reads them, other than `testFiles`. */
  optionalFiles: Set<string>;
  /** Of all files. */
  wholeDigest: string;
}

/** These differ between two checkouts of one commit, and between two installs of one lockfile. */
const localStatePattern =
  /^\.git\/(?!(common\/)?(HEAD|refs\/|packed-refs))|(^|\/)node_modules\/\.(modules\.yaml|pnpm-workspace-state[^/]*)$/;

/** `isListed`: git tracks the file, or would. */
export function isOptionalFile(name: string, isListed: boolean): boolean {
  return optionalFilePattern.test(name) && (!isListed || testFilePattern.test(name) || name.endsWith('.md'));
}

/** Returns the content hash of each of `entries`. A file is read only if its stat signature is not in `store`. */
async function fingerprintEntries(entries: LayoutEntry[], store: CacheStore, group: string): Promise<string[]> {
  const stored = store.readEntry<{ versions: Float64Array; fingerprints: string }>(group, 'files');
  const known = new Map(
    stored?.fingerprints.split('\n').map((fingerprint, index) => [stored.versions[index], fingerprint]),
  );
  const fingerprints = entries.map(({ version }) => (Number.isNaN(version) ? undefined : known.get(version as number)));
  const unknownIndexes = fingerprints.flatMap((fingerprint, index) => (fingerprint ? [] : index));
  const sources = unknownIndexes.map((index) => entries[index]?.source as string);
  const computed = await fingerprintFiles(sources);
  const stats = await statFiles(sources);
  let hasNewVersion = false;
  for (const [position, index] of unknownIndexes.entries()) {
    const version = entries[index]?.version;
    if (!Number.isNaN(version) && stats.getSignature(position) !== version)
      throw new Error(`${sources[position]} changed.`);
    hasNewVersion ||= !Number.isNaN(version);
    // Only the executable bit is the same in every checkout.
    fingerprints[index] = computed[position]?.replace(
      /^(\d+) (.{0,22}).*/,
      (_, mode, digest) => `${mode & 0o100} ${digest}`,
    );
  }
  if (hasNewVersion) {
    const versions = new Float64Array(entries.map(({ version }) => version as number));
    store.writeEntry(group, 'files', { versions, fingerprints: fingerprints.join('\n') });
  }
  return fingerprints as string[];
}

/** Rejects if a file changes while it is read. `ownFiles` are the absolute paths of the tool's own input and output. */
export async function readInventory(
  { entries, projectRoot, roots }: Layout,
  { listedFiles, ownFiles }: { listedFiles: ReadonlySet<string>; ownFiles: string[] },
  store: CacheStore,
  group: string,
): Promise<FileInventory> {
  const fingerprints = new Map<string, string>();
  const plainFiles = new Map<string, LayoutEntry>();
  const hasOtherRoots = roots.size > 1;
  entries.forEach((entry, file) => {
    const isInProject = isInside(projectRoot, file);
    if (ownFiles.includes(file) || (!isInProject && (!hasOtherRoots || entry.kind === 'directory'))) return;
    const name = isInProject ? file.slice(projectRoot.length + 1) : path.relative(projectRoot, file);
    if (localStatePattern.test(name)) return;
    // A directory shows in the paths of its files. An empty one matters only to a run that is not traced.
    if (entry.kind !== 'file')
      fingerprints.set(name, entry.kind === 'directory' ? '' : `${entry.kind} ${entry.source}`);
    else if (!entry.transform) plainFiles.set(name, entry);
    else fingerprints.set(name, computeDigest(readFileSync(entry.source, 'latin1').replaceAll(projectRoot, '')));
  });
  const contentFingerprints = await fingerprintEntries([...plainFiles.values()], store, group);
  for (const [index, name] of [...plainFiles.keys()].entries())
    fingerprints.set(name, contentFingerprints[index] as string);

  const [sharedLines, otherLines]: [string[], string[]] = [[], []];
  const [testFiles, optionalFiles] = [new Map<string, string>(), new Set<string>()];
  for (const name of [...fingerprints.keys()].sort()) {
    const fingerprint = fingerprints.get(name) as string;
    const isOwn = !name.includes('node_modules/') && !name.startsWith('../');
    const isOptional = isOwn && (isOptionalFile(name, listedFiles.has(name)) || name === '.git');
    const isTestDirectory =
      isOwn && !fingerprint && testFilePattern.test(`${name}/a.js`.replace('__snapshots__/', 'test/'));
    (isOptional || isTestDirectory ? otherLines : sharedLines).push(`${name}\0${fingerprint}`);
    if (!isOptional) continue;
    if (testFilePattern.test(name)) testFiles.set(name, fingerprint);
    else optionalFiles.add(name);
    // A bundler's glob import lists documents without a trace.
    if (name.endsWith('.md')) sharedLines.push(name);
  }
  const sharedDigest = computeDigest(sharedLines.join('\n'));
  return { sharedDigest, testFiles, optionalFiles, wholeDigest: computeDigest(sharedDigest, otherLines.join('\n')) };
}
