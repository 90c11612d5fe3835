import type { Mutant } from '../../core/plan.js';
import type { Effect, State } from '../state.js';
import { enqueueEffects, setError, setMessage } from './updates.js';

const maxHistoryLength = 200;

/** Sets the plan's mutants and pushes an undo entry. Every change by the user must go through this function. */
export function updatePlan(state: State, mutants: Mutant[], label: string): State {
  const entry = { mutants: state.mutants, selectedId: state.selectedId, screen: state.screen, label };
  const undo = [...state.history.undo.slice(-maxHistoryLength), entry];
  return { ...setMutants(state, mutants), history: { undo, redo: [] } };
}

export function replaceMutant(mutants: Mutant[], updated: Mutant): Mutant[] {
  return mutants.map((mutant) => (mutant.id === updated.id ? updated : mutant));
}

export function applyUndoRedo(state: State, direction: 'undo' | 'redo'): State {
  const entry = state.history[direction].at(-1);
  if (!entry) return setError(state, `Nothing to ${direction}.`);
  if (state.screen === 'triage' && entry.screen === 'review') {
    return setError(state, `That change was made in the review. Press b, then ${direction} it there.`);
  }
  const opposite = direction === 'undo' ? 'redo' : 'undo';
  const history = {
    ...state.history,
    [direction]: state.history[direction].slice(0, -1),
    [opposite]: [...state.history[opposite], { ...entry, mutants: state.mutants }],
  };
  const updated = { ...setMutants(state, entry.mutants), selectedId: entry.selectedId, history };
  return setMessage(updated, `${direction === 'undo' ? 'Undone' : 'Redone'}: ${entry.label}.`);
}

/** Enqueues a write for each known gap that is added or removed, so that undo also updates the known-gaps file. */
function setMutants(state: State, mutants: Mutant[]): State {
  const previousMutants = new Map(state.mutants.map((mutant) => [mutant.id, mutant]));
  const effects = mutants.flatMap((after): Effect[] => {
    const before = previousMutants.get(after.id);
    const isChanged = before && (before.decision === 'known-gap') !== (after.decision === 'known-gap');
    return isChanged ? [{ type: 'record-known-gap', before, after }] : [];
  });
  return enqueueEffects({ ...state, mutants }, ...effects);
}

/**
 * Marking a known gap does not count, because it is written immediately. Without a plan file, neither does a skip or
 * accept that the last run already applied.
 */
export function hasUnsavedChanges(state: State): boolean {
  const savedMutants = new Map(state.savedMutants.map((mutant) => [mutant.id, mutant]));
  const wasSkippedInRun = new Map(state.results?.mutants.map(({ id, decision }) => [id, decision === 'skip']));
  return state.mutants.some(({ id, replace, decision }) => {
    const saved = savedMutants.get(id);
    if (saved?.replace !== replace) return true;
    if (state.planFile !== undefined && saved.decision === 'known-gap') return decision !== 'known-gap';
    const isSkipped = decision === 'skip';
    const isAppliedInRun = state.planFile === undefined && wasSkippedInRun.get(id) === isSkipped;
    return (saved.decision === 'skip') !== isSkipped && !isAppliedInRun;
  });
}
