import { applyPatch } from '../core/patch.js';
import type { Mutant } from '../core/plan.js';
import type { MutantResult, Verdict } from '../core/results.js';
import { LineIndex, type TextEdit } from '../core/text.js';
import type { RunnableMutant } from '../execution/suite.js';
import { formatPatch } from '../plan/diff.js';
import { locateMutant } from '../plan/locate.js';
import type { SourceReader } from '../plan/sources.js';
import { createEditValidator, findSyntaxError } from './language-services.js';

/** A plan entry resolved against the current files: either a patch to test, or a verdict that needs no test run. */
export type ResolvedMutant = { entry: Omit<MutantResult, 'status'> } & (RunnableMutant | { verdict: Verdict });

/** Returns the syntax error that `edits` introduce. `mutatedText` is the result of those edits. */
type SyntaxChecker = (edits: readonly TextEdit[], mutatedText: string) => string | undefined;

function createSyntaxChecker(file: string, text: string): SyntaxChecker {
  const isKnownToParse = createEditValidator(file, text);
  let originalParses: boolean | undefined;
  return ([firstEdit, ...furtherEdits], mutatedText) => {
    if (!firstEdit || isKnownToParse([firstEdit, ...furtherEdits])) return undefined;
    const error = findSyntaxError(file, mutatedText);
    if (!error) return undefined;
    // If the parser rejects the original too, the error says nothing about the edits, so the tests decide.
    originalParses ??= !findSyntaxError(file, text);
    return originalParses ? error : undefined;
  };
}

/** With `runSkipped`, entries whose decision is `skip` or `known-gap` get a patch too. */
export function resolveMutants(mutants: Mutant[], readSource: SourceReader, runSkipped: boolean): ResolvedMutant[] {
  const lineIndexes = new Map<string, LineIndex>();
  const syntaxCheckers = new Map<string, SyntaxChecker>();

  return mutants.map((mutant): ResolvedMutant => {
    const isSkipped = mutant.decision !== 'accept' && !runSkipped;
    const located = locateMutant(mutant, readSource);
    if ('stale' in located) {
      return { entry: mutant, verdict: { status: isSkipped ? 'skipped' : 'stale', detail: located.stale } };
    }

    const { patch, sources, text, edits } = located;
    const lineIndex = lineIndexes.getOrInsertComputed(mutant.file, () => new LineIndex(text));
    const location = { start: lineIndex.getPosition(edits[0].start), end: lineIndex.getPosition(edits[0].end) };
    const entry = { ...mutant, location, diff: formatPatch(patch, sources) };
    if (isSkipped) return { entry, verdict: { status: 'skipped' } };

    const changedFiles = [...applyPatch(patch, sources)].filter(([file, mutated]) => mutated !== sources.get(file));
    if (changedFiles.length === 0) return { entry, verdict: { status: 'invalid', detail: 'It changes nothing.' } };
    for (const [file, mutatedText] of changedFiles) {
      const checkSyntax = syntaxCheckers.getOrInsertComputed(file, () =>
        createSyntaxChecker(file, sources.get(file) ?? ''),
      );
      const error = checkSyntax(patch.get(file) ?? [], mutatedText);
      if (!error) continue;
      const subject = patch.size === 1 ? 'It' : `The mutated ${file}`;
      return { entry, verdict: { status: 'invalid', detail: `${subject} does not parse: ${error}` } };
    }
    return { entry, id: mutant.id, rank: mutant.rank, patch };
  });
}
