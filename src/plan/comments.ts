import { findNodeAtLocation, parseTree, visit } from 'jsonc-parser';
import type { Plan } from '../core/plan.js';
import { toLf } from './outline.js';

export interface Comment {
  text: string;
  /** The index of the entry that contains the comment, shares its line or follows it; -1 if there is none. */
  entry: number;
}

export function parseComments(planText: string): Comment[] {
  const text = planText.replace(/^\uFEFF/, ' ');
  const ranges: { offset: number; length: number }[] = [];
  visit(text, { onComment: (offset, length) => void ranges.push({ offset, length }) });
  const tree = ranges.length > 0 ? parseTree(text) : undefined;
  const list = tree && findNodeAtLocation(tree, ['mutants']);
  return ranges.map(({ offset, length }) => {
    const lineStart = text.lastIndexOf('\n', offset);
    const entries = list && offset > list.offset ? (list.children ?? []) : [];
    const entry = entries.findIndex((node) => node.offset + node.length > lineStart);
    return { text: toLf(text.slice(offset, offset + length)), entry };
  });
}

/** Inserts each comment above its entry of `previousPlan`, or at the top if that entry is not in `plan`. */
export function insertComments(formatted: string, plan: Plan, comments: Comment[], previousPlan: Plan): string {
  const ids = new Set(plan.mutants.map(({ id }) => id));
  const byId = new Map<string | undefined, string[]>();
  for (const { text, entry } of comments) {
    const id = previousPlan.mutants[entry]?.id;
    const owner = id !== undefined && ids.has(id) ? id : undefined;
    byId.getOrInsert(owner, []).push(text);
  }
  const formatComments = (id: string | undefined, indent: string): string =>
    (byId.get(id) ?? []).map((text) => `${indent}${text}\n`).join('');
  let next = 0;
  const entryOpening = /^ {4}\{$/gm;
  return (
    formatComments(undefined, '') +
    formatted.replace(entryOpening, (line) => formatComments(plan.mutants[next++]?.id, '    ') + line)
  );
}
