import { Box } from 'ink';
import { memo, type ReactNode } from 'react';
import type { Progress } from '../../core/events.js';
import type { MutantResult } from '../../core/results.js';
import { formatClaim } from '../../reporters/findings.js';
import { formatDuration, pluralize } from '../../reporters/format.js';
import { statusStyles } from '../content/status-styles.js';
import type { Span } from '../content/text.js';
import type { ActiveRun } from '../state.js';
import { clamp, getBodyHeight, type WindowSize } from '../viewport.js';
import { Divider } from './divider.js';
import { Cell } from './text.js';

function formatProgressBar({ done, total }: Progress, width: number): Span[] {
  const label = ` ${done}/${total}`;
  const barWidth = width - label.length;
  const filledWidth = clamp(Math.round((barWidth * done) / Math.max(1, total)), 0, barWidth);
  return [
    { text: '█'.repeat(filledWidth), color: 'cyan' },
    { text: '░'.repeat(barWidth - filledWidth), dimColor: true },
    { text: label, bold: true },
  ];
}

const VerdictRow = memo(({ verdict, columns }: { verdict: MutantResult; columns: number }) => {
  const location = `${verdict.file}:${verdict.location?.start.line ?? verdict.line ?? ''}`;
  return (
    <Box flexShrink={0} paddingLeft={1} columnGap={1}>
      <Cell spans={[{ text: verdict.status, ...statusStyles[verdict.status] }]} width={8} />
      <Cell spans={[{ text: location, dimColor: true }]} wrap="truncate-start" width={Math.floor(columns / 3)} />
      <Cell spans={[{ text: verdict.helper ? verdict.find : formatClaim(verdict) }]} flexGrow={1} flexBasis={0} />
    </Box>
  );
});

export function RunScreen({ run, size }: { run: ActiveRun; size: WindowSize }): ReactNode {
  const { secondsLeft, survivors } = run.progress;
  const title = run.stopRequest ? 'Stopping the tests and checking the tree' : 'Running';
  const estimate = secondsLeft === undefined ? '' : `, about ${formatDuration(Math.max(1, secondsLeft))} left`;
  const survivorStyle = statusStyles[survivors > 0 ? 'survived' : 'skipped'];
  return (
    <>
      <Divider title={[{ text: title, bold: true }]} status={formatDuration(run.elapsedSeconds) + estimate} />
      <Cell spans={formatProgressBar(run.progress, size.columns - 2)} paddingX={1} />
      {/* Never truncated: the phase names the engine, the reason for a fallback and the estimated duration. */}
      <Cell spans={[{ text: run.phase }]} wrap="wrap" paddingX={1} />
      <Divider title={[{ text: `${pluralize(survivors, 'survivor')} so far`, ...survivorStyle }]} />
      {/* With `flex-end`, the oldest verdicts are the ones that overflow. */}
      <Box flexDirection="column" overflowY="hidden" justifyContent="flex-end">
        {run.verdicts.slice(-getBodyHeight(size)).map((verdict) => (
          <VerdictRow key={verdict.id} verdict={verdict} columns={size.columns} />
        ))}
      </Box>
    </>
  );
}
