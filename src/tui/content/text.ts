import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { sanitizeText } from '../../reporters/sanitize.js';

/** A subset of the props of Ink's `Text`. The colours are those that are legible on light and dark backgrounds. */
export interface Style {
  color?: 'red' | 'green' | 'magenta' | 'cyan';
  bold?: boolean;
  dimColor?: boolean;
  inverse?: boolean;
}

export interface Span extends Style {
  text: string;
}

/** One logical line of the detail pane or the pager. */
export interface Line {
  /** Its own column on the left, so wrapped rows are indented by its width. */
  gutter?: Span;
  spans: Span[];
  /** Truncate to one row instead of wrapping. */
  isTruncated?: boolean;
}

/** Returns `text` on one line, with control characters replaced by visible symbols. */
export function formatInlineText(text: string): string {
  return sanitizeText(text.replaceAll('\t', '  ')).replace(/\s*\n\s*/g, ' ');
}

/** Also splits a line every 2,000 characters, because Ink lays out a whole line even if only one row is visible. */
export function splitIntoLines(text: string): Line[] {
  const chunks = text.split(/\r?\n/).flatMap((line) => line.match(/.{1,2000}/gsu) ?? ['']);
  return chunks.map((chunk) => ({ spans: [{ text: chunk }] }));
}

/** The number of rows that Ink will wrap `line` into, so that a view can render only the lines that fit. */
export function countRows({ gutter, spans, isTruncated }: Line, columns: number): number {
  if (isTruncated) return 1;
  const text = spans.map((span) => formatInlineText(span.text)).join('');
  const width = columns - stringWidth(gutter?.text ?? '');
  return stringWidth(text) <= width ? 1 : wrapAnsi(text, width, { trim: false, hard: true }).split('\n').length;
}
