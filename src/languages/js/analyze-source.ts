import type { FileAnalysis, GeneratorContext } from '../../syntax/language.js';
import type { Draft } from '../../syntax/mutant.js';
import { walkTree } from '../../syntax/syntax-node.js';
import { isIgnoredForCoverage } from './analysis/coverage-hints.js';
import { createLoggingPredicate } from './analysis/logging.js';
import { findChangedRegions } from './changed-regions.js';
import { createGapLabeler } from './gap-label.js';
import { findModifierChanges } from './modifier-changes.js';
import type { HelperConfig } from './modules/helper-config.js';
import type { ModuleGraph } from './modules/module-graph.js';
import type { CodeOperator, Context, Mutation } from './operator.js';
import { type Edit, getEditTarget } from './render/edits.js';
import type { Code, Source } from './tree/code.js';

/** The state that all files of one run share. */
export interface AnalysisContext extends GeneratorContext {
  helpers: HelperConfig;
  /** A changed test spies on `console.warn`, so warnings count as behaviour and not as logging. */
  isWarningTested: boolean;
  /** Returns the calls of the top-level function `definition` in other source files, once those have been searched. */
  findOtherCalls?(definition: Code): Code[];
  /** Returns the comment that a mutant of `file` needs so that it passes the suite's type check, if the suite has one. */
  getTypeCheckComment?(file: string): string | undefined;
}

/** The state that all drafts of one file share. */
interface FileContext {
  source: Source;
  modules: ModuleGraph;
  isInLogging(code: Code): boolean;
  getGapLabel(target: Code): string | undefined;
  getTypeCheckComment: AnalysisContext['getTypeCheckComment'];
}

export interface CodeDraft extends Draft {
  mutation: Mutation;
  /** The node for which `mutate` was called. */
  code: Code;
  /** The node that the first edit replaces, or for an insertion the list's parent. */
  target: Code;
  file: FileContext;
}

export function listChanges(source: Source): Code[] {
  const changes: Code[] = [];
  walkTree(source.root, (code) => {
    // An unchanged node counts if it replaced another node.
    if (code.change !== 'same' || (code.was && code.was !== code.old)) changes.push(code);
    return code.change !== 'same';
  });
  return changes;
}

function createOperatorContext(
  operator: CodeOperator,
  changes: Code[],
  { helpers, reportWarning, findOtherCalls }: AnalysisContext,
): Context {
  return {
    options: operator.options ?? {},
    changes,
    originOf: (code) => helpers.modules.resolveOrigin(code),
    findCalls(definition) {
      const references = (definition.parent?.child('id') ?? definition.child('id'))?.binding?.references ?? [];
      const ownCalls = references
        .filter((use) => use.role === 'callee' && !definition.contains(use))
        .map((use) => use.parent as Code);
      return [...ownCalls, ...(findOtherCalls?.(definition) ?? [])];
    },
    createReference: (site, target) => helpers.modules.createReference(site, target),
    isSwept: (callee) => helpers.getSweptName(callee) !== undefined,
    getSubstitute(callee) {
      const name = helpers.getSubstituteName(callee);
      const reference = name === undefined ? undefined : helpers.referenceSubstitute(callee, name);
      if (name && !reference) {
        reportWarning(
          `The substitute ${name} is not used in ${callee.source.file}: it is not in scope there, and no file exports it.`,
        );
      }
      return reference;
    },
  };
}

export function analyzeSource(
  source: Source,
  changes: Code[],
  analysisContext: AnalysisContext,
): FileAnalysis<CodeDraft> {
  const { helpers, isWarningTested, shouldExplain, getTypeCheckComment } = analysisContext;
  const isInLogging = createLoggingPredicate(isWarningTested);
  const file = { source, modules: helpers.modules, isInLogging, getGapLabel: createGapLabeler(), getTypeCheckComment };
  // Filters drop every mutant of an excluded node. It is visited last, so that explaining cannot change the plan.
  const selectNodes = (nodes: Code[]): Code[] => {
    const groups = Object.groupBy(nodes, (code) =>
      isInLogging(code) || isIgnoredForCoverage(code) ? 'excluded' : 'included',
    );
    return [...(groups.included ?? []), ...((shouldExplain && groups.excluded) || [])];
  };
  const changedNodes = selectNodes(changes);
  const sweptNodes = helpers.findSweptUses(source).map((use) => (use.role === 'callee' ? (use.parent as Code) : use));
  const allNodes = sweptNodes.length > 0 ? selectNodes([...new Set([...changes, ...sweptNodes])]) : changedNodes;

  return {
    file: source.file,
    changedRegions: [...findChangedRegions(changes), ...findModifierChanges(source)],
    *runOperator(operator: CodeOperator) {
      const context = createOperatorContext(operator, changes, analysisContext);
      const createDraft = (code: Code, mutation: Mutation): CodeDraft => ({
        operator,
        mutation,
        code,
        target: getEditTarget(Array.isArray(mutation.edit) ? (mutation.edit[0] as Edit) : mutation.edit),
        file,
        alternative: mutation.alternative && createDraft(code, mutation.alternative),
      });
      const kinds = operator.kinds && new Set(operator.kinds);
      for (const code of operator.sweeps ? allNodes : changedNodes) {
        if (kinds && !kinds.has(code.kind)) continue;
        for (const mutation of operator.mutate?.(code, context) ?? []) yield createDraft(code, mutation);
      }
    },
  };
}
