import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Mutant } from '../../core/plan.js';
import { formatMetadata, formatPatch, formatSummary, maxContextLineCount } from '../content/detail.js';
import { countRows, type Line } from '../content/text.js';
import { formatLocation, getSelectedMutant } from '../selectors.js';
import type { State } from '../state.js';
import { Divider } from './divider.js';
import { Cell, Lines } from './text.js';
import { useLayout } from './use-layout.js';

/** To fit `height`, omits the context lines, then the metadata, then secondary edits, then the middle of the diff. */
function DetailContent({ state, mutant, height }: { state: State; mutant: Mutant; height: number }): ReactNode {
  // More than `height` lines never fit, so there is no need to measure the others.
  const sumRows = (lines: Line[]): number =>
    lines.slice(0, height + 1).reduce((sum, line) => sum + countRows(line, state.size.columns), 0);
  const summary = formatSummary(state, mutant);
  const metadata = formatMetadata(state, mutant).map((line) => ({ ...line, isTruncated: true }));
  const lines = [...summary, ...formatPatch(state, mutant, 0)];
  const freeHeight = height - sumRows(lines);
  if (freeHeight >= metadata.length) {
    const contextLineCount = Math.min(maxContextLineCount, Math.floor((freeHeight - metadata.length) / 2));
    return <Lines lines={[...summary, ...formatPatch(state, mutant, contextLineCount), ...metadata]} />;
  }
  if (freeHeight >= 0) return <Lines lines={lines} />;
  const mainLines = [...summary, ...formatPatch(state, { ...mutant, edits: undefined }, 0)];
  const tailHeight = sumRows(mainLines) < height ? 0 : Math.max(0, Math.floor((height - sumRows(summary) - 1) / 2));
  const headHeight = Math.max(0, height - tailHeight - 1);
  const tailLines = mainLines.slice(Math.max(0, mainLines.length - tailHeight));
  return (
    <>
      <Lines lines={mainLines.slice(0, headHeight)} height={headHeight} overflowY="hidden" />
      <Cell spans={[{ text: ' … v shows all of it', dimColor: true }]} />
      <Lines lines={tailLines} height={tailHeight} overflowY="hidden" justifyContent="flex-end" />
    </>
  );
}

/** While the user types a replacement, returns the mutant with that replacement. Otherwise returns the selected one. */
function getPreviewMutant(state: State): Mutant | undefined {
  const { overlay } = state;
  if (overlay?.kind !== 'prompt' || overlay.subject.kind !== 'replacement') return getSelectedMutant(state);
  return { ...overlay.subject.mutant, replace: overlay.input.text };
}

/** Fills the remaining height. `estimatedHeight` applies to the first frame, before Ink has measured the pane. */
export function DetailPane({ state, estimatedHeight }: { state: State; estimatedHeight: number }): ReactNode {
  const [ref, height = estimatedHeight] = useLayout('height');
  const mutant = getPreviewMutant(state);
  if (!mutant) return <Divider />;
  const title = [
    { text: formatLocation(state, mutant), bold: true },
    { text: mutant.operator && state.size.columns >= 60 ? `  ${mutant.operator}` : '', dimColor: true },
  ];
  return (
    <>
      <Divider title={title} wrap="truncate-start" status={mutant.id.slice(0, 12)} />
      <Box ref={ref} flexDirection="column" flexGrow={1} flexBasis={0} overflowY="hidden">
        <DetailContent state={state} mutant={mutant} height={height} />
      </Box>
    </>
  );
}
