import type { Mutant } from '../../core/plan.js';
import { formatFullDetail } from '../content/detail.js';
import { type Line, type Span, splitIntoLines } from '../content/text.js';
import { formatLocation, getLineNumber, getSelectedMutant } from '../selectors.js';
import type { State } from '../state.js';
import { toggleFile, toggleHelper, toggleKnownGap, toggleListed, toggleMutant, toggleOperator } from './decisions.js';
import { editReplacement } from './editing.js';
import { startSearch } from './examples.js';
import { applyUndoRedo } from './history.js';
import { moveByGroup, moveByPage, moveSelection } from './navigation.js';
import { openPager } from './pager.js';
import { requestLog, rerunMutant, rerunSurvivors, runAcceptedMutants } from './run.js';
import { promptForPlanFile, requestQuit, requestSave } from './saving.js';
import { promptForSubstitute } from './substitution.js';
import { enqueueEffects, openPrompt } from './updates.js';

/** The single source of a key's handler, its row on the help page and its hint in the footer. */
interface Binding {
  keys: string[];
  description: string;
  handle: (state: State) => State;
  /** A function returns false to hide the hint. */
  hint?: string | ((state: State) => string | false);
}

function bindKeys(keys: string, description: string, handle: Binding['handle'], hint?: Binding['hint']): Binding {
  return { keys: keys.split(' '), description, handle, hint };
}

function withSelection(handle: (state: State, mutant: Mutant) => State): Binding['handle'] {
  return (state) => {
    const mutant = getSelectedMutant(state);
    return mutant ? handle({ ...state, selectedId: mutant.id }, mutant) : state;
  };
}

function pickFile(kind: 'file-to-mutate' | 'file-to-open'): Binding['handle'] {
  return (state) => enqueueEffects(state, { type: 'list-files', subject: { kind } });
}

const getSubstituteHint = (state: State): string | false => Boolean(getSelectedMutant(state)?.helper) && 'substitute';
const getSaveHint = (state: State): string | false => state.screen === 'review' && 'save';
const getUndoHint = (state: State): string | false => state.history.undo.length > 0 && 'undo';
const clearSearch = (state: State): State => ({ ...state, query: '', selectedId: getSelectedMutant(state)?.id });
const editInEditor = withSelection((state, mutant) => editReplacement(state, mutant, 'editor'));
const showHelp = (state: State): State => openPager(state, `Keys for ${state.screen}`, formatHelp(state));
const showDiffNotes = (state: State): State => {
  const text = state.settings.diffNotes.join('\n') || 'There are no notes on this diff.';
  return openPager(state, 'Changed code with no mutant', splitIntoLines(text));
};
const showDetail = withSelection((state, mutant) =>
  openPager(state, formatLocation(state, mutant), formatFullDetail(state, mutant)),
);
const openSource = withSelection((state, mutant) =>
  enqueueEffects(state, { type: 'open-file', file: mutant.file, line: getLineNumber(state, mutant) }),
);

const screenBindings: Record<State['screen'], Binding[]> = {
  review: [
    bindKeys('space', 'Accept or skip', withSelection(toggleMutant), 'toggle'),
    bindKeys('enter', 'Run the accepted mutants', runAcceptedMutants, 'run'),
    bindKeys('f', 'Toggle the whole file', withSelection(toggleFile)),
    bindKeys('o', 'Toggle the whole operator', withSelection(toggleOperator)),
    bindKeys('h', "Toggle a helper's call sites", withSelection(toggleHelper)),
    bindKeys('a', 'Toggle all listed mutants', withSelection(toggleListed)),
    bindKeys('e', 'Edit the replacement', withSelection(editReplacement), 'edit'),
    bindKeys('E', 'Edit it in $EDITOR', editInEditor),
    bindKeys('c', "Change a helper's substitute", withSelection(promptForSubstitute), getSubstituteHint),
    bindKeys(
      'n',
      'Add a mutant of your own',
      pickFile('file-to-mutate'),
      (state) => !getSubstituteHint(state) && 'new',
    ),
    bindKeys('x', 'Mark or unmark a known gap', withSelection(toggleKnownGap)),
    bindKeys('v', 'View the whole mutant', showDetail),
    bindKeys('i', 'What was not mutated, and why', showDiffNotes),
    bindKeys('b', 'Back to the last verdicts', (state) => (state.results ? { ...state, screen: 'triage' } : state)),
  ],
  triage: [
    bindKeys('e', 'Open its line in $EDITOR', openSource, 'open'),
    bindKeys('t', 'Open a test in $EDITOR', pickFile('file-to-open'), 'edit test'),
    bindKeys('r', 'Run this mutant again', withSelection(rerunMutant), 're-run'),
    bindKeys('R', 'Run all survivors again', rerunSurvivors, 'all'),
    bindKeys('x', 'Mark or unmark a known gap', withSelection(toggleKnownGap), 'known gap'),
    bindKeys('f', 'Search longer for an example', withSelection(startSearch)),
    bindKeys('l', 'Read its test log', withSelection(requestLog), 'log'),
    bindKeys('v enter', 'View the whole mutant', showDetail),
    bindKeys('a', 'List all verdicts, or findings', (state) => ({ ...state, showAllVerdicts: !state.showAllVerdicts })),
    bindKeys('b', 'Back to the review', (state) => ({ ...state, screen: 'review' })),
  ],
};

const globalBindings = [
  bindKeys('s', 'Save the plan', (state) => requestSave(state, false), getSaveHint),
  bindKeys('S', 'Save it under another name', (state) => promptForPlanFile(state, false)),
  bindKeys('/', 'Search', (state) => openPrompt(state, { kind: 'search' }, state.query), 'search'),
  bindKeys('escape', 'Clear the search', clearSearch),
  bindKeys('u', 'Undo', (state) => applyUndoRedo(state, 'undo'), getUndoHint),
  bindKeys('U ctrl+r', 'Redo', (state) => applyUndoRedo(state, 'redo')),
  bindKeys('j down', 'Next mutant', (state) => moveSelection(state, 1)),
  bindKeys('k up', 'Previous mutant', (state) => moveSelection(state, -1)),
  bindKeys('] right', 'Next group', (state) => moveByGroup(state, 1)),
  bindKeys('[ left', 'Previous group', (state) => moveByGroup(state, -1)),
  bindKeys('pagedown', 'Next page', (state) => moveByPage(state, 1)),
  bindKeys('pageup', 'Previous page', (state) => moveByPage(state, -1)),
  bindKeys('g home', 'First mutant', (state) => moveSelection(state, -Infinity)),
  bindKeys('G end', 'Last mutant', (state) => moveSelection(state, Infinity)),
  bindKeys('?', 'This help', showHelp, 'help'),
  bindKeys('q', 'Quit', requestQuit, 'quit'),
];

export function getBindings(state: State): Binding[] {
  return [...screenBindings[state.screen], ...globalBindings];
}

/** Uses two columns of 40 if the window is wide enough, so that every binding fits in 80×24. */
function formatHelp(state: State): Line[] {
  const formatCell = (binding: Binding | undefined): Span[] => [
    { text: ` ${binding?.keys.join(' ') ?? ''}`.padEnd(10), bold: true, color: 'cyan' },
    { text: (binding?.description ?? '').padEnd(30) },
  ];
  const rows =
    state.size.columns < 80
      ? getBindings(state).map((binding) => [binding])
      : globalBindings.map((binding, index) => [screenBindings[state.screen][index], binding]);
  return rows.map((bindings) => ({ spans: bindings.flatMap(formatCell) }));
}
