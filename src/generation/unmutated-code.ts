import type { DiffNotes } from '../core/proposal.js';
import { LineIndex } from '../core/text.js';
import type { ChangedRegion } from '../syntax/language.js';
import type { Candidate } from '../syntax/mutant.js';
import type { Span } from '../syntax/syntax-node.js';
import { SpanSet } from './span-set.js';

/** Returns a predicate for the spans that overlap or touch one of `spans`. */
function createOverlapTest(spans: Span[]): (span: Span) => boolean {
  const starts = new SpanSet(spans.map(({ start }) => ({ start, end: start })));
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  const union = new SpanSet(merged);
  return (span) => starts.hasSpanWithin(span) || union.hasSpanAround(span.start);
}

/** Lists the outermost of `regions` that have no mutant. Returns undefined if there is none. */
export function findUnmutatedCode(
  file: string,
  text: string,
  regions: ChangedRegion[],
  candidates: Candidate[],
): DiffNotes['unprobed'][number] | undefined {
  const hasMutant = createOverlapTest(candidates.filter(({ isComposite }) => !isComposite).map(({ span }) => span));
  const unmutated = regions
    .filter((region) => !hasMutant(region.scope ?? region))
    .sort((a, b) => a.start - b.start || b.end - a.end);
  if (unmutated.length === 0) return undefined;
  const lineIndex = new LineIndex(text);
  const lines: [number, number][] = [];
  const expressions: { line: number; text: string }[] = [];
  let previousEnd = 0;
  for (const { start, end } of unmutated) {
    if (start < previousEnd) continue;
    previousEnd = Math.max(end, start + 1);
    const [{ line }, { line: endLine }] = [lineIndex.getPosition(start), lineIndex.getPosition(end)];
    expressions.push({ line, text: text.slice(start, end) });
    const last = lines.at(-1);
    if (last && line <= last[1] + 1) last[1] = endLine;
    else lines.push([line, endLine]);
  }
  return { file, lines, expressions };
}
