import type { RunRecord, RunRequest, RunResult } from '../core/run.js';
import type { Workspace } from '../sandbox/workspace.js';
import type { RunnableMutant } from './suite.js';

export interface CheckpointPosition {
  unit: string;
  checkpoint: number;
}

/** The only source of a `RunRecord`. One executor serves one worker and one suite. */
export interface TestExecutor {
  /** Where its unmutated process is paused. Later checkpoints of that unit are the cheapest to run next. */
  readonly position?: CheckpointPosition;
  /** A control ignores `mutant`. */
  runTests(request: RunRequest, mutant: RunnableMutant): Promise<RunRecord>;
  /** Ends any process that it keeps between runs. */
  close(): Promise<void>;
}

const logsByMutant = new WeakMap<RunnableMutant, Map<string, string | undefined>>();

/** Runs `execute`. The output of a mutant's first run with each outcome is saved in the private log directory. */
export async function recordRun(
  request: RunRequest,
  mutant: RunnableMutant,
  workspace: Workspace,
  execute: () => Promise<RunResult & { output: string }>,
): Promise<RunRecord> {
  const startTime = performance.now();
  const { output, ...result } = await execute();
  const isLogged = request.variant === 'mutant' || result.outcome !== 'passed';
  const name = `${request.variant === 'mutant' ? '' : `${request.variant}-`}${mutant.id}-${request.target.kind}-${result.outcome}`;
  return {
    ...result,
    request,
    startTime,
    endTime: performance.now(),
    log: isLogged
      ? logsByMutant.getOrInsert(mutant, new Map()).getOrInsertComputed(name, () => workspace.saveLog(name, output))
      : undefined,
  };
}
