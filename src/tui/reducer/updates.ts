import type { Effect, PromptSubject, State } from '../state.js';
import { createTextInput } from './text-input.js';

export function setMessage(state: State, text: string): State {
  return { ...state, message: { severity: 'info', text } };
}

export function setError(state: State, text: string): State {
  return { ...state, message: { severity: 'error', text } };
}

export function enqueueEffects(state: State, ...effects: Effect[]): State {
  return { ...state, effects: [...state.effects, ...effects] };
}

export function openPrompt(state: State, subject: PromptSubject, text: string, error?: string): State {
  return { ...state, overlay: { kind: 'prompt', subject, input: createTextInput(text), error } };
}

export function closeOverlay(state: State): State {
  return { ...state, overlay: undefined };
}
