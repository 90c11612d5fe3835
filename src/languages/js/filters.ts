import { createIgnoreCommentFilter } from '../../syntax/ignore-comments.js';
import type { Mutator } from '../../syntax/language.js';
import { findCodeAfter, isIgnoredForCoverage } from './analysis/coverage-hints.js';
import type { CodeDraft } from './analyze-source.js';
import type { Source } from './tree/code.js';

/** A `mutant-ignore` comment covers the next statement, up to its body if that has braces. */
function findStatementHeadEnd(source: Source, start: number): number {
  const code = findCodeAfter(source.root, start);
  return code?.find(({ category, isImplicit }) => category === 'block' && !isImplicit)?.start ?? code?.end ?? start;
}

/** These apply to every operator. A mutant's target can be in a helper's file, where only `mutant-ignore` counts. */
export const languageFilters: Mutator<CodeDraft>['filters'] = [
  createIgnoreCommentFilter((draft: CodeDraft) => draft.target.source, findStatementHeadEnd),
  {
    name: 'logging',
    reason: 'The code only logs, records metrics or runs in debug mode.',
    matches: ({ draft: { code, target, file } }) =>
      file.isInLogging(code) || (target.source === file.source && file.isInLogging(target)),
  },
  {
    name: 'coverage-ignored',
    reason: 'A comment excludes the code from coverage.',
    matches: ({ draft: { code, target }, offset }) =>
      isIgnoredForCoverage(code) || (target.source === code.source && isIgnoredForCoverage(target, offset)),
  },
];
