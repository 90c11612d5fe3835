import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { restoreFile } from '../../src/sandbox/restore-file.js';
import { createScratchDirectory } from '../support/repo.js';
import { countFlushes } from './support.js';

test('a write that was cut short at any byte is restored; any addition of the user is not', async () => {
  const [file, backup] = ['file', 'backup'].map((name) => path.join(createScratchDirectory(), name));
  await fc.assert(
    fc.property(
      fc.string({ unit: 'grapheme' }),
      fc.string({ unit: 'grapheme' }),
      fc.nat(),
      fc.boolean(),
      (original, mutant, cut, restoring) => {
        const [previous, next] = (restoring ? [mutant, original] : [original, mutant]).map((text) => Buffer.from(text));
        const written = cut % (next.length + 1);
        const torn = Buffer.concat([next.subarray(0, written), previous.subarray(written)]);
        fs.writeFileSync(backup, original);
        fs.writeFileSync(file, torn);
        expect(restoreFile(file, backup, mutant)).toBe(true);
        expect(fs.readFileSync(file, 'utf8')).toBe(original);

        const edited = Buffer.concat([torn, Buffer.from([0xff])]);
        fs.writeFileSync(file, edited);
        expect(restoreFile(file, backup, mutant)).toBe(false);
        expect(fs.readFileSync(file)).toEqual(edited);
      },
    ),
    { seed: 3, numRuns: 60 },
  );
});

test('a file that is gone with its directories comes back; an overwritten one is flushed to the disk', async () => {
  const [file, backup] = ['deep/er/file', 'backup'].map((name) => path.join(createScratchDirectory(), name));
  fs.writeFileSync(backup, 'original');
  expect([restoreFile(file, backup, 'mutant'), fs.readFileSync(file, 'utf8')]).toEqual([true, 'original']);
  fs.writeFileSync(file, 'mutant');
  expect(await countFlushes(file, () => restoreFile(file, backup, 'mutant'))).toBe(1);
});
