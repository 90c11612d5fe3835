import { randomUUID } from 'node:crypto';
import type { SiteRequest } from '../core/instrumentation.js';
import { getPatchKey } from '../core/patch.js';
import type { Instrumentation } from './baseline-record.js';
import type { ExecutionContext } from './context.js';
import { listMutatedFiles, type Suite } from './suite.js';

/**
 * Puts each mutant behind a switch where that is possible. A site's id is the index of its patch in the suite.
 * `extension` is that of the files whose probes the runner understands, if they are not JavaScript.
 */
export function instrumentSuite(
  suite: Suite,
  { instrument, sources }: ExecutionContext,
  extension?: string,
): Instrumentation {
  const mutatedFiles = listMutatedFiles(suite);
  const patches = [...new Map(suite.mutants.map(({ patch }) => [getPatchKey(patch), patch])).values()];
  const texts: Instrumentation['texts'] = new Map();
  const sites: Instrumentation['sites'] = new Map(patches.map((patch) => [getPatchKey(patch), undefined]));
  const singleFilePatches = Map.groupBy(
    patches.entries().filter(([, patch]) => patch.size === 1),
    ([, patch]) => patch.keys().next().value,
  );
  for (const [index, name] of mutatedFiles.entries()) {
    if (extension ? !name.endsWith(extension) : /\.(py|go)$/.test(name)) continue;
    const filePatches = singleFilePatches.get(name) ?? [];
    const requests = filePatches.map(([site, patch]) => ({ site, edits: patch.get(name) }) as SiteRequest);
    const instrumented = instrument({ name, index, text: sources.get(name) ?? '' }, requests);
    if (!instrumented) continue;
    // No cache has seen this text, so a compiler that checks types is sure to run, and to show in the trace.
    texts.set(name, /\.[cm]?tsx?$/.test(name) ? `${instrumented.text}\n// ${randomUUID()}\n` : instrumented.text);
    for (const [id, patch] of filePatches) {
      const site = instrumented.sites.get(id);
      if (site) sites.set(getPatchKey(patch), { ...site, id });
    }
  }
  for (const [id, patch] of patches.entries()) {
    const isInstrumented = patch.keys().every((file) => texts.has(file));
    if (patch.size > 1 && isInstrumented) sites.set(getPatchKey(patch), { kind: 'fixed', actsOnLoad: true, id });
  }
  return { texts, mutatedFiles, sites };
}
