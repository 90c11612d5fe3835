import type { MutantResult, Results } from '../core/results.js';
import type { Position } from '../core/text.js';

const bom = '\ufeff';

/** Other tools do not count a byte-order mark as a column. */
function getLocationWithoutBom(
  { location, file }: MutantResult,
  sources: Results['sources'],
): MutantResult['location'] {
  if (!location || !sources[file]?.startsWith(bom)) return location;
  const shiftColumn = ({ line, column }: Position): Position => ({
    line,
    column: line === 1 ? Math.max(1, column - 1) : column,
  });
  return { start: shiftColumn(location.start), end: shiftColumn(location.end) };
}

/**
 * Replaces local directories in messages with placeholders, and removes byte-order marks. `replacements` holds pairs of
 * a directory and its placeholder, the deepest first. Code and reproduction commands are not redacted.
 */
export function redactPaths(results: Results, replacements: [string, string][]): Results {
  const patterns = replacements
    .filter(([directory]) => directory.length > 1)
    .map(([directory, placeholder]): [RegExp, string] => [
      new RegExp(`(?:file://|(?<![\\w./-]))${RegExp.escape(directory)}(?![\\w-])`, 'g'),
      placeholder,
    ]);
  const redactText = (text: string): string =>
    patterns.reduce((redacted, [directory, placeholder]) => redacted.replace(directory, placeholder), text);
  const { diffNotes } = results;
  return {
    ...results,
    suites: results.suites.map((suite) => ({
      ...suite,
      command: redactText(suite.command),
      fallback: suite.fallback && redactText(suite.fallback),
      baseline: { ...suite.baseline, detail: suite.baseline.detail && redactText(suite.baseline.detail) },
    })),
    mutants: results.mutants.map((mutant) => ({
      ...mutant,
      location: getLocationWithoutBom(mutant, results.sources),
      detail: mutant.detail && redactText(mutant.detail),
      caughtBy: mutant.caughtBy?.map(redactText),
      reachedBy: mutant.reachedBy?.map(redactText),
      suites: mutant.suites?.map(redactText),
      example: mutant.example && {
        ...mutant.example,
        call: redactText(mutant.example.call),
        original: redactText(mutant.example.original),
        mutant: redactText(mutant.example.mutant),
      },
      search: mutant.search && { ...mutant.search, detail: mutant.search.detail && redactText(mutant.search.detail) },
    })),
    diffNotes: diffNotes && {
      ...diffNotes,
      warnings: diffNotes.warnings.map(redactText),
      notAnalysed: diffNotes.notAnalysed.map(({ file, reason }) => ({ file, reason: redactText(reason) })),
    },
    problems: results.problems.map(redactText),
    notes: results.notes.map(redactText),
    flakyTests: results.flakyTests.map(redactText),
    sources: Object.fromEntries(
      Object.entries(results.sources).map(([file, text]) => [file, text.startsWith(bom) ? text.slice(1) : text]),
    ),
  };
}
