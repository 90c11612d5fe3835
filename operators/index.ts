import type { Operator } from 'diff-mutant/operator';
import bypassHelper from './bypass-helper/index.js';
import bypassTransform from './bypass-transform.js';
import constantConditional from './constant-conditional.js';
import dropArgument from './drop-argument.js';
import dropKeyPart from './drop-key-part.js';
import dropResult from './drop-result.js';
import emptyLoop from './empty-loop.js';
import invertGuard from './invert-guard.js';
import overreach from './overreach.js';
import removeAwait from './remove-await.js';
import removeCase from './remove-case.js';
import removeEntry from './remove-entry.js';
import removeFallback from './remove-fallback.js';
import removeFilter from './remove-filter.js';
import removeHandler from './remove-handler.js';
import removeMiddleware from './remove-middleware.js';
import removeOptionalChain from './remove-optional-chain.js';
import removeProp from './remove-prop.js';
import removeRule from './remove-rule.js';
import removeStatement from './remove-statement.js';
import removeStep from './remove-step.js';
import removeTerm from './remove-term.js';
import revertChange from './revert-change/index.js';
import revertDefault from './revert-default.js';
import revertHelper from './revert-helper.js';
import shiftBound from './shift-bound.js';
import { treeRules } from './tree/index.js';
import { addTreeRule } from './tree/rule.js';
import trimRegex from './trim-regex.js';

export const builtInOperators: readonly Operator[] = [
  invertGuard,
  dropArgument,
  revertDefault,
  constantConditional,
  removeFilter,
  bypassHelper,
  revertChange,
  removeStatement,
  removeAwait,
  removeHandler,
  removeCase,
  removeEntry,
  removeProp,
  removeFallback,
  removeOptionalChain,
  removeStep,
  shiftBound,
  trimRegex,
  overreach,
  dropResult,
  removeTerm,
  dropKeyPart,
  bypassTransform,
  removeMiddleware,
  removeRule,
  emptyLoop,
  revertHelper,
].map((operator) => addTreeRule(operator, treeRules[operator.id]));
