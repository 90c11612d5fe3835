import type { Mutant } from '../../core/plan.js';
import type { MutantResult } from '../../core/results.js';
import { formatSearch } from '../../reporters/examples.js';
import { getVerdict } from '../selectors.js';
import type { State } from '../state.js';
import { enqueueEffects, setError, setMessage } from './updates.js';

export function startSearch(state: State, mutant: Mutant): State {
  const survivor = getVerdict(state, mutant);
  if (survivor?.status !== 'survived') return setError(state, 'Only a survivor can have an example.');
  if (survivor.example) return setMessage(state, 'This survivor has an example already.');
  const progress = { done: 0, total: 1, survivors: 0 };
  const activeRun = { phase: 'Searching for an example', progress, verdicts: [], elapsedSeconds: 0 };
  return enqueueEffects({ ...state, activeRun }, { type: 'search-example', survivor });
}

export function finishSearch(state: State, survivor: MutantResult): State {
  const isCancelled = Boolean(state.activeRun?.stopRequest) && !survivor.example;
  const idle = { ...state, activeRun: undefined };
  if (isCancelled || !state.results) return idle;
  const mutants = state.results.mutants.map((verdict) => (verdict.id === survivor.id ? survivor : verdict));
  return setMessage({ ...idle, results: { ...state.results, mutants } }, formatSearch(survivor) ?? 'Found an example.');
}
