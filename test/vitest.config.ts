import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const fromRoot = (file: string) => fileURLToPath(new URL(`../${file}`, import.meta.url));

/** Without a cache, vitest orders by file size, and the slow files here are small. */
class SlowFirstSequencer extends BaseSequencer {
  override async sort(files) {
    const isSlow = ({ moduleId }) => /\/test\/(execution|runners|process|package|ci)\/|user-files/.test(moduleId);
    return (await super.sort(files)).toSorted((a, b) => Number(isSlow(b)) - Number(isSlow(a)));
  }
}

export default defineConfig({
  resolve: { alias: { 'diff-mutant/operator': fromRoot('src/operator-api/index.ts') } },
  test: {
    root: fromRoot(''),
    include: ['test/**/*.test.{ts,tsx}'],
    globalSetup: ['test/support/global-setup.ts'],
    // Most tests wait on the processes that they start, and vitest's default on two cores is one worker.
    maxWorkers: Math.max(3, Math.floor(availableParallelism() / 2)),
    sequence: { sequencer: SlowFirstSequencer },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
