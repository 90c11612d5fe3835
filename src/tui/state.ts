import type { Progress } from '../core/events.js';
import type { Mutant } from '../core/plan.js';
import type { MutantResult, Results } from '../core/results.js';
import type { Source } from '../plan/sources.js';
import type { Line } from './content/text.js';
import type { WindowSize } from './viewport.js';

export interface TextInput {
  text: string;
  cursor: number;
}

export type PromptSubject =
  | { kind: 'search' }
  /** While the user is adding a mutant, `mutant` is not in the plan yet. */
  | { kind: 'replacement'; mutant: Mutant }
  | { kind: 'substitute'; helper: string }
  | { kind: 'known-gap'; mutant: Mutant }
  | { kind: 'save'; quitAfterSave: boolean };

export interface Prompt {
  kind: 'prompt';
  subject: PromptSubject;
  input: TextInput;
  error?: string;
}

export type PickerSubject = { kind: 'file-to-mutate' } | { kind: 'file-to-open' } | { kind: 'line'; file: string };

export interface Picker {
  kind: 'picker';
  subject: PickerSubject;
  items: string[];
  input: TextInput;
  selectedIndex: number;
}

export interface Pager {
  kind: 'pager';
  title: string;
  lines: Line[];
  /** Counted in rows after wrapping. */
  scrollOffset: number;
}

export type Confirmation =
  { kind: 'confirm-quit' } | { kind: 'confirm-overwrite'; path: string; quitAfterSave: boolean };

export type HistoryEntry = Pick<State, 'mutants' | 'selectedId' | 'screen'> & { label: string };

export interface ActiveRun {
  phase: string;
  progress: Progress;
  verdicts: MutantResult[];
  elapsedSeconds: number;
  /** `cancel-run` (Esc) continues in triage; `interrupt` (Ctrl-C) ends the session. */
  stopRequest?: 'cancel-run' | 'interrupt';
}

/** A side effect that the reducer requests. Tasks are queued; the others take effect immediately. */
export type Effect = Task | { type: 'cancel-run' } | { type: 'interrupt' } | { type: 'quit' };

export type Task =
  /** With `rerunIds`, only those mutants run, and their verdicts are merged into the previous results. */
  | { type: 'run'; rerunIds?: string[] }
  | { type: 'search-example'; survivor: Results['mutants'][number] }
  | { type: 'suspend' }
  | { type: 'save'; path: string; overwrite: boolean; quitAfterSave: boolean }
  | { type: 'edit-text'; mutant: Mutant; text: string }
  | { type: 'open-file'; file: string; line?: number }
  | { type: 'substitute'; helper: string; substitute: string }
  | { type: 'record-known-gap'; before: Mutant; after: Mutant }
  | { type: 'read-log'; title: string; path: string }
  | { type: 'read-baseline-log'; title: string; path: string; detail?: string }
  | { type: 'list-files'; subject: PickerSubject }
  | { type: 'read-source'; file: string };

/** Constant for the whole session. */
export interface Settings {
  baseRef: string | undefined;
  testCommand: string;
  knownGapsFile: string;
  /** Describes the parts of the diff that have no mutant. */
  diffNotes: string[];
  /** Mutants that --only excludes. They are saved with the plan, but not listed or run. */
  excludedIds: ReadonlySet<string>;
  findSyntaxError: (file: string, text: string) => string | undefined;
}

export interface State {
  settings: Settings;
  size: WindowSize;
  screen: 'review' | 'triage';
  mutants: Mutant[];
  sources: ReadonlyMap<string, Source>;
  /** `mutants` as last proposed, read or saved. */
  savedMutants: Mutant[];
  planFile: string | undefined;
  history: Record<'undo' | 'redo', HistoryEntry[]>;
  selectedId?: string;
  query: string;
  /** In triage, also list caught and skipped mutants. */
  showAllVerdicts: boolean;
  /** Mutants that stay listed in triage once caught, so that the user sees the effect of a new test. */
  retainedIds: ReadonlySet<string>;
  lastOpenedFile?: string;
  overlay?: Prompt | Picker | Pager | Confirmation;
  message?: { severity: 'info' | 'error'; text: string };
  activeRun?: ActiveRun;
  results?: Results;
  /** The controller removes and executes these after each action. */
  effects: Effect[];
}

export type SessionInput = Pick<State, 'settings' | 'mutants' | 'sources' | 'planFile'>;
