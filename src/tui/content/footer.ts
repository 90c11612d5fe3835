import { getBindings } from '../reducer/bindings.js';
import type { PromptSubject, State } from '../state.js';
import { countRows, type Span } from './text.js';

interface FooterContent {
  title?: string;
  /** The prefix of the text field. */
  label?: string;
  /** Shown instead of `state.message`. */
  error?: string;
  /** Maps each key to its description, in display order. */
  hints: Record<string, string>;
}

function getPromptContent(subject: PromptSubject, knownGapsFile: string): FooterContent {
  switch (subject.kind) {
    case 'search':
      return { title: 'Search files, claims, code and operators', label: ' / ', hints: { enter: 'keep the filter' } };
    case 'replacement':
      return { title: 'Replace with', label: ' + ', hints: { enter: 'keep', 'ctrl+u': 'clear', 'ctrl+o': '$EDITOR' } };
    case 'substitute':
      return { title: `Call this instead of ${subject.helper}()`, hints: { enter: 'change all', 'ctrl+u': 'clear' } };
    case 'known-gap':
      return { title: 'Why is this gap acceptable?', hints: { enter: `add to ${knownGapsFile}` } };
    case 'save':
      return { title: 'Save the plan as', hints: { enter: 'save' } };
  }
}

export function getFooterContent(state: State): FooterContent {
  const { overlay } = state;
  if (state.activeRun) return { hints: { esc: 'stop and triage', 'ctrl+c': 'stop and print the report' } };
  switch (overlay?.kind) {
    case 'prompt': {
      const content = getPromptContent(overlay.subject, state.settings.knownGapsFile);
      return { ...content, error: overlay.error, hints: { ...content.hints, esc: 'cancel' } };
    }
    case 'picker': {
      const title = overlay.subject.kind === 'line' ? 'Type a line number, or words to filter by' : 'Type to filter';
      return { title, hints: { '↑↓': 'move', enter: 'choose', esc: 'cancel' } };
    }
    case 'pager':
      return { hints: { '↑↓': 'scroll', space: 'page', 'g/G': 'top/end', q: 'close' } };
    case 'confirm-quit':
      return {
        error: 'The plan has unsaved changes. Quit anyway?',
        hints: { y: 'quit', s: 'save and quit', n: 'stay' },
      };
    case 'confirm-overwrite':
      return { error: `${overlay.path} holds a different plan. Replace it?`, hints: { y: 'replace', n: 'new name' } };
  }
  const hints = getBindings(state).map(({ keys, hint }) => [keys[0], typeof hint === 'function' ? hint(state) : hint]);
  return { hints: Object.fromEntries(hints.filter(([, hint]) => hint)) };
}

/** Omits hints that do not fit in `columns`, but never the last two, which show how to leave. */
export function formatHints(hints: [string, string][], columns: number): Span[] {
  const spans = hints.flatMap(([key, description]) => [{ text: ` ${key}`, bold: true }, { text: ` ${description} ` }]);
  const isTooWide = hints.length > 2 && countRows({ spans }, columns) > 1;
  return isTooWide ? formatHints(hints.toSpliced(-3, 1), columns) : spans;
}
