import {
  type Code,
  defineFilter,
  defineOperator,
  formatCallName,
  isBoolean,
  isInBooleanContext,
  quote,
  replace,
} from 'diff-mutant/operator';
import { rejectErrorMessage, rejectStyling } from './filters/presentation.js';
import { rejectRearrangedExpression } from './filters/refactorings.js';
import { isBuiltInMethod } from './shared/methods.js';
import { isConstantOperand } from './shared/values.js';

/** Whether the value of `code` is only stored, passed on or compared, so that the code also runs with another value. */
function isUsedOpaquely(code: Code, isReturnAllowed = false): boolean {
  const { parent, role } = code;
  if (!parent || isInBooleanContext(code)) return false;
  if (parent.is('AwaitExpression', 'ConditionalExpression', 'LogicalExpression'))
    return isUsedOpaquely(parent, isReturnAllowed);
  if (parent.is('VariableDeclarator')) {
    const uses = parent.child('id')?.binding?.references ?? [];
    return (
      uses.length > 0 &&
      uses.every((use) => use.role !== 'init' && (isUsedOpaquely(use, true) || isInBooleanContext(use)))
    );
  }
  if (parent.is('ReturnStatement')) return isReturnAllowed;
  return (
    /^(value|arguments|elements|expressions)$/.test(role) ||
    (parent.is('AssignmentExpression') && role === 'right') ||
    /^[!=]==?$/.test(parent.label)
  );
}

/** Returns the one argument that is data. The others may only be settings. */
function findInput(call: Code): Code | undefined {
  const [input, ...settings] = call.list('arguments');
  const isData =
    input?.is('Identifier', 'MemberExpression') &&
    !isConstantOperand(input) &&
    !input.binding?.declaration.is('Function', 'Class');
  return (isData || input?.binding?.isParameter) && settings.every(isConstantOperand) ? input : undefined;
}

const rejectLookup = defineFilter(
  'lookup',
  'The call fetches or builds a value that is of another kind than its argument.',
  (call: Code) =>
    /^(use[A-Z]|get|find|load|fetch|read|query|select|create|make|require|import|set|t$|\$t$)/.test(call.head ?? ''),
);

export default defineOperator({
  id: 'bypass-transform',
  summary: 'A new call whose result is only stored, passed on or compared is replaced by its argument.',
  rank: 62,
  kinds: ['CallExpression'],
  *mutate(code) {
    const callee = code.change === 'added' ? code.child('callee') : undefined;
    const input = callee?.path && !isBuiltInMethod(callee) && !isBoolean(code) ? findInput(code) : undefined;
    // Where the call replaced other code, the revert of that is the mutant.
    if (!input || !isUsedOpaquely(code) || (code.was && code.was !== input.old)) return;
    yield {
      claim: `${formatCallName(code)} bypassed: ${quote(input)} used as it is`,
      edit: replace(code, input),
      // It says nothing about the statement's own effect.
      complements: code.enclosingStatement?.is('ExpressionStatement'),
      // Any other mutant of the call, such as that of bypass-helper, knows more about it.
      unlessProbed: code,
      filters: [rejectLookup(code), rejectErrorMessage(code), rejectStyling(code), rejectRearrangedExpression(code)],
    };
  },
  examples: [
    {
      title: 'A secret is hashed before it is stored',
      after: 'function save(secret) { const digest = crypto.hash(secret); return store.put({ digest }); }',
      mutants: ['function save(secret) { const digest = secret; return store.put({ digest }); }'],
    },
    {
      title: 'A result that the code reads a property of',
      after: 'function name(text) { const url = split(text); return url.host; }',
      mutants: [],
    },
  ],
});
