import type { Span } from '../../../syntax/syntax-node.js';
import type { Code, Source } from '../tree/code.js';

/** Returns the outermost node that starts first at or after `offset`. */
export function findCodeAfter(root: Code, offset: number): Code | undefined {
  let earliest: Code | undefined;
  for (const child of root.children) {
    if (child.end <= offset) continue;
    const found = child.start >= offset ? child : findCodeAfter(child, offset);
    if (found && (!earliest || found.start < earliest.start)) earliest = found;
    if (child.isListItem && child.start >= offset) break;
  }
  return earliest;
}

const coverageHintPattern =
  /^[\s*]*(?:(istanbul|c8|v8) ignore|node:coverage(?: ignore)?) (next|if|else|file|start|stop|disable|enable)\b ?(\d+)?/;

function findIgnoredSpans(source: Source): Span[] {
  const spans: Span[] = [];
  let openSpan: Span | undefined;
  for (const comment of source.comments) {
    const [, tool, hint, lineCount] = coverageHintPattern.exec(comment.value) ?? [];
    if (!hint) continue;
    const { start, end } = comment as Span;
    if (hint === 'file') return [{ start: 0, end: source.text.length }];
    if (hint === 'start' || hint === 'disable') {
      openSpan = { start, end: source.text.length };
      spans.push(openSpan);
    } else if (hint === 'stop' || hint === 'enable') {
      if (openSpan) openSpan.end = end;
    } else if (hint === 'next' && tool !== 'istanbul' && (lineCount || tool !== 'v8')) {
      const { lines } = source;
      const { line } = lines.getPosition(start);
      const hasOwnLine = source.text.slice(lines.startOf(line), start).trim() === '';
      spans.push({
        start: lines.startOf(line),
        end: lines.startOf(line + 1 + (hasOwnLine ? Number(lineCount ?? 1) : 0)),
      });
    } else {
      const next = findCodeAfter(source.root, end);
      const branch = hint === 'else' ? next?.child('alternate') : hint === 'if' ? next?.child('consequent') : next;
      if (branch) spans.push({ start: hint === 'if' ? start : branch.start, end: branch.end });
    }
  }
  return spans;
}

const spansBySource = new WeakMap<Source, Span[]>();

/** Whether a comment such as `istanbul ignore next` covers `offset` in the file of `code`. */
export function isIgnoredForCoverage(code: Code, offset = code.start): boolean {
  const spans = spansBySource.getOrInsertComputed(code.source, findIgnoredSpans);
  return spans.some(({ start, end }) => start <= offset && offset < end);
}
