import { Box } from 'ink';
import type { ReactNode } from 'react';
import { formatHints, getFooterContent } from '../content/footer.js';
import { countRows, type Span, type Style } from '../content/text.js';
import type { State } from '../state.js';
import { Divider } from './divider.js';
import { Cell } from './text.js';
import { TextField } from './text-field.js';

const messageStyles = { info: { color: 'cyan' }, error: { color: 'red', bold: true } } satisfies Record<string, Style>;

export function Footer({ state }: { state: State }): ReactNode {
  const { overlay, size } = state;
  const { title, label = ' > ', error, hints } = getFooterContent(state);
  const message = error ? { severity: 'error' as const, text: error } : state.message;
  const spans: Span[] | undefined = message && [{ text: message.text, ...messageStyles[message.severity] }];
  // A short message becomes the divider's title, so that the panes keep their height.
  const inlineMessage = spans && !overlay && countRows({ spans }, size.columns - 4) === 1 ? spans : undefined;
  return (
    <Box flexDirection="column" flexShrink={0}>
      <Divider title={title ? [{ text: title, bold: true }] : inlineMessage} />
      {overlay && 'input' in overlay && <TextField label={label} input={overlay.input} size={size} />}
      {spans && !inlineMessage && (
        <Box flexDirection="column" maxHeight={3} overflowY="hidden">
          <Cell spans={spans} wrap="wrap" paddingLeft={1} />
        </Box>
      )}
      <Cell spans={formatHints(Object.entries(hints), size.columns)} />
    </Box>
  );
}
