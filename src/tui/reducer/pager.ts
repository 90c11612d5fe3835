import { stripVTControlCharacters } from 'node:util';
import { countRows, type Line, splitIntoLines } from '../content/text.js';
import type { Key } from '../keys.js';
import { memoizeLast } from '../memoize.js';
import type { Pager, State } from '../state.js';
import { clamp, getBodyHeight, type WindowSize } from '../viewport.js';
import { getScrollDelta } from './navigation.js';
import { closeOverlay } from './updates.js';

interface PagerViewport {
  /** The first row of each line, followed by the total row count. */
  rowOffsets: number[];
  rowCount: number;
  scrollOffset: number;
  height: number;
}

const computeRowOffsets = memoizeLast((lines: Line[], columns: number): number[] => {
  const rowOffsets = [0];
  for (const line of lines) rowOffsets.push((rowOffsets.at(-1) ?? 0) + countRows(line, columns));
  return rowOffsets;
});

export function getPagerViewport(pager: Pager, size: WindowSize): PagerViewport {
  const rowOffsets = computeRowOffsets(pager.lines, size.columns);
  const rowCount = rowOffsets.at(-1) ?? 0;
  const height = getBodyHeight(size);
  return { rowOffsets, rowCount, height, scrollOffset: clamp(pager.scrollOffset, 0, rowCount - height) };
}

export function openPager(state: State, title: string, lines: Line[], scrollOffset = 0): State {
  return { ...state, overlay: { kind: 'pager', title, lines, scrollOffset } };
}

/** Scrolls to the end, where test runners print their summary. */
export function openLog(state: State, title: string, text: string): State {
  return openPager(state, title, splitIntoLines(stripVTControlCharacters(text).trimEnd() || '(no output)'), Infinity);
}

export function handlePagerKey(state: State, pager: Pager, key: Key): State {
  if (['q', 'escape', 'enter', '?', 'l', 'v'].includes(key.name)) return closeOverlay(state);
  const { rowCount, scrollOffset, height } = getPagerViewport(pager, state.size);
  const delta =
    getScrollDelta(key, height) ??
    { k: -1, j: 1, b: -height, space: height, g: -rowCount, home: -rowCount, G: rowCount, end: rowCount }[key.name];
  return { ...state, overlay: { ...pager, scrollOffset: clamp(scrollOffset + (delta ?? 0), 0, rowCount - height) } };
}
