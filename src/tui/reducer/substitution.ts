import type { Mutant } from '../../core/plan.js';
import { areEditsOverlapping } from '../../core/text.js';
import { pluralize } from '../../reporters/format.js';
import { locateInSources } from '../selectors.js';
import type { State } from '../state.js';
import { noHelperError } from './decisions.js';
import { updatePlan } from './history.js';
import { closeOverlay, openPrompt, setError, setMessage } from './updates.js';

export function promptForSubstitute(state: State, { helper }: Mutant): State {
  if (!helper) return setError(state, noHelperError);
  return openPrompt(state, { kind: 'substitute', helper: helper.name }, helper.substitute ?? '');
}

/** Replaces each mutant of `helper` with the nearest overlapping one of `proposals`, keeping its id and decision. */
export function applySubstitute(state: State, helper: string, substitute: string, proposals: Mutant[]): State {
  const locatedProposals = proposals.flatMap((proposal) => {
    const located = locateInSources(state, proposal);
    return 'stale' in located ? [] : [{ proposal, edit: located.edits[0] }];
  });
  const callSites = state.mutants.filter((mutant) => mutant.helper?.name === helper && mutant.decision !== 'known-gap');
  const replacements = new Map<Mutant, Mutant>();
  for (const mutant of callSites) {
    const located = locateInSources(state, mutant);
    if ('stale' in located) continue;
    const [currentEdit] = located.edits;
    const [nearest] = locatedProposals
      .filter(({ proposal, edit }) => proposal.file === mutant.file && areEditsOverlapping(edit, currentEdit))
      .sort((a, b) => Math.abs(a.edit.start - currentEdit.start) - Math.abs(b.edit.start - currentEdit.start));
    const { id, decision, note, was, rank } = mutant;
    if (nearest) replacements.set(mutant, { ...nearest.proposal, id, decision, note, was, rank, edited: true });
  }
  if (replacements.size === 0) {
    const advice = 'Name a function that is in scope there, or exported.';
    return setError(state, `No call site of ${helper}() can call ${substitute}. ${advice}`);
  }
  const mutants = state.mutants.map((mutant) => replacements.get(mutant) ?? mutant);
  const unchangedCount = callSites.length - replacements.size;
  const suffix = unchangedCount > 0 ? `; ${unchangedCount} could not be changed` : '';
  return setMessage(
    updatePlan(closeOverlay(state), mutants, `change the substitute for ${helper}()`),
    `${pluralize(replacements.size, 'call site')} changed to ${substitute}${suffix}.`,
  );
}
