import type { Key } from '../keys.js';
import type { Prompt, State } from '../state.js';
import { markKnownGap } from './decisions.js';
import { submitReplacement, validateReplacement } from './editing.js';
import { getScrollDelta, moveSelection } from './navigation.js';
import { applyKeyToInput } from './text-input.js';
import { closeOverlay, enqueueEffects, setMessage } from './updates.js';

export function handlePromptKey(state: State, prompt: Prompt, key: Key): State {
  const { subject } = prompt;
  const isSearch = subject.kind === 'search';
  if (key.name === 'escape') return { ...closeOverlay(state), query: isSearch ? '' : state.query };
  if (key.name === 'enter') return submitPrompt(state, prompt);
  const delta = isSearch ? getScrollDelta(key, 1) : undefined;
  if (delta !== undefined) return moveSelection(state, delta);
  if (key.name === 'ctrl+o' && subject.kind === 'replacement') {
    return enqueueEffects(state, { type: 'edit-text', mutant: subject.mutant, text: prompt.input.text });
  }
  const text = subject.kind === 'replacement' ? key.text : key.text?.replaceAll('\n', ' ');
  const input = applyKeyToInput(prompt.input, { ...key, text });
  // Keep a syntax error until the next validation, so that it does not flicker while the user types.
  const error = subject.kind === 'replacement' ? prompt.error : undefined;
  return { ...state, overlay: { ...prompt, input, error }, query: isSearch ? input.text : state.query };
}

export function validatePrompt(state: State): State {
  const prompt = state.overlay;
  if (prompt?.kind !== 'prompt' || prompt.subject.kind !== 'replacement') return state;
  const error = validateReplacement(state, prompt.subject.mutant, prompt.input.text);
  return { ...state, overlay: { ...prompt, error } };
}

/** A prompt that starts a task stays open until the task succeeds. */
function submitPrompt(state: State, prompt: Prompt): State {
  const { subject } = prompt;
  const text = prompt.input.text.trim();
  const setPromptError = (error: string | undefined): State => ({ ...state, overlay: { ...prompt, error } });
  switch (subject.kind) {
    case 'search':
      return closeOverlay(state);
    case 'replacement':
      return submitReplacement(state, subject.mutant, prompt.input.text);
    case 'substitute': {
      if (!text) return setPromptError('Name the function to call.');
      const pending = setMessage(setPromptError(undefined), 'Finding the call sites…');
      return enqueueEffects(pending, { type: 'substitute', helper: subject.helper, substitute: text });
    }
    case 'known-gap':
      if (!text) return setPromptError('A known gap needs a reason.');
      return markKnownGap(closeOverlay(state), subject.mutant, text);
    case 'save':
      if (!text) return setPromptError('Name a file.');
      return enqueueEffects(state, {
        type: 'save',
        path: text,
        overwrite: false,
        quitAfterSave: subject.quitAfterSave,
      });
  }
}
