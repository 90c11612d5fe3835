import type { Mutant } from '../../core/plan.js';
import { formatSurvivalReason, isFinding } from '../../reporters/findings.js';
import { getVerdict, locateInSources } from '../selectors.js';
import type { State } from '../state.js';
import { formatDiff } from './diff.js';
import type { Line, Style } from './text.js';

export const maxContextLineCount = 8;

function formatField(label: string, text: string | undefined, style: Style = {}): Line[] {
  return text ? [{ gutter: { text: ` ${label}: `, dimColor: true }, spans: [{ text, ...style }] }] : [];
}

function explainVerdict(state: State, mutant: Mutant): string | undefined {
  const verdict = state.screen === 'triage' ? getVerdict(state, mutant) : undefined;
  if (!verdict || !state.results || !isFinding(verdict)) return verdict?.detail;
  return formatSurvivalReason({ ...verdict, reachedBy: undefined }, state.results);
}

/** The lines above the diff. */
export function formatSummary(state: State, mutant: Mutant): Line[] {
  return [
    ...(mutant.claim ? [{ gutter: { text: ' ' }, spans: [{ text: mutant.claim, bold: true }] }] : []),
    ...formatField(mutant.decision === 'known-gap' ? 'Known gap' : 'Note', mutant.note, { color: 'cyan' }),
    ...formatField('Why', explainVerdict(state, mutant)),
  ];
}

/** The lines below the diff. */
export function formatMetadata(state: State, mutant: Mutant): Line[] {
  const verdict = state.screen === 'triage' ? getVerdict(state, mutant) : undefined;
  return [
    ...formatField('Caught by', verdict?.caughtBy?.join(', ')),
    ...formatField('Reached by', verdict?.reachedBy?.join(', ')),
    ...formatField('Base had', mutant.was),
  ];
}

export function formatPatch(state: State, mutant: Mutant, contextLineCount: number): Line[] {
  const located = locateInSources(state, mutant);
  if (!('stale' in located)) {
    return [...located.patch].flatMap(([file, edits]) => {
      const source = located.sources.get(file) ?? '';
      if (file === mutant.file) return formatDiff(source, edits, contextLineCount);
      return [...formatField('Also edits', file, { bold: true }), ...formatDiff(source, edits, 0)];
    });
  }
  const formatCode = (sign: string, code: string, color: Style['color']): Line[] =>
    code.split('\n').map((text) => ({ gutter: { text: ` ${sign} `, color }, spans: [{ text, color }] }));
  return [
    ...formatField('Stale', located.stale, { color: 'magenta' }),
    ...formatCode('-', mutant.find, 'red'),
    ...formatCode('+', mutant.replace, 'green'),
  ];
}

export function formatFullDetail(state: State, mutant: Mutant): Line[] {
  const patch = formatPatch(state, mutant, maxContextLineCount).map((line) => ({ ...line, isTruncated: false }));
  return [...formatSummary(state, mutant), { spans: [] }, ...patch, { spans: [] }, ...formatMetadata(state, mutant)];
}
