import type { Verdict } from '../core/results.js';
import { pluralize } from './format.js';
import { sanitizeText } from './sanitize.js';

/** Keeps repeated spaces, which may be what the example is about. */
export const sanitizeExample = (text: string): string => sanitizeText(text).replaceAll('\n', ' ');

/** An observation is a value, or a phrase that starts with a verb. */
const formatObservation = (text: string): string =>
  /^(throws|calls|does not|leaves) /.test(text) ? text : `returns ${text}`;

/** Returns the example of a survivor as a sentence, without what to do about it. */
export function formatExample({ example }: Verdict): string | undefined {
  return (
    example &&
    `${example.call} ${formatObservation(example.original)}; with the mutant it ${formatObservation(example.mutant)}`
  );
}

/** Says whether the tests lack an input or an assertion. Undefined without an example. */
export function formatAdvice({ example }: Verdict): string | undefined {
  if (!example) return undefined;
  return example.test
    ? `"${example.test}" makes a call whose result the edit changes, and does not check that. Assert it there.`
    : 'No test checks an input for which the edit matters. Add a test with the example.';
}

/** Says why a survivor has no example. */
export function formatSearch({ search }: Verdict): string | undefined {
  if (!search) return undefined;
  const inputs = pluralize(search.inputCount, 'input');
  if (search.isPossiblyEquivalent) return `Possibly equivalent: ${inputs} gave the same results with and without it.`;
  return `No example${search.inputCount > 0 ? ` in ${inputs}` : ''}. ${search.detail ?? ''}`.trim();
}

/** Survivors with an example are read first, and possibly equivalent ones last. */
export function getReadingOrder({ example, search }: Verdict): number {
  return example ? 0 : search?.isPossiblyEquivalent ? 2 : 1;
}
