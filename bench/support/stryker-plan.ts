import { traverseFast } from '@babel/types';
import type { MutantResult, MutationTestResult } from 'mutation-testing-report-schema';
import type { Mutant, Plan } from '../../src/core/plan.js';
import { applyEdits, LineIndex, type TextEdit } from '../../src/core/text.js';
import { parseScript } from '../../src/languages/js/parser/parse-script.js';
import { getScratchPath, saveJson } from './scratch.js';

function isSingleNode(file: string, source: string, edit: TextEdit, opening: string): boolean {
  const start = edit.start + opening.length;
  const end = edit.start + edit.text.length - (opening ? 1 : 0);
  let found = false;
  try {
    traverseFast(parseScript(file, applyEdits(source, [edit])), (node) => {
      found ||= node.start === start && node.end === end && (!opening || node.extra?.parenthesized === true);
    });
  } catch {
    return false;
  }
  return found;
}

/** Stryker swaps tree nodes. Spliced in as text, `a || b` under `&&` would bind another way. */
function parenthesizeIfNeeded(file: string, source: string, edit: TextEdit): string {
  // An empty statement, which a semicolon-free line before it takes as its own terminator.
  if (edit.text === ';') return edit.text;
  for (const opening of ['', '(', ';(']) {
    const text = opening ? `${opening}${edit.text})` : edit.text;
    if (isSingleNode(file, source, { ...edit, text }, opening)) return text;
  }
  throw new Error(`Cannot splice ${edit.text} into ${file} at offset ${edit.start}`);
}

function toEntry(file: string, source: string, mutant: MutantResult): Mutant {
  const lines = new LineIndex(source);
  const { start: from, end: to } = mutant.location;
  const start = lines.startOf(from.line) + from.column - 1;
  const end = lines.startOf(to.line) + to.column - 1;
  const replacement = parenthesizeIfNeeded(file, source, { start, end, text: mutant.replacement ?? '' });
  const original = source.slice(start, end);
  const lineStart = lines.startOf(from.line);
  const next = source.indexOf(original, start + 1);
  const unique = source.indexOf(original, lineStart) === start && (next === -1 || next >= lines.startOf(from.line + 1));
  const before = unique ? '' : source.slice(lineStart, start).trimStart();
  const after = unique ? '' : source.slice(end, lines.startOf(to.line + 1)).trimEnd();
  return {
    id: `stryker-${mutant.id}`,
    operator: mutant.mutatorName,
    decision: 'accept',
    file,
    line: from.line,
    find: before + original + after,
    replace: before + replacement + after,
  };
}

export function getStrykerPlanFile(name: string): string {
  return getScratchPath(`${name}.stryker-plan.json`);
}

export function saveStrykerPlan(name: string, report: MutationTestResult): void {
  const mutants = Object.entries(report.files)
    .toSorted(([a], [b]) => a.localeCompare(b))
    .flatMap(([file, { source, mutants: inFile }]) =>
      inFile
        .filter(({ status }) => status !== 'Ignored')
        .toSorted((a, b) => Number(a.id) - Number(b.id))
        .map((mutant) => toEntry(file, source, mutant)),
    );
  saveJson(getStrykerPlanFile(name), { version: 1, mutants } satisfies Plan);
}
