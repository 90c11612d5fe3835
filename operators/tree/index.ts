import bypassHelper from './bypass-helper.js';
import bypassTransform from './bypass-transform.js';
import constantConditional from './constant-conditional.js';
import dropArgument from './drop-argument.js';
import dropResult from './drop-result.js';
import invertGuard from './invert-guard.js';
import removeCase from './remove-case.js';
import removeEntry from './remove-entry.js';
import removeFilter from './remove-filter.js';
import removeHandler from './remove-handler.js';
import removeMiddleware from './remove-middleware.js';
import removeStatement from './remove-statement.js';
import removeTerm from './remove-term.js';
import revertChange from './revert-change.js';
import revertDefault from './revert-default.js';
import type { TreeRule } from './rule.js';
import shiftBound from './shift-bound.js';

/** By operator id. */
export const treeRules: Record<string, TreeRule> = {
  'bypass-helper': bypassHelper,
  'bypass-transform': bypassTransform,
  'constant-conditional': constantConditional,
  'drop-argument': dropArgument,
  'drop-result': dropResult,
  'invert-guard': invertGuard,
  'remove-case': removeCase,
  'remove-entry': removeEntry,
  'remove-filter': removeFilter,
  'remove-handler': removeHandler,
  'remove-middleware': removeMiddleware,
  'remove-statement': removeStatement,
  'remove-term': removeTerm,
  'revert-change': revertChange,
  'revert-default': revertDefault,
  'shift-bound': shiftBound,
};
