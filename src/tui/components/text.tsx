import { Box, type BoxProps, Text, type TextProps } from 'ink';
import { createContext, createElement, type ReactNode, use } from 'react';
import { formatInlineText, type Line, type Span } from '../content/text.js';

/** False under NO_COLOR, which Ink ignores. Bold, dim and inverse still apply. */
export const ColorContext = createContext(true);

/** Wider than any window. Ink measures the whole text before it truncates, which is slow for minified code. */
const maxTruncatedLength = 1000;

/** All text from files, plans and test output must be rendered by this component, which sanitizes it. */
export function StyledText({ spans, wrap = 'truncate' }: { spans: Span[]; wrap?: TextProps['wrap'] }): ReactNode {
  const hasColor = use(ColorContext);
  const children = spans.map(({ text, ...style }) => {
    const safeText = formatInlineText(wrap === 'truncate' ? text.slice(0, maxTruncatedLength) : text);
    if (!Object.values(style).some(Boolean)) return safeText;
    return createElement(Text, hasColor ? style : { ...style, color: undefined }, safeText);
  });
  return createElement(Text, { wrap }, ...children);
}

/** Text in a box that does not shrink, unless `flexShrink` is given. */
export function Cell({ spans, wrap, ...boxProps }: Parameters<typeof StyledText>[0] & BoxProps): ReactNode {
  return (
    <Box flexShrink={0} {...boxProps}>
      <StyledText spans={spans} wrap={wrap} />
    </Box>
  );
}

export function Lines({ lines, ...boxProps }: { lines: Line[] } & BoxProps): ReactNode {
  const children = lines.map(({ gutter, spans, isTruncated }, index) => (
    <Box key={index} flexShrink={0} minHeight={1}>
      {gutter && <Cell spans={[gutter]} />}
      <StyledText spans={spans} wrap={isTruncated ? 'truncate' : 'wrap'} />
    </Box>
  ));
  return (
    <Box flexDirection="column" flexShrink={0} {...boxProps}>
      {children}
    </Box>
  );
}

/** A list row. A selected one has a marker, and is inverted across `columns`. */
export function SelectableRow(props: { spans: Span[]; isSelected: boolean; columns: number }): ReactNode {
  if (!props.isSelected) return <Cell spans={[{ text: '  ' }, ...props.spans]} />;
  return (
    <Box flexShrink={0}>
      <Cell position="absolute" spans={[{ text: ' '.repeat(props.columns), inverse: true }]} />
      <StyledText spans={[{ text: `> ${props.spans.map(({ text }) => text).join('')}`, inverse: true }]} />
    </Box>
  );
}
