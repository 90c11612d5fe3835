import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Span } from '../content/text.js';
import { Cell } from './text.js';

interface DividerProps {
  title?: Span[];
  /** `truncate-start` keeps the end of a path. */
  wrap?: 'truncate' | 'truncate-start';
  /** Shown at the right edge, and never truncated. */
  status?: string;
}

const topBorderOnly = { borderBottom: false, borderLeft: false, borderRight: false };

export function Divider({ title, wrap, status }: DividerProps): ReactNode {
  return (
    <Box flexShrink={0} height={1}>
      {title && <Cell spans={[{ text: '─', dimColor: true }]} />}
      {title && <Cell spans={title} wrap={wrap} flexShrink={1} marginX={1} />}
      <Box flexGrow={1} flexShrink={0} width={1} borderStyle="single" borderDimColor {...topBorderOnly} />
      {status && <Cell spans={[{ text: ` ${status} ─`, dimColor: true }]} />}
    </Box>
  );
}
