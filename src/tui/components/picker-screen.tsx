import { Box } from 'ink';
import type { ReactNode } from 'react';
import { getMatchingIndexes } from '../reducer/picker.js';
import type { Picker, PickerSubject } from '../state.js';
import { getBodyHeight, getScrollOffset, type WindowSize } from '../viewport.js';
import { Divider } from './divider.js';
import { Cell, SelectableRow } from './text.js';
import { useLayout } from './use-layout.js';

function getTitle(subject: PickerSubject): string {
  if (subject.kind === 'line') return `New mutant: which line of ${subject.file}?`;
  return subject.kind === 'file-to-mutate' ? 'New mutant: which file?' : 'Open which file?';
}

export function PickerScreen({ picker, size }: { picker: Picker; size: WindowSize }): ReactNode {
  const { subject, items, selectedIndex } = picker;
  const [ref, height = getBodyHeight(size) - 1] = useLayout('height');
  const indexes = getMatchingIndexes(picker);
  const offset = getScrollOffset(indexes.indexOf(selectedIndex), indexes.length, height);
  const digitCount = String(items.length).length;
  const rows = indexes.slice(offset, offset + height).map((index) => {
    const lineNumber = subject.kind === 'line' ? `${String(index + 1).padStart(digitCount)}  ` : '';
    const spans = [{ text: lineNumber, dimColor: true }, { text: items[index] ?? '' }];
    return <SelectableRow key={index} spans={spans} isSelected={index === selectedIndex} columns={size.columns} />;
  });
  return (
    <>
      <Divider title={[{ text: getTitle(subject), bold: true }]} />
      <Box ref={ref} flexDirection="column" flexGrow={1} flexBasis={0}>
        {rows.length > 0 ? rows : <Cell spans={[{ text: ' Nothing matches.', dimColor: true }]} />}
      </Box>
    </>
  );
}
