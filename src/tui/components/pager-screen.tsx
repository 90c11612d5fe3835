import type { ReactNode } from 'react';
import { getPagerViewport } from '../reducer/pager.js';
import type { Pager } from '../state.js';
import type { WindowSize } from '../viewport.js';
import { Divider } from './divider.js';
import { Lines } from './text.js';

export function PagerScreen({ pager, size }: { pager: Pager; size: WindowSize }): ReactNode {
  const { rowOffsets, rowCount, scrollOffset, height } = getPagerViewport(pager, size);
  const firstIndex = rowOffsets.findLastIndex((offset) => offset <= scrollOffset);
  const lastIndex = rowOffsets.findLastIndex((offset) => offset < scrollOffset + height);
  const position = rowCount > height ? `${scrollOffset + 1}-${scrollOffset + height}/${rowCount}` : undefined;
  return (
    <>
      <Divider title={[{ text: pager.title, bold: true }]} status={position} />
      <Lines
        lines={pager.lines.slice(firstIndex, lastIndex + 1)}
        height={height}
        overflowY="hidden"
        contentOffsetY={scrollOffset - (rowOffsets[firstIndex] ?? 0)}
      />
    </>
  );
}
