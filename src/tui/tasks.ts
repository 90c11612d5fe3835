import { UserError } from '../core/errors.js';
import type { Action } from './actions.js';
import { expandRerunIds } from './results.js';
import { getIncludedMutants } from './selectors.js';
import type { Services } from './services.js';
import type { State, Task } from './state.js';

export interface TaskContext {
  services: Services;
  getState(): State;
  dispatch(action: Action): void;
  /** Leaves the alternate screen and raw mode while `callback` runs. */
  suspendTerminal(callback: () => Promise<void>): Promise<void>;
  createRunSignal(): AbortSignal;
}

const tickIntervalMs = 100;

/** Returns the action that reports the outcome of `task`. A `UserError` becomes an action; other errors propagate. */
export async function executeTask(task: Task, context: TaskContext): Promise<Action | undefined> {
  try {
    return await callService(task, context);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { message } = error;
    return task.type === 'record-known-gap'
      ? { type: 'known-gap-failed', before: task.before, message }
      : { type: 'task-failed', message };
  }
}

async function callService(task: Task, context: TaskContext): Promise<Action | undefined> {
  const { services } = context;
  const { mutants } = context.getState();
  switch (task.type) {
    case 'run':
      return runMutants(task.rerunIds, context);
    case 'search-example': {
      using _tickTimer = startTicking(context);
      const { example, search } = await services.searchExample(task.survivor, context.createRunSignal());
      return { type: 'search-ended', survivor: { ...task.survivor, example, search } };
    }
    case 'save': {
      const isSaved = await services.savePlan(task.path, mutants, task.overwrite);
      return { ...task, type: isSaved ? 'saved' : 'save-conflict' };
    }
    case 'edit-text': {
      let { text } = task;
      await runSuspended(context, async () => {
        text = await services.editText(task.text, task.mutant.file);
      });
      return { ...task, type: 'text-edited', text };
    }
    case 'open-file':
      return runSuspended(context, () => services.openFile(task.file, task.line));
    case 'suspend':
      return runSuspended(context, async () => {
        // Signal the whole process group, as the terminal's Ctrl-Z does: the parent may be npx.
        process.kill(0, 'SIGTSTP');
        // A stopped job receives no SIGWINCH, so make Node read the window size again.
        process.kill(process.pid, 'SIGWINCH');
      });
    case 'substitute': {
      const files = new Set(mutants.filter(({ helper }) => helper?.name === task.helper).map(({ file }) => file));
      const proposals = await services.proposeSubstitutions(task.helper, task.substitute, [...files]);
      reloadSources(context);
      return { ...task, type: 'substitutions-proposed', proposals };
    }
    case 'record-known-gap':
      await services.recordKnownGap(task.after);
      return undefined;
    case 'read-log':
      return { type: 'log-read', title: task.title, text: await services.readLog(task.path) };
    case 'read-baseline-log': {
      const tail = await services.readBaselineTail(task.path);
      return { type: 'log-read', title: task.title, text: [tail.trimEnd(), task.detail].filter(Boolean).join('\n\n') };
    }
    case 'list-files':
      return { type: 'files-listed', subject: task.subject, files: await services.listFiles() };
    case 'read-source':
      reloadSources(context, [task.file]);
      return { type: 'file-selected', file: task.file };
  }
}

function reloadSources(context: TaskContext, files = [...context.getState().sources.keys()]): void {
  const sources = new Map(files.map((file) => [file, context.services.readSource(file)]));
  context.dispatch({ type: 'sources-read', sources });
}

/** Reloads the sources afterwards, because the user can edit any file while the TUI is suspended. */
async function runSuspended(context: TaskContext, callback: () => Promise<void>): Promise<undefined> {
  await context.suspendTerminal(callback).finally(() => reloadSources(context));
}

function startTicking(context: TaskContext): Disposable {
  const startTime = performance.now();
  return setInterval(
    () => context.dispatch({ type: 'tick', elapsedSeconds: (performance.now() - startTime) / 1000 }),
    tickIntervalMs,
  );
}

async function runMutants(requestedIds: string[] | undefined, context: TaskContext): Promise<Action> {
  reloadSources(context);
  const rerunIds = requestedIds && expandRerunIds(context.getState(), requestedIds);
  const mutants = getIncludedMutants(context.getState()).filter(({ id }) => rerunIds?.includes(id) ?? true);
  using _tickTimer = startTicking(context);
  const results = await context.services.runMutants(mutants, {
    isRerun: rerunIds !== undefined,
    signal: context.createRunSignal(),
    onEvent: (event) => context.dispatch({ type: 'run-event', event }),
  });
  return { type: 'run-ended', results, rerunIds };
}
