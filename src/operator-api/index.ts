// The plug-in API. docs/plugins.md documents every name, and a test checks that it does.
export {
  containsAssignment,
  getAtomicConditions,
  getFilterPredicate,
  getIdentityElement,
  getNullCheckedValue,
  getOperands,
  isBoolean,
  isGuard,
  isInBooleanContext,
  isJump,
  isNullGuard,
} from '../languages/js/analysis/conditions.js';
export { isIgnoredForCoverage } from '../languages/js/analysis/coverage-hints.js';
export { areEquivalent, findNewClauses } from '../languages/js/analysis/equivalence.js';
export { isLoggingOnly } from '../languages/js/analysis/logging.js';
export { isExtractedOrInlined } from '../languages/js/analysis/refactoring.js';
export { getConstantValue, isAssignmentTarget } from '../languages/js/analysis/variables.js';
export { formatCallName } from '../languages/js/claims.js';
export { getImport, getRequiredModule } from '../languages/js/modules/imports.js';
export type { Origin, Reference } from '../languages/js/modules/module-graph.js';
export type { Context, Mutation } from '../languages/js/operator.js';
export { createLiteral, type Edit, type Piece, remove, replace, replaceItems } from '../languages/js/render/edits.js';
export type { Binding, Code, Kind } from '../languages/js/tree/code.js';
export type { TemplateMutation, TemplateSite } from '../languages/template/sites.js';
export type { Hunk } from '../languages/text/hunks.js';
export type { HunkMutation } from '../languages/text/mutator.js';
export { findHunkReverts } from '../languages/text/reverts.js';
export { getCalleeText, isInLogging } from '../languages/tree-sitter/noise.js';
export type { TreeContext, TreeMutation } from '../languages/tree-sitter/operator.js';
export type { TreeEdit, TreeNode } from '../languages/tree-sitter/tree-node.js';
export { quote } from '../syntax/claims.js';
export type { Filter } from '../syntax/mutant.js';
export type { Example } from '../syntax/operator.js';
export { defineFilter } from './define-filter.js';
export { defineOperator, type Operator } from './define-operator.js';
export { generateExampleMutants, loadGrammars, testExample, testOperator } from './test-operator.js';
