import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Span } from '../content/text.js';
import { getIncludedMutants } from '../selectors.js';
import type { State } from '../state.js';
import { Cell, StyledText } from './text.js';

export function Header({ state }: { state: State }): ReactNode {
  const { baseRef, testCommand } = state.settings;
  const fields = Object.entries({ base: baseRef, plan: baseRef ? undefined : state.planFile, test: testCommand });
  const fieldSpans = fields.flatMap(([name, text]): Span[] =>
    text ? [{ text: `  ${name} `, dimColor: true }, { text }] : [],
  );
  const mutants = getIncludedMutants(state);
  const acceptedCount = mutants.filter(({ decision }) => decision === 'accept').length;
  return (
    <Box flexShrink={0} paddingX={1} justifyContent="space-between">
      <StyledText spans={[{ text: 'mutant', bold: true }, ...fieldSpans]} />
      <Cell spans={[{ text: ` ${acceptedCount} of ${mutants.length} accepted`, bold: true }]} />
    </Box>
  );
}
