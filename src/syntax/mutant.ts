import type { Proposal } from '../core/proposal.js';
import type { TextEdit } from '../core/text.js';
import type { OperatorMetadata } from './operator.js';
import type { Span } from './syntax-node.js';

/** Why a mutant was dropped, as `mutant plan --explain` shows it. */
export interface DropReason {
  /** Lower case, with hyphens. */
  name: string;
  /** One sentence. */
  reason: string;
}

/** A named rule. A mutant for which `matches` is truthy is dropped. */
export interface MutantFilter<Input> extends DropReason {
  matches(input: Input): unknown;
}

/** A filter that an operator has bound to the nodes of one mutation. */
export type Filter = MutantFilter<void>;

/** The language-neutral fields of what an operator yields. */
export interface MutationMetadata {
  /** Describes the mutant in one line. */
  claim: string;
  /** Overrides the operator's rank. */
  rank?: number | undefined;
  /** The first that matches drops the mutant. Falsy entries are ignored. */
  filters?: readonly (Filter | false | undefined)[];
}

/** A mutation as an operator yielded it, before it is rendered. A language adds the fields that it needs. */
export interface Draft {
  operator: OperatorMetadata;
  mutation: MutationMetadata;

  /** Is used instead if this draft cannot be rendered. */
  alternative?: this | undefined;
}

/** The input of deduplication. It holds no syntax tree. */
export interface Candidate extends Proposal {
  /** The code that it mutates. */
  span: Span;
  /** Candidates of one file that share a key are duplicates. The first is from `getTextKey`. */
  keys: string[];
  /** Makes it a fallback: it is kept only if no other mutant lies in this span. */
  fallbackScope?: Span | undefined;
  /** It is too broad to count as a mutant of its span, so it never displaces another candidate. */
  isSupplementary?: boolean | undefined;
  /** It reverts several changes at once, so it tests none of them by itself. */
  isComposite?: boolean | undefined;
  /** It is dropped unless this many candidates have the same mutated text. */
  minOccurrences?: number | undefined;
}

/** The fields of a candidate that depend on the language. */
export type RenderedMutant = Omit<Candidate, 'operator' | 'claim' | 'rank'>;

/** Returns a key that is equal for any two sets of edits that give the same text, apart from white space. */
export function getTextKey(text: string, edits: TextEdit[]): string {
  const minimalEdits = edits.map(({ start, end, text: inserted }) => {
    let prefix = 0;
    let suffix = 0;
    const maxLength = Math.min(end - start, inserted.length);
    while (prefix < maxLength && text[start + prefix] === inserted[prefix]) prefix++;
    while (prefix + suffix < maxLength && text[end - 1 - suffix] === inserted[inserted.length - 1 - suffix]) suffix++;
    return `${start + prefix}-${end - suffix}:${inserted.slice(prefix, inserted.length - suffix).replace(/\s+/g, ' ')}`;
  });
  return minimalEdits.sort().join('|');
}
