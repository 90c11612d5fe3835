import fs from 'node:fs';
import path from 'node:path';
import { generateExampleMutants } from 'diff-mutant/operator';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { builtInOperators } from '../../operators/index.js';
import { findSyntaxError } from '../../src/api/language-services.js';
import { projectRoot } from '../support/repo.js';

// REAL_FILES=1000 makes this the full run.
const fileCount = Number(process.env.REAL_FILES ?? 25);
const modulesDirectory = path.join(projectRoot, 'node_modules');
const files = fs
  .readdirSync(modulesDirectory, { recursive: true })
  .filter((name) => /\.[cm]?[jt]sx?$/.test(name) && !/\.d\.[cm]?ts$|^\./.test(name))
  .filter((name) => {
    const stats = fs.statSync(path.join(modulesDirectory, name));
    return stats.isFile() && stats.size > 500 && stats.size < 12_000;
  })
  .sort();

/** Removes random lines from `text`, as long as it still parses. */
function removeLines(file, text, randomNumbers) {
  let lines = text.split('\n');
  for (const randomNumber of randomNumbers) {
    const remaining = lines.toSpliced(randomNumber % lines.length, 1 + (randomNumber % 3));
    if (remaining.length > 0 && !findSyntaxError(file, remaining.join('\n'))) lines = remaining;
  }
  return lines.join('\n');
}

test('real files, as new, grown, shrunk and rewritten, give only mutants that parse', {
  timeout: 3_600_000,
}, async () => {
  const [sampledFiles] = await fc.sample(fc.shuffledSubarray(files, { minLength: fileCount, maxLength: fileCount }), {
    seed: 1,
    numRuns: 1,
  });
  const failures = [];
  let mutantCount = 0;
  let previous = '';
  for (const [seed, name] of sampledFiles.entries()) {
    const file = path.basename(name);
    const text = fs.readFileSync(path.join(modulesDirectory, name), 'utf8');
    if (findSyntaxError(file, text)) continue;
    const shortened = removeLines(file, text, await fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 12 }));
    const unrelated = findSyntaxError(file, previous) ? '' : previous;
    for (const [before, after] of [
      [undefined, text],
      [shortened, text],
      [text, shortened],
      [unrelated, text],
    ]) {
      for (const mutant of generateExampleMutants(builtInOperators, { file, before, after })) {
        mutantCount++;
        const error = findSyntaxError(file, mutant.text);
        if (error) failures.push(`${name}: ${mutant.operator}: ${mutant.claim}: ${error}`);
      }
    }
    previous = text;
  }
  expect(failures).toEqual([]);
  expect(mutantCount).toBeGreaterThan(fileCount);
});
