import { applyEdits } from '../../src/core/text.js';
import { createPlan } from '../../src/plan/from-proposals.js';
import { locateMutant } from '../../src/plan/locate.js';

export function findOffset(text, find, occurrenceIndex = 0) {
  let start = -1;
  for (let seen = 0; seen <= occurrenceIndex; seen++) start = text.indexOf(find, start + 1);
  if (start === -1) throw new Error(`No occurrence ${occurrenceIndex} of ${find}`);
  return start;
}

export function createProposal(text, find, replace, { nth = 0, more = [], ...rest } = {}) {
  const start = findOffset(text, find, nth);
  const edits = [{ start, end: start + find.length, text: replace }, ...more];
  return { file: 'a.js', operator: 'op', claim: `${find} matters`, rank: 50, edits, ...rest };
}

export const createPlanForText = (text, ...proposals) =>
  createPlan(proposals, new Map(proposals.map(({ file }) => [file, text])));

export const createPlanEntry = (text, ...rest) => createPlanForText(text, createProposal(text, ...rest)).mutants[0];

export const locateInText = (mutant, text) => locateMutant(mutant, () => ({ text }));

/** The mutated text, or "stale". */
export function applyMutant(mutant, text) {
  const located = locateInText(mutant, text);
  return 'stale' in located ? 'stale' : applyEdits(text, located.edits);
}

export const toCrlf = (text) => text.replaceAll('\n', '\r\n');
