import type { Action } from '../actions.js';
import type { Key } from '../keys.js';
import type { SessionInput, State } from '../state.js';
import { getBindings } from './bindings.js';
import { submitReplacement } from './editing.js';
import { finishSearch } from './examples.js';
import { replaceMutant } from './history.js';
import { handlePagerKey, openLog } from './pager.js';
import { handlePickerKey, openFilePicker, openLinePicker } from './picker.js';
import { handlePromptKey, validatePrompt } from './prompt.js';
import { applyRunEvent, finishRun, requestStop } from './run.js';
import { finishSave, handleConfirmationKey } from './saving.js';
import { applySubstitute } from './substitution.js';
import { closeOverlay, enqueueEffects, setError, setMessage } from './updates.js';

export function createInitialState(input: SessionInput): State {
  const state: State = {
    ...input,
    size: { columns: 0, rows: 0 },
    screen: 'review',
    savedMutants: input.mutants,
    history: { undo: [], redo: [] },
    query: '',
    showAllVerdicts: false,
    retainedIds: new Set(),
    effects: [],
  };
  const hasDiffNotes = input.settings.diffNotes.length > 0;
  return hasDiffNotes ? setMessage(state, 'Some changed code has no mutant: i lists it.') : state;
}

export function reduce(state: State, action: Action): State {
  const { activeRun } = state;
  switch (action.type) {
    case 'key':
      return handleKey({ ...state, message: undefined }, action.key);
    case 'resized':
      return { ...state, size: action.size };
    case 'typing-paused':
      return validatePrompt(state);
    case 'task-failed':
      return copyMessageToPrompt(setError({ ...state, activeRun: undefined }, action.message));
    case 'sources-read':
      return { ...state, sources: new Map([...state.sources, ...action.sources]) };
    case 'files-listed':
      return openFilePicker(state, action.subject, action.files);
    case 'file-selected':
      return openLinePicker(state, action.file);
    case 'text-edited':
      return submitReplacement(closeOverlay(state), action.mutant, action.text);
    case 'substitutions-proposed':
      return copyMessageToPrompt(applySubstitute(state, action.helper, action.substitute, action.proposals));
    case 'known-gap-failed':
      return setError({ ...state, mutants: replaceMutant(state.mutants, action.before) }, action.message);
    case 'saved':
      return finishSave(state, action.path, action.quitAfterSave);
    case 'save-conflict':
      return {
        ...state,
        overlay: { kind: 'confirm-overwrite', path: action.path, quitAfterSave: action.quitAfterSave },
      };
    case 'log-read':
      return openLog(state, action.title, action.text);
    case 'search-ended':
      return finishSearch(state, action.survivor);
    case 'run-event':
      return { ...state, activeRun: activeRun && applyRunEvent(activeRun, action.event) };
    case 'tick':
      return { ...state, activeRun: activeRun && { ...activeRun, elapsedSeconds: action.elapsedSeconds } };
    case 'run-ended':
      return finishRun(state, action.results, action.rerunIds);
  }
}

/** If a prompt is still open after its task, the task failed, and the message is the prompt's error. */
function copyMessageToPrompt(state: State): State {
  const { overlay, message } = state;
  return overlay?.kind === 'prompt' ? { ...state, overlay: { ...overlay, error: message?.text } } : state;
}

function handleKey(state: State, key: Key): State {
  const { overlay, activeRun } = state;
  if (key.name === 'ctrl+c') return overlay ? handleKey(state, { name: 'escape' }) : requestStop(state, 'interrupt');
  if (activeRun) return key.name === 'escape' || key.name === 'q' ? requestStop(state, 'cancel-run') : state;
  if (key.name === 'ctrl+z') return enqueueEffects(state, { type: 'suspend' });
  if (!overlay) {
    const binding = getBindings(state).find(({ keys }) => keys.includes(key.name));
    return binding?.handle(state) ?? state;
  }
  switch (overlay.kind) {
    case 'prompt':
      return handlePromptKey(state, overlay, key);
    case 'picker':
      return handlePickerKey(state, overlay, key);
    case 'pager':
      return handlePagerKey(state, overlay, key);
    default:
      return handleConfirmationKey(state, overlay, key);
  }
}
