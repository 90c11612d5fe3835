import type { ReactNode } from 'react';
import { statuses } from '../../core/results.js';
import { pluralize } from '../../reporters/format.js';
import { statusStyles } from '../content/status-styles.js';
import type { Span } from '../content/text.js';
import { getIncludedMutants, getMutantList, getSelectedMutant, getVerdict } from '../selectors.js';
import type { State } from '../state.js';
import { clamp, getBodyHeight, getMaxListHeight } from '../viewport.js';
import { DetailPane } from './detail-pane.js';
import { Divider } from './divider.js';
import { ListPane } from './list-pane.js';

const minDetailHeight = 6;

function formatVerdictCounts(state: State): Span[] {
  const groups = Object.groupBy(getIncludedMutants(state), (mutant) =>
    mutant.decision === 'known-gap' ? 'known-gap' : (getVerdict(state, mutant)?.status ?? 'none'),
  );
  const spans = statuses.flatMap((status): Span[] => {
    const count = groups[status]?.length ?? 0;
    if (count === 0 && status !== 'survived') return [];
    return [{ text: `${count} ${status}`, ...statusStyles[count > 0 ? status : 'caught'] }];
  });
  if (groups['known-gap']) spans.push({ text: pluralize(groups['known-gap'].length, 'known gap'), color: 'cyan' });
  return spans.flatMap((span) => [{ text: ', ' }, span]).slice(1);
}

/** Review and triage: the list of mutants above the detail of the selected one. */
export function ListScreen({ state }: { state: State }): ReactNode {
  const { mutants, rows } = getMutantList(state);
  const selected = getSelectedMutant(state);
  const panesHeight = getBodyHeight(state.size) - 1;
  const maxListHeight = Math.min(getMaxListHeight(state.size), panesHeight - minDetailHeight);
  const listHeight = clamp(Math.max(2, rows.length), 1, maxListHeight);
  const title: Span[] =
    state.screen === 'review'
      ? [{ text: 'Review', bold: true }]
      : [{ text: 'Triage: ', bold: true }, ...formatVerdictCounts(state)];
  if (state.query) title.push({ text: `  /${state.query}`, color: 'magenta' });
  return (
    <>
      <Divider title={title} status={selected && `${mutants.indexOf(selected) + 1}/${mutants.length}`} />
      <ListPane state={state} height={listHeight} />
      <DetailPane state={state} estimatedHeight={panesHeight - listHeight} />
    </>
  );
}
