import { LineIndex } from '../../core/text.js';
import { createIgnoreCommentFilter } from '../../syntax/ignore-comments.js';
import type { ChangedRegion, FileAnalysis, Mutator } from '../../syntax/language.js';
import type { Draft } from '../../syntax/mutant.js';
import { copySpan, walkTree } from '../../syntax/syntax-node.js';
import { DiffIndex, type TreeVersions } from './diff-index.js';
import { isInLogging } from './noise.js';
import type { TreeMutation, TreeOperator } from './operator.js';
import { loadParser } from './parse-tree.js';
import { renderMutation } from './render-mutation.js';
import type { Grammar, TreeNode } from './tree-node.js';

interface TreeDraft extends Draft {
  node: TreeNode;
  mutation: TreeMutation;
  index: DiffIndex;
}

function listChanges(root: TreeNode): TreeNode[] {
  const changes: TreeNode[] = [];
  walkTree(root, (node) => {
    if (node.change === 'same' || node.isUnparsed || node.is('import')) return false;
    return changes.push(node);
  });
  return changes;
}

/** Each new simple statement or condition is a region. In an old one, each outermost new expression is. */
function listChangedRegions(changes: TreeNode[]): ChangedRegion[] {
  const isUnit = (node: TreeNode): boolean =>
    node.role === 'condition' ||
    ((node.category === 'statement' || node.is('attribute_item') || node.parent?.is('block') === true) &&
      !node.is('type', 'pass_statement') &&
      node.findAll((part) => part.is('block', 'type')).length === 0);
  const isInCode = (node: TreeNode): boolean =>
    Boolean(
      node.closest((ancestor) => ancestor.is('function', 'assignment', 'declaration', 'statement', 'attribute_item')),
    );
  return changes.flatMap((node) => {
    const unit = node.closest(isUnit);
    const isOutermost = node.change === 'added' ? node === unit || node.parent?.change !== 'added' : node.isRelabeled;
    return unit && isOutermost && isInCode(node) && !isInLogging(node)
      ? { ...copySpan(node), scope: copySpan(unit) }
      : [];
  });
}

/** A deleted statement or method is reported at its neighbour. A top-level definition goes together with its uses. */
function listDeletionRegions(changes: TreeNode[]): ChangedRegion[] {
  const isDeleted = (old: TreeNode): boolean =>
    !old.current && !old.is('import', 'pass_statement') && !isInLogging(old);
  return changes
    .filter((node) => node.old && node.is('block', 'declaration_list'))
    .flatMap((block) =>
      block.gaps('items').flatMap(({ olds, news, previous, next }) => {
        const { start, text } = next ?? previous ?? block;
        const region = { start, end: start + (text.split('\n')[0] ?? '').trimEnd().length, scope: copySpan(block) };
        return news.length === 0 && olds.some(isDeleted) ? region : [];
      }),
    );
}

function analyzeFile({ root }: TreeVersions, index: DiffIndex): FileAnalysis<TreeDraft> {
  const changes = listChanges(root);
  const findDefinition = (call: TreeNode): TreeNode | undefined => index.findDefinition(call);
  const createDraft = (operator: TreeOperator, node: TreeNode, mutation: TreeMutation): TreeDraft => {
    return {
      operator,
      node,
      mutation,
      index,
      alternative: mutation.alternative && createDraft(operator, node, mutation.alternative),
    };
  };
  return {
    file: root.source.file,
    changedRegions: [...listChangedRegions(changes), ...listDeletionRegions(changes)],
    unparsedSpans: root.findAll(({ isUnparsed, parent }) => isUnparsed && !parent?.isUnparsed).map(copySpan),
    *runOperator(operator: TreeOperator) {
      const context = { options: operator.options ?? {}, findDefinition };
      for (const node of operator.mutateTree ? changes : [])
        for (const mutation of operator.mutateTree?.(node, context) ?? []) yield createDraft(operator, node, mutation);
    },
  };
}

export async function createTreeMutator(grammar: Grammar): Promise<Mutator<TreeDraft>> {
  const parseTree = await loadParser(grammar);
  const parseVersions = (file: string, oldText = '', text = ''): TreeVersions => ({
    oldRoot: parseTree(file, oldText),
    root: parseTree(file, text),
  });
  const getTarget = ({ mutation: { edit } }: TreeDraft): TreeNode => edit.nodes[0] ?? edit.previous ?? edit.parent;
  return {
    filters: [
      createIgnoreCommentFilter((draft: TreeDraft) => draft.node.source),
      {
        name: 'logging',
        reason: 'The code only logs.',
        matches: ({ draft }) => draft.mutation.edit.nodes.length > 0 && draft.mutation.edit.nodes.every(isInLogging),
      },
    ],
    async *analyzeDiff(files) {
      const versions = files.map(({ path, old, text }) => parseVersions(path, old?.text, text));
      const index = new DiffIndex(versions);
      for (const [position, { shouldMutate, text }] of files.entries())
        if (shouldMutate && text !== undefined) yield analyzeFile(versions[position] as TreeVersions, index);
    },
    analyzeExample({ file, before, after, files = {} }) {
      const versions = parseVersions(file, before, after);
      const others = Object.entries(files).map(([name, text]) => parseVersions(name, text, text));
      return analyzeFile(versions, new DiffIndex([versions, ...others]));
    },
    renderDraft: ({ mutation, index }) => renderMutation(mutation, index),
    locateDraft(draft) {
      const { source, start } = getTarget(draft);
      return { file: source.file, line: new LineIndex(source.text).getPosition(start).line };
    },
    getGapLabel(draft) {
      const branch = getTarget(draft).closest((node) => node.is('if') && node.change === 'added');
      const condition = branch?.child('condition')?.text.replace(/\s+/g, ' ');
      return condition && !draft.mutation.helper ? `the branch on \`${condition}\`` : undefined;
    },
  };
}
