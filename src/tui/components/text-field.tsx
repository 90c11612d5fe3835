import { Box, useCursor } from 'ink';
import type { ReactNode } from 'react';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { formatInlineText } from '../content/text.js';
import type { TextInput } from '../state.js';
import { getScrollOffset, type WindowSize } from '../viewport.js';
import { Cell, Lines } from './text.js';
import { useLayout } from './use-layout.js';

/** Ink does not report where it wraps text, so the field wraps its own in order to position the cursor. */
function wrapInput(text: string, width: number): string[] {
  const safeText = text.split('\n').map(formatInlineText).join('\n');
  return wrapAnsi(safeText, width, { hard: true, wordWrap: false, trim: false }).split('\n');
}

export function TextField({ label, input, size }: { label: string; input: TextInput; size: WindowSize }): ReactNode {
  const [ref, top] = useLayout('y');
  const { setCursorPosition } = useCursor();
  const maxHeight = Math.floor(size.rows / 4);
  const width = size.columns - label.length - 1;
  const rows = wrapInput(input.text, width);
  const rowsToCursor = wrapInput(input.text.slice(0, input.cursor), width);
  const cursorRow = rowsToCursor.length - 1;
  const offset = getScrollOffset(cursorRow, rows.length, maxHeight);
  const x = label.length + stringWidth(rowsToCursor[cursorRow] ?? '');
  setCursorPosition(top === undefined ? undefined : { x, y: top + cursorRow - offset });
  return (
    <Box ref={ref} flexShrink={0}>
      <Cell spans={[{ text: offset === 0 ? label : '', bold: true }]} width={label.length} />
      <Lines lines={rows.slice(offset, offset + maxHeight).map((text) => ({ spans: [{ text }] }))} flexGrow={1} />
    </Box>
  );
}
