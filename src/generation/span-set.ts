import type { Span } from '../syntax/syntax-node.js';

/** The spans are sorted by start offset, for binary search. */
export class SpanSet {
  readonly #spans: Span[];

  constructor(spans: Span[]) {
    this.#spans = spans.toSorted((a, b) => a.start - b.start);
  }

  #findFirstIndex(offset: number): number {
    let low = 0;
    for (let high = this.#spans.length; low < high;) {
      const middle = (low + high) >> 1;
      if ((this.#spans[middle] as Span).start < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  add(span: Span): void {
    this.#spans.splice(this.#findFirstIndex(span.start), 0, span);
  }

  /** The spans must not overlap each other. */
  hasSpanAround(offset: number): boolean {
    return offset < (this.#spans[this.#findFirstIndex(offset + 1) - 1]?.end ?? 0);
  }

  hasSpanWithin({ start, end }: Span): boolean {
    for (let index = this.#findFirstIndex(start); index < this.#spans.length; index++) {
      const span = this.#spans[index] as Span;
      if (span.start > end) break;
      if (span.end <= end) return true;
    }
    return false;
  }
}
