import type { Key } from '../keys.js';
import type { Confirmation, State } from '../state.js';
import { hasUnsavedChanges } from './history.js';
import { closeOverlay, enqueueEffects, openPrompt, setMessage } from './updates.js';

export function promptForPlanFile(state: State, quitAfterSave: boolean, path = state.planFile): State {
  return openPrompt(state, { kind: 'save', quitAfterSave }, path ?? 'mutant-plan.json');
}

export function requestSave(state: State, quitAfterSave: boolean): State {
  if (state.planFile === undefined) return promptForPlanFile(state, quitAfterSave);
  return enqueueEffects(closeOverlay(state), { type: 'save', path: state.planFile, overwrite: false, quitAfterSave });
}

export function finishSave(state: State, path: string, quitAfterSave: boolean): State {
  const saved = { ...closeOverlay(state), savedMutants: state.mutants, planFile: path };
  if (quitAfterSave) return enqueueEffects(saved, { type: 'quit' });
  return setMessage(saved, `Saved. To run it: mutant run ${path}`);
}

export function requestQuit(state: State): State {
  if (hasUnsavedChanges(state)) return { ...state, overlay: { kind: 'confirm-quit' } };
  return enqueueEffects(state, { type: 'quit' });
}

export function handleConfirmationKey(state: State, confirmation: Confirmation, { name }: Key): State {
  if (name === 'escape') return closeOverlay(state);
  if (confirmation.kind === 'confirm-quit') {
    if (name === 'y') return enqueueEffects(closeOverlay(state), { type: 'quit' });
    if (name === 's') return requestSave(state, true);
    return name === 'n' ? closeOverlay(state) : state;
  }
  const { path, quitAfterSave } = confirmation;
  if (name === 'y') return enqueueEffects(closeOverlay(state), { type: 'save', path, overwrite: true, quitAfterSave });
  return name === 'n' ? promptForPlanFile(state, quitAfterSave, path) : state;
}
