import type { Mutant } from '../core/plan.js';
import type { Results, StopSignal } from '../core/results.js';
import type { Action } from './actions.js';
import type { Key } from './keys.js';
import { hasUnsavedChanges } from './reducer/history.js';
import { createInitialState, reduce } from './reducer/index.js';
import { getFinalResults } from './results.js';
import type { Services } from './services.js';
import type { SessionInput, State, Task } from './state.js';
import { executeTask, type TaskContext } from './tasks.js';

/** Empty if the user quit. */
interface ExitCause {
  /** Ctrl-C counts as SIGINT. */
  signal?: StopSignal;
  error?: unknown;
}

export interface SessionResult extends ExitCause {
  results?: Results;
  /** The plan's mutants, if a signal or an error ended the session while they had unsaved changes. */
  unsavedMutants?: Mutant[];
}

const validationDebounceMs = 80;

/** Holds the state, dispatches actions to the reducer, and executes the resulting tasks one at a time. */
export class Controller implements TaskContext {
  /** Assigned by `App`, because Ink offers `suspendTerminal` only through a hook. */
  suspendTerminal: TaskContext['suspendTerminal'] = (callback) => callback();
  readonly #completion = Promise.withResolvers<SessionResult>();
  readonly result = this.#completion.promise;
  readonly #listeners = new Set<() => void>();
  readonly #bufferedKeys: Key[] = [];
  readonly #taskQueue: Task[] = [];
  #state: State;
  #isExecutingTask = false;
  #runAbortController?: AbortController;
  #exitCause?: ExitCause;
  #validationTimer?: NodeJS.Timeout;

  constructor(
    input: SessionInput,
    readonly services: Services,
  ) {
    this.#state = createInitialState(input);
  }

  readonly getState = (): State => this.#state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  createRunSignal(): AbortSignal {
    this.#runAbortController = new AbortController();
    return this.#runAbortController.signal;
  }

  /** Aborts the active run, and resolves `result` once the current task has ended. The first `cause` is kept. */
  exit(cause: ExitCause): void {
    this.#exitCause ??= cause;
    this.#runAbortController?.abort(cause.signal);
    if (this.#isExecutingTask) return;
    clearTimeout(this.#validationTimer);
    const isAbnormalExit = 'signal' in this.#exitCause || 'error' in this.#exitCause;
    const unsavedMutants = isAbnormalExit && hasUnsavedChanges(this.#state) ? this.#state.mutants : undefined;
    this.#completion.resolve({ ...this.#exitCause, unsavedMutants, results: getFinalResults(this.#state) });
  }

  /** Keys typed during a task other than a run are buffered, because they are meant for the state after it. */
  handleKey(key: Key): void {
    if (this.#exitCause) return;
    if (this.#isExecutingTask && !this.#state.activeRun) {
      this.#bufferedKeys.push(key);
      return;
    }
    const previous = this.#state.overlay;
    this.dispatch({ type: 'key', key });
    const next = this.#state.overlay;
    if (previous?.kind === 'prompt' && next?.kind === 'prompt' && previous.input.text !== next.input.text) {
      clearTimeout(this.#validationTimer);
      this.#validationTimer = setTimeout(() => this.dispatch({ type: 'typing-paused' }), validationDebounceMs);
    }
  }

  dispatch(action: Action): void {
    try {
      const { effects, ...state } = reduce(this.#state, action);
      this.#state = { ...state, effects: [] };
      // A run can emit hundreds of events a second, so they are rendered at the next `tick`.
      if (action.type !== 'run-event') for (const listener of this.#listeners) listener();
      for (const effect of effects) {
        if (effect.type === 'cancel-run') this.#runAbortController?.abort();
        else if (effect.type === 'interrupt') this.exit({ signal: 'SIGINT' });
        else if (effect.type === 'quit') this.exit({});
        else this.#taskQueue.push(effect);
      }
      if (!this.#isExecutingTask && this.#taskQueue.length > 0) void this.#drainTaskQueue();
    } catch (error) {
      this.exit({ error });
    }
  }

  async #drainTaskQueue(): Promise<void> {
    this.#isExecutingTask = true;
    try {
      for (let task = this.#taskQueue.shift(); task && !this.#exitCause; task = this.#taskQueue.shift()) {
        const action = await executeTask(task, this);
        if (action) this.dispatch(action);
      }
    } catch (error) {
      this.#exitCause ??= { error };
    }
    this.#isExecutingTask = false;
    if (this.#exitCause) this.exit(this.#exitCause);
    for (const key of this.#bufferedKeys.splice(0)) this.handleKey(key);
  }
}
