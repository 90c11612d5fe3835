import { maxNamedTestCount, type Verdict } from '../core/results.js';
import { evidenceOrder } from './decide-verdict.js';

/** From the least that a suite shows about a survivor to the most. */
const reasonOrder: readonly Verdict['reason'][] = ['not-reached', 'no-effect', undefined, 'unnoticed'];

export const isFinalVerdict = ({ status }: Verdict): boolean => /^(caught|timeout|invalid)$/.test(status);

function findHighest<Value>(order: readonly Value[], values: Value[]): Value | undefined {
  return order.findLast((value) => values.includes(value));
}

/**
 * Combines the verdicts of the suites that can see one mutant. A suite that has not decided it gives undefined, and so
 * does the combination until one suite detects the mutant or all have a verdict.
 */
export function combineVerdicts(suiteVerdicts: readonly (Verdict | undefined)[]): Verdict | undefined {
  const verdicts = suiteVerdicts.filter((verdict) => verdict !== undefined);
  const finalVerdict = verdicts.find(isFinalVerdict);
  if (finalVerdict || verdicts.length < suiteVerdicts.length) return finalVerdict;
  const inconclusive = verdicts.find(({ status }) => status !== 'survived');
  if (inconclusive || verdicts.length <= 1) return inconclusive ?? verdicts[0];
  const reason = findHighest(
    reasonOrder,
    verdicts.map((verdict) => verdict.reason),
  );
  const sorted = verdicts.toSorted((a, b) => reasonOrder.indexOf(b.reason) - reasonOrder.indexOf(a.reason));
  const reachedBy = sorted.flatMap((verdict) => verdict.reachedBy ?? []).slice(0, maxNamedTestCount);
  return {
    ...sorted[0],
    status: 'survived',
    verifiedBy: findHighest(
      evidenceOrder,
      verdicts.map(({ verifiedBy }) => verifiedBy),
    ),
    reused: verdicts.every(({ reused }) => reused) || undefined,
    reason,
    reachedBy: reachedBy.length > 0 ? reachedBy : undefined,
  };
}
