import path from 'node:path';
import { LineIndex } from '../../core/text.js';
import { createIgnoreCommentFilter } from '../../syntax/ignore-comments.js';
import type { FileAnalysis, Mutator } from '../../syntax/language.js';
import { type Draft, getTextKey } from '../../syntax/mutant.js';
import type { Span } from '../../syntax/syntax-node.js';
import { parseTemplate } from './compilers.js';
import type { TemplateMutation, TemplateOperator, TemplateSite } from './sites.js';

interface TemplateDraft extends Draft {
  source: { file: string; text: string };
  mutation: TemplateMutation;
}

/** Returns the parts of a component outside its script and style blocks. */
function listMarkupSpans(text: string): Span[] {
  const blocks = [...text.matchAll(/<(script|style)\b[\s\S]*?<\/\1\s*>\s*/g)];
  const starts = [0, ...blocks.map((block) => block.index + block[0].length)];
  return starts
    .map((start, index) => ({ start, end: blocks[index]?.index ?? text.length }))
    .filter(({ start, end }) => start < end);
}

function findNewSites(sites: TemplateSite[], oldSites: TemplateSite[]): TemplateSite[] {
  const getKey = ({ kind, text }: TemplateSite): string => `${kind} ${text.replace(/\s/g, '').replaceAll('"', "'")}`;
  const remaining = Map.groupBy(oldSites, getKey);
  return sites.filter((site) => !remaining.get(getKey(site))?.pop());
}

function analyzeTemplate(
  root: string,
  file: string,
  text: string,
  oldText: string | undefined,
): FileAnalysis<TemplateDraft> {
  const absolutePath = path.resolve(root, file);
  const source = { file, text };
  try {
    const [sites, oldSites] = [parseTemplate(absolutePath, text), oldText ? parseTemplate(absolutePath, oldText) : []];
    const newSites = findNewSites(sites, oldSites);
    const getMarkup = (component: string): string =>
      listMarkupSpans(component)
        .map(({ start, end }) => component.slice(start, end).replace(/<!--[\s\S]*?-->|\s/g, ''))
        .join('');
    // A change to static markup, or a deletion, has no site.
    const needsHunks = newSites.length === 0 && getMarkup(text) !== getMarkup(oldText ?? '');
    return {
      file,
      changedRegions: newSites,
      unparsedSpans: needsHunks ? listMarkupSpans(text) : undefined,
      runOperator: (operator: TemplateOperator) =>
        newSites
          .flatMap((site) => [...(operator.mutateTemplate?.(site, { options: operator.options ?? {} }) ?? [])])
          .map((mutation) => ({ operator, mutation, source })),
    };
  } catch {
    // The project has no compiler installed, or the template does not parse.
    return { file, changedRegions: [], unparsedSpans: listMarkupSpans(text), runOperator: () => [] };
  }
}

export const templateMutator: Mutator<TemplateDraft> = {
  filters: [createIgnoreCommentFilter((draft: TemplateDraft) => draft.source)],
  async *analyzeDiff(files, { root }) {
    for (const { path: file, text, old, shouldMutate } of files) {
      if (shouldMutate && text !== undefined) yield analyzeTemplate(root, file, text, old?.text);
    }
  },
  analyzeExample: ({ file, before, after }) => analyzeTemplate('.', file, after, before),
  renderDraft: ({ source: { file, text }, mutation: { edit } }) => ({
    file,
    edits: [edit],
    span: edit,
    keys: [getTextKey(text, [edit])],
  }),
  locateDraft: ({ source: { file, text }, mutation }) => ({
    file,
    line: new LineIndex(text).getPosition(mutation.edit.start).line,
  }),
};
