import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { installStryker, listChangedLines } from './stryker.js';
import type { Workload } from './workload.js';

const silentLogger = { info: (): void => {}, debug: (): void => {}, isDebugEnabled: (): boolean => false };

/** How many mutants Stryker makes on the changed lines, from its instrumenter alone. */
export async function countStrykerMutants(workload: Workload): Promise<number> {
  const entry = path.join(await installStryker(workload), 'instrumenter/dist/src/index.js');
  const { Instrumenter } = await import(pathToFileURL(entry).href);
  const changed = await listChangedLines(workload);
  const files = [...new Set(changed.map(({ file }) => file))].map((name) => ({
    name,
    content: fs.readFileSync(path.join(workload.directory, name), 'utf8'),
    mutate: changed
      .filter(({ file }) => file === name)
      .map(({ first, last }) => ({
        start: { line: first - 1, column: 0 },
        end: { line: last - 1, column: Number.MAX_SAFE_INTEGER },
      })),
  }));
  const options = { plugins: null, excludedMutations: [], ignorers: [] };
  return (await new Instrumenter(silentLogger).instrument(files, options)).mutants.length;
}
