import type { Key } from '../keys.js';
import { memoizeLast } from '../memoize.js';
import { filterByQuery, getLineNumber, getSelectedMutant, getVerdict } from '../selectors.js';
import type { Picker, PickerSubject, State } from '../state.js';
import { clamp, getBodyHeight } from '../viewport.js';
import { editNewMutant } from './editing.js';
import { getScrollDelta } from './navigation.js';
import { applyKeyToInput, createTextInput } from './text-input.js';
import { closeOverlay, enqueueEffects, setError } from './updates.js';

const filterIndexes = memoizeLast((items: string[], query: string): number[] =>
  filterByQuery([...items.keys()], query, (index) => items[index] ?? ''),
);

function parseLineNumber({ subject, input }: Picker): number | undefined {
  return subject.kind === 'line' && /^\d+$/.test(input.text) ? Number(input.text) : undefined;
}

/** Indexes into `picker.items`. An input that is a line number moves the selection and does not filter. */
export function getMatchingIndexes(picker: Picker): number[] {
  return filterIndexes(picker.items, parseLineNumber(picker) === undefined ? picker.input.text : '');
}

function openPicker(state: State, subject: PickerSubject, items: string[], index = 0): State {
  const selectedIndex = Math.max(0, index);
  return { ...state, overlay: { kind: 'picker', subject, items, input: createTextInput(''), selectedIndex } };
}

export function openFilePicker(state: State, subject: PickerSubject, files: string[]): State {
  const mutant = getSelectedMutant(state);
  if (subject.kind !== 'file-to-open') return openPicker(state, subject, files, files.indexOf(mutant?.file ?? ''));
  const reachedBy = (mutant && getVerdict(state, mutant)?.reachedBy) ?? [];
  const stem = mutant?.file.replace(/^.*\/|\..*$/g, '') ?? '';
  const scoreFile = (file: string): number =>
    Number(file === state.lastOpenedFile) * 8 +
    Number(reachedBy.some((test) => test.includes(file))) * 4 +
    Number(/test|spec/i.test(file)) * 2 +
    Number(file.includes(stem));
  const rankedFiles = files
    .map((file) => ({ file, score: scoreFile(file) }))
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
  return openPicker(state, subject, rankedFiles);
}

export function openLinePicker(state: State, file: string): State {
  const source = state.sources.get(file);
  if (!source || 'stale' in source) return setError(state, `Cannot read ${file}.`);
  const mutant = getSelectedMutant(state);
  const lineNumber = mutant?.file === file ? getLineNumber(state, mutant) : undefined;
  const lines = source.text.replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/);
  return openPicker(state, { kind: 'line', file }, lines, (lineNumber ?? 1) - 1);
}

export function handlePickerKey(state: State, picker: Picker, key: Key): State {
  if (key.name === 'escape') return closeOverlay(state);
  const indexes = getMatchingIndexes(picker);
  if (key.name === 'enter') return indexes.includes(picker.selectedIndex) ? submitPicker(state, picker) : state;
  const delta = getScrollDelta(key, getBodyHeight(state.size) - 1);
  if (delta === undefined) {
    return { ...state, overlay: syncSelection({ ...picker, input: applyKeyToInput(picker.input, key) }) };
  }
  const position = clamp(indexes.indexOf(picker.selectedIndex) + delta, 0, indexes.length - 1);
  return { ...state, overlay: { ...picker, selectedIndex: indexes[position] ?? picker.selectedIndex } };
}

/** Selects the typed line number, or the first match if the selected item no longer matches. */
function syncSelection(picker: Picker): Picker {
  const lineNumber = parseLineNumber(picker);
  if (lineNumber !== undefined) return { ...picker, selectedIndex: clamp(lineNumber, 1, picker.items.length) - 1 };
  const indexes = getMatchingIndexes(picker);
  if (indexes.includes(picker.selectedIndex)) return picker;
  return { ...picker, selectedIndex: indexes[0] ?? picker.selectedIndex };
}

function submitPicker(state: State, { subject, items, selectedIndex }: Picker): State {
  if (subject.kind === 'line') return editNewMutant(state, subject.file, selectedIndex + 1);
  const file = items[selectedIndex] ?? '';
  if (subject.kind === 'file-to-mutate') return enqueueEffects(state, { type: 'read-source', file });
  return enqueueEffects({ ...closeOverlay(state), lastOpenedFile: file }, { type: 'open-file', file });
}
