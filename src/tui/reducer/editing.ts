import type { Mutant } from '../../core/plan.js';
import type { Proposal } from '../../core/proposal.js';
import { applyEdits, type TextEdit } from '../../core/text.js';
import { createEntry } from '../../plan/from-proposals.js';
import { getOutline, toLf } from '../../plan/outline.js';
import { locateInSources } from '../selectors.js';
import type { State } from '../state.js';
import { knownGapError } from './decisions.js';
import { replaceMutant, updatePlan } from './history.js';
import { closeOverlay, enqueueEffects, openPrompt, setError, setMessage } from './updates.js';

export function editReplacement(state: State, mutant: Mutant, mode: 'inline' | 'editor' = 'inline'): State {
  if (mutant.decision === 'known-gap') return setError(state, knownGapError);
  const located = locateInSources(state, mutant);
  if ('stale' in located) return setError(state, `This mutant is stale. ${located.stale}`);
  const text = toLf(mutant.replace);
  if (mode === 'editor') return enqueueEffects(state, { type: 'edit-text', mutant, text });
  return openPrompt(state, { kind: 'replacement', mutant }, text);
}

/** Returns an error message. A syntax error counts only if the unmutated file parses. */
export function validateReplacement(state: State, mutant: Mutant, replace: string): string | undefined {
  const located = locateInSources(state, { ...mutant, replace });
  if ('stale' in located) return located.stale;
  const { findSyntaxError } = state.settings;
  const error = findSyntaxError(mutant.file, applyEdits(located.text, located.edits));
  return error && !findSyntaxError(mutant.file, located.text) ? `Does not parse: ${error}` : undefined;
}

/** If `replace` is invalid, shows it in the prompt with the error, also when it came from the external editor. */
export function submitReplacement(state: State, mutant: Mutant, replace: string): State {
  const isInPlan = state.mutants.some(({ id }) => id === mutant.id);
  if (isInPlan && replace === toLf(mutant.replace)) return setMessage(closeOverlay(state), 'No change.');
  const error =
    replace === toLf(mutant.find)
      ? 'The replacement equals the original code. Change it, or press Esc.'
      : validateReplacement(state, mutant, replace);
  if (error && state.overlay?.kind === 'prompt') return { ...state, overlay: { ...state.overlay, error } };
  if (error) return openPrompt(state, { kind: 'replacement', mutant }, replace, error);
  if (!isInPlan) return insertMutant(closeOverlay(state), mutant, replace);
  const mutants = replaceMutant(state.mutants, { ...mutant, replace, edited: true, decision: 'accept' });
  return setMessage(updatePlan(closeOverlay(state), mutants, 'edit a replacement'), 'Replacement changed.');
}

/** Opens the replacement prompt for a new mutant whose `find` and `replace` are both the code on `line`. */
export function editNewMutant(state: State, file: string, line: number): State {
  const source = state.sources.get(file);
  if (!source || 'stale' in source) return setError(state, `Cannot read ${file}.`);
  const { sourceLines } = getOutline(source.text);
  const lineText = source.text.slice(sourceLines.startOf(line), sourceLines.startOf(line + 1));
  const text = lineText.trim();
  if (!text) return setError(state, 'That line is empty. Choose one with code.');
  const start = sourceLines.startOf(line) + lineText.indexOf(text);
  const mutant = createCustomMutant(state, file, source.text, { start, end: start + text.length, text });
  return openPrompt(state, { kind: 'replacement', mutant }, text);
}

function createCustomMutant(state: State, file: string, source: string, edit: TextEdit): Mutant {
  const usedIds = new Set(state.mutants.map(({ id }) => id));
  const proposal: Proposal = { file, operator: '', claim: '', rank: 0, edits: [edit] };
  const { operator, claim, rank, ...mutant } = createEntry(proposal, source, usedIds);
  return mutant;
}

/** Inserts the mutant in line order among those of its file, or at the end of the plan if there are none. */
function insertMutant(state: State, draft: Mutant, replace: string): State {
  const located = locateInSources(state, draft);
  if ('stale' in located) return setError(state, located.stale);
  const mutant = createCustomMutant(state, draft.file, located.text, { ...located.edits[0], text: replace });
  const isSameFile = ({ file }: Mutant): boolean => file === mutant.file;
  const nextIndex = state.mutants.findIndex((other) => isSameFile(other) && (other.line ?? 0) > (mutant.line ?? 0));
  const index = nextIndex === -1 ? state.mutants.findLastIndex(isSameFile) + 1 || state.mutants.length : nextIndex;
  const updated = updatePlan(state, state.mutants.toSpliced(index, 0, mutant), 'add a mutant');
  return setMessage({ ...updated, selectedId: mutant.id, query: '' }, 'Mutant added.');
}
