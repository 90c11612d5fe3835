import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createReproductionFormatter } from '../../src/api/reproduce.js';
import { createFeesRepo, survivor } from '../support/run.js';

test('a plan from stdin gets a reproduction command that embeds its mutant', async () => {
  const repo = createFeesRepo();
  const input = JSON.stringify({ mutants: [{ ...survivor, replace: `total > 101 /* '"$(exit 9)\\\n */` }] });
  const run = await repo.mutant(['run', '-', '--json'], { input, stdin: undefined });
  const reproduction = await execa('sh', ['-c', JSON.parse(run.stdout).mutants[0].reproduce], {
    cwd: repo.root,
    env: repo.env,
    reject: false,
  });
  expect([reproduction.exitCode, reproduction.stdout]).toEqual([1, expect.stringContaining('$(exit 9)')]);
});

test.each([
  [false, true],
  [true, false],
  [undefined, false],
])('with checkpoints: %s, the command has --no-checkpoints: %s', async (checkpoints, expected) => {
  const project = { root: '/project', cwd: '/project', configDirectory: '/project', config: { checkpoints } };
  const formatReproduction = await createReproductionFormatter(project, {});
  expect(formatReproduction(survivor).split(' ').includes('--no-checkpoints')).toBe(expected);
});
