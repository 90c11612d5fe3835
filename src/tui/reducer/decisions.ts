import type { Mutant } from '../../core/plan.js';
import { pluralize } from '../../reporters/format.js';
import { getMutantList } from '../selectors.js';
import type { State } from '../state.js';
import { replaceMutant, updatePlan } from './history.js';
import { openPrompt, setError, setMessage } from './updates.js';

export const knownGapError = 'This is a known gap. Press x to unmark it first.';
export const noHelperError = 'This mutant does not bypass a helper.';

export function toggleMutant(state: State, mutant: Mutant): State {
  if (mutant.decision === 'known-gap') return setError(state, knownGapError);
  const decision = mutant.decision === 'accept' ? 'skip' : 'accept';
  return updatePlan(state, replaceMutant(state.mutants, { ...mutant, decision }), `${decision} one mutant`);
}

/** Skips the listed mutants that match `predicate`, or accepts them if all are skipped. Ignores known gaps. */
function toggleMatching(state: State, qualifier: string, predicate: (mutant: Mutant) => boolean): State {
  const matches = new Set(
    getMutantList(state).mutants.filter((mutant) => mutant.decision !== 'known-gap' && predicate(mutant)),
  );
  if (matches.size === 0) return setError(state, knownGapError);
  const decision = matches.values().some((mutant) => mutant.decision === 'accept') ? 'skip' : 'accept';
  const description = [pluralize(matches.size, 'mutant'), qualifier, state.query && 'matching the search']
    .filter(Boolean)
    .join(' ');
  const mutants = state.mutants.map((mutant): Mutant => (matches.has(mutant) ? { ...mutant, decision } : mutant));
  const message = `${decision === 'skip' ? 'Skipped' : 'Accepted'} ${description}.`;
  return setMessage(updatePlan(state, mutants, `${decision} ${description}`), message);
}

export function toggleListed(state: State): State {
  return toggleMatching(state, '', () => true);
}

export function toggleFile(state: State, { file }: Mutant): State {
  return toggleMatching(state, `in ${file}`, (mutant) => mutant.file === file);
}

export function toggleOperator(state: State, { operator }: Mutant): State {
  return toggleMatching(state, `of ${operator ?? 'your own'}`, (mutant) => mutant.operator === operator);
}

export function toggleHelper(state: State, { helper }: Mutant): State {
  if (!helper) return setError(state, noHelperError);
  return toggleMatching(state, `of ${helper.name}()`, (mutant) => mutant.helper?.name === helper.name);
}

export function toggleKnownGap(state: State, mutant: Mutant): State {
  if (mutant.decision !== 'known-gap') return openPrompt(state, { kind: 'known-gap', mutant }, mutant.note ?? '');
  const mutants = replaceMutant(state.mutants, { ...mutant, decision: 'accept', note: undefined });
  const retainedIds = new Set([...state.retainedIds, mutant.id]);
  return setMessage(updatePlan({ ...state, retainedIds }, mutants, 'unmark a known gap'), 'No longer a known gap.');
}

export function markKnownGap(state: State, mutant: Mutant, note: string): State {
  const mutants = replaceMutant(state.mutants, { ...mutant, decision: 'known-gap', note });
  const message = `Added to ${state.settings.knownGapsFile}. Commit that file.`;
  return setMessage(updatePlan(state, mutants, 'mark a known gap'), message);
}
