import { LineIndex } from '../core/text.js';
import type { Draft, MutantFilter } from './mutant.js';
import type { Span } from './syntax-node.js';

interface IgnoredSpan extends Span {
  /** Empty if the comment applies to every operator. */
  operators: string[];
}

const ignoreComment = /(?:\/\/|\/\*|#|--|<!--)[ \t*]*mutant-ignore\b(?!-)([^:\n]*)/g;

/**
 * Returns the span of each `mutant-ignore` comment: its own line if that has code, otherwise the next line of code.
 * `findEnd` can extend the span to the end of the statement that starts there.
 */
function parseIgnoreComments(text: string, findEnd: (start: number) => number): IgnoredSpan[] {
  if (!text.includes('mutant-ignore')) return [];
  const lines = new LineIndex(text);
  return [...text.matchAll(ignoreComment)].map(({ index, 1: names = '' }) => {
    const { line } = lines.getPosition(index);
    const operators = (names.split(/\*\/|\s--/)[0] ?? '').split(/[\s,]+/).filter((name) => name && name !== 'all');
    const getLineText = (index: number): string => text.slice(lines.startOf(index), lines.startOf(index + 1));
    const hasCode = /[^\s{]/.test(text.slice(lines.startOf(line), index)) || /\*\/\s*[^\s}]/.test(getLineText(line));
    let targetLine = hasCode ? line : line + 1;
    while (!hasCode && targetLine < lines.lineCount && /^\s*(\/\/|#\s|--\s|$)/.test(getLineText(targetLine)))
      targetLine++;
    const start = lines.startOf(targetLine);
    return { operators, start, end: Math.max(lines.startOf(targetLine + 1), hasCode ? 0 : findEnd(start)) };
  });
}

/** Creates the filter for `mutant-ignore` comments. `getSource` returns the file that a draft mutates. */
export function createIgnoreCommentFilter<D extends Draft, S extends { text: string }>(
  getSource: (draft: D) => S,
  findEnd?: (source: S, start: number) => number,
): MutantFilter<{ draft: D; offset: number }> {
  const spansBySource = new WeakMap<S, IgnoredSpan[]>();
  const parseSpans = (source: S): IgnoredSpan[] =>
    parseIgnoreComments(source.text, (start) => findEnd?.(source, start) ?? start);
  return {
    name: 'ignore-comment',
    reason: 'A `mutant-ignore` comment covers the code.',
    matches: ({ draft, offset }) =>
      spansBySource
        .getOrInsertComputed(getSource(draft), parseSpans)
        .some(
          ({ operators, start, end }) =>
            start <= offset && offset < end && (operators.length === 0 || operators.includes(draft.operator.id)),
        ),
  };
}
