import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Mutant } from '../../core/plan.js';
import { formatClaim, getOperatorName } from '../../reporters/findings.js';
import { pluralize, truncateText } from '../../reporters/format.js';
import { statusStyles } from '../content/status-styles.js';
import type { Span } from '../content/text.js';
import {
  getLineNumber,
  getMutantList,
  getSelectedMutant,
  getVerdict,
  locateInSources,
  type MutantGroup,
} from '../selectors.js';
import type { State } from '../state.js';
import { getScrollOffset } from '../viewport.js';
import { Cell, SelectableRow } from './text.js';

const decisionMarkers: Record<Mutant['decision'], Span> = {
  accept: { text: '[x]', color: 'green' },
  skip: { text: '[ ]' },
  'known-gap': { text: 'gap', color: 'cyan' },
};
const operatorWidth = 20;
const minColumnsForOperator = 100;

function GroupRow({ group, state: { screen, size } }: { group: MutantGroup; state: State }): ReactNode {
  const { file, helper, mutants } = group;
  const acceptedCount = mutants.filter(({ decision }) => decision === 'accept').length;
  const total = pluralize(mutants.length, helper ? 'call site' : 'mutant');
  const count = screen === 'review' ? `${acceptedCount}/${mutants.length}` : total;
  return (
    <Box flexShrink={0} paddingX={1}>
      {helper && (
        <Cell spans={[{ text: `${helper}()`, bold: true }, { text: ' in ' }]} maxWidth={Math.floor(size.columns / 2)} />
      )}
      <Cell spans={[{ text: file, bold: true }]} wrap="truncate-start" flexGrow={1} flexBasis={0} />
      <Cell spans={[{ text: ` ${count}`, dimColor: true }]} />
    </Box>
  );
}

function formatMarker(state: State, mutant: Mutant): Span {
  if (state.screen === 'review') return decisionMarkers[mutant.decision];
  if (mutant.decision === 'known-gap') return { text: 'known gap', color: 'cyan' };
  const status = getVerdict(state, mutant)?.status ?? 'not-run';
  return { text: status.padEnd('known gap'.length), ...statusStyles[status] };
}

function formatMutantRow(state: State, mutant: Mutant, isInHelperGroup: boolean): Span[] {
  const lineNumber = String(getLineNumber(state, mutant) ?? '').padStart(4);
  const operator = truncateText(getOperatorName(mutant), operatorWidth).padEnd(operatorWidth + 1);
  const tag = 'stale' in locateInSources(state, mutant) ? 'stale' : mutant.edited && 'edited';
  return [
    formatMarker(state, mutant),
    { text: ` ${lineNumber} ${state.size.columns >= minColumnsForOperator ? operator : ''}`, dimColor: true },
    tag ? { text: `(${tag}) `, color: 'magenta' } : { text: '' },
    // The claims in a helper group are nearly identical, so show the call instead.
    { text: isInHelperGroup ? mutant.find : formatClaim(mutant), dimColor: mutant.decision === 'skip' },
  ];
}

function getEmptyListMessage({ query, screen }: State): string {
  if (query) return 'Nothing matches. Esc clears the search.';
  if (screen === 'review') return 'The plan is empty. n adds a mutant of your own.';
  return 'No survivors. a lists every verdict; q prints the report.';
}

/** Renders only the visible rows, so the cost of a frame does not depend on the size of the plan. */
export function ListPane({ state, height }: { state: State; height: number }): ReactNode {
  const { rows } = getMutantList(state);
  const selected = getSelectedMutant(state);
  if (!selected) return <Cell spans={[{ text: ` ${getEmptyListMessage(state)}`, dimColor: true }]} height={height} />;
  const offset = getScrollOffset(rows.indexOf(selected), rows.length, height);
  let group = rows.slice(0, offset + 1).findLast((row) => 'mutants' in row);
  const visibleRows = rows.slice(offset, offset + height);
  // Sticky heading: the first visible row names its group, unless it is selected.
  if (group && visibleRows[0] !== selected) visibleRows[0] = group;
  const children = visibleRows.map((row) => {
    if ('mutants' in row) {
      group = row;
      return <GroupRow key={`${row.helper}\0${row.file}`} group={row} state={state} />;
    }
    const spans = formatMutantRow(state, row, group?.helper !== undefined);
    return <SelectableRow key={row.id} spans={spans} isSelected={row === selected} columns={state.size.columns} />;
  });
  return (
    <Box flexDirection="column" flexShrink={0} height={height}>
      {children}
    </Box>
  );
}
