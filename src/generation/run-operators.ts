import { getErrorMessage } from '../core/errors.js';
import type { DroppedMutant } from '../core/proposal.js';
import type { FileAnalysis, GeneratorContext, Mutator } from '../syntax/language.js';
import type { Candidate, Draft, DropReason } from '../syntax/mutant.js';

const defaultRank = 50;
const maxWasLength = 400;

export interface FileMutants {
  candidates: Candidate[];
  /** Empty unless `shouldExplain` is set. */
  dropped: DroppedMutant[];
}

/** Applies the operator's filters, renders the draft, and applies the language's filters. */
function evaluateDraft<D extends Draft>(draft: D, mutator: Mutator<D>): Candidate | DropReason {
  const operatorFilter = draft.mutation.filters?.find((filter) => filter !== false && filter?.matches());
  if (operatorFilter) return operatorFilter;
  const rendered = mutator.renderDraft(draft);
  if ('reason' in rendered) return draft.alternative ? evaluateDraft(draft.alternative, mutator) : rendered;
  const input = { draft, offset: rendered.span.start };
  const languageFilter = mutator.filters.find((filter) => filter.matches(input));
  if (languageFilter) return languageFilter;
  const { operator, mutation } = draft;
  return Object.assign(rendered, {
    operator: operator.id,
    claim: mutation.claim.replace(/\s*\n\s*/g, ' '),
    rank: mutation.rank ?? operator.rank ?? defaultRank,
    was: (rendered.was?.length ?? 0) <= maxWasLength ? rendered.was : undefined,
    gap: mutator.getGapLabel?.(draft),
  });
}

/** An operator that throws is reported, and skips only the rest of this file. */
export function runOperators<D extends Draft>(
  analysis: FileAnalysis<D>,
  mutator: Mutator<D>,
  context: GeneratorContext,
): FileMutants {
  const { candidates, dropped }: FileMutants = { candidates: [], dropped: [] };
  for (const operator of context.operators) {
    try {
      for (const draft of analysis.runOperator(operator)) {
        const result = evaluateDraft(draft, mutator);
        if (!('reason' in result)) candidates.push(result);
        else if (context.shouldExplain) {
          const { claim } = draft.mutation;
          dropped.push({
            ...mutator.locateDraft(draft),
            operator: operator.id,
            claim,
            filter: result.name,
            reason: result.reason,
          });
        }
      }
    } catch (error) {
      context.reportWarning(`The operator ${operator.id} failed on ${analysis.file}: ${getErrorMessage(error)}`);
    }
  }
  return { candidates, dropped };
}
