import { expect } from 'vitest';
import { runPlan } from '../support/run.js';
import { createRunnerRepo } from '../support/toolchains.js';
import { createHazardProject, listHazards } from './hazards.js';

/** For a second version of a runner, where the whole list would cost more time than it adds. */
export const coreHazards = ['plain', 'loadTime', 'guardNeverFires', 'unnoticed', 'snapshot', 'onlyInBeforeAll'];

/** Runs the hazards under the default engine. Each must get the verdict and the reason that it expects. */
export async function checkHazards(dialect, { engine, script, toolchain, manifest, only, overrides = {} }) {
  const allHazards = listHazards(dialect).filter(({ id }) => only?.includes(id) ?? true);
  for (const [isOpaque, hazards] of Map.groupBy(allHazards, (hazard) => Boolean(hazard.isOpaque))) {
    const repo = createRunnerRepo(createHazardProject(dialect, isOpaque), script, toolchain, manifest);
    const plan = hazards.map(({ id, file, find, replace }) => ({ id, file, find, replace }));
    const run = await runPlan(repo, plan, ['--jobs', '2', ...(isOpaque ? ['--confirm', '0'] : [])]);
    expect(run.results.suites[0]).toMatchObject({ engine, baseline: { status: 'green' } });
    expect(run.statuses).toEqual(Object.fromEntries(hazards.map(({ id, status }) => [id, overrides[id] ?? status])));
    expect(run.results.flakyTests).toEqual([]);
    for (const { id, reason, isForked, caughtBy } of hazards) {
      const mutant = run.byId[id];
      if (reason) expect([id, mutant.reason]).toEqual([id, reason]);
      if (reason === 'unnoticed') expect(mutant.reachedBy).toEqual([expect.stringContaining('passes values through')]);
      if (isForked && process.platform === 'linux' && !(id in overrides))
        expect([id, mutant.verifiedBy]).toEqual([id, 'checkpoint']);
      if (caughtBy) expect(mutant.caughtBy).toEqual([expect.stringContaining(caughtBy)]);
    }
  }
}
