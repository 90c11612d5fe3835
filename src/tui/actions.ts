import type { RunEvent } from '../core/events.js';
import type { Mutant } from '../core/plan.js';
import type { Results } from '../core/results.js';
import type { Source } from '../plan/sources.js';
import type { Key } from './keys.js';
import type { PickerSubject } from './state.js';
import type { WindowSize } from './viewport.js';

export type Action =
  | { type: 'key'; key: Key }
  | { type: 'resized'; size: WindowSize }
  | { type: 'typing-paused' }
  | { type: 'task-failed'; message: string }
  | { type: 'sources-read'; sources: Map<string, Source> }
  | { type: 'files-listed'; subject: PickerSubject; files: string[] }
  | { type: 'file-selected'; file: string }
  | { type: 'text-edited'; mutant: Mutant; text: string }
  | { type: 'substitutions-proposed'; helper: string; substitute: string; proposals: Mutant[] }
  | { type: 'known-gap-failed'; before: Mutant; message: string }
  | { type: 'saved' | 'save-conflict'; path: string; quitAfterSave: boolean }
  | { type: 'log-read'; title: string; text: string }
  | { type: 'search-ended'; survivor: Results['mutants'][number] }
  | { type: 'run-event'; event: RunEvent }
  | { type: 'tick'; elapsedSeconds: number }
  | { type: 'run-ended'; results: Results; rerunIds: string[] | undefined };
