import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import type { State } from '../state.js';
import { minWindowSize } from '../viewport.js';
import { Footer } from './footer.js';
import { Header } from './header.js';
import { ListScreen } from './list-screen.js';
import { PagerScreen } from './pager-screen.js';
import { PickerScreen } from './picker-screen.js';
import { RunScreen } from './run-screen.js';

function Body({ state }: { state: State }): ReactNode {
  const { overlay, activeRun, size } = state;
  if (activeRun) return <RunScreen run={activeRun} size={size} />;
  if (overlay?.kind === 'pager') return <PagerScreen pager={overlay} size={size} />;
  if (overlay?.kind === 'picker') return <PickerScreen picker={overlay} size={size} />;
  return <ListScreen state={state} />;
}

export function Screen({ state }: { state: State }): ReactNode {
  const { columns, rows } = state.size;
  if (columns < minWindowSize.columns || rows < minWindowSize.rows) {
    return (
      <Box height={rows} overflowY="hidden">
        <Text>{`Make the window at least ${minWindowSize.columns}×${minWindowSize.rows}.`}</Text>
      </Box>
    );
  }
  return (
    <Box flexDirection="column" height={rows}>
      <Header state={state} />
      <Box flexDirection="column" flexGrow={1} flexBasis={0} overflowY="hidden">
        <Body state={state} />
      </Box>
      <Footer state={state} />
    </Box>
  );
}
