import { type Code, defineOperator, isBoolean, isInBooleanContext, quote, replace } from 'diff-mutant/operator';
import { rejectStyling, rejectVersion } from './filters/presentation.js';
import { rejectEquivalentRewrite, rejectExtractedOrInlined } from './filters/refactorings.js';
import { isConstant } from './shared/values.js';

/** Returns a description of `value` if it is a default, a fallback or a constant. */
function describeValue(value: Code): string | undefined {
  const { parent, role } = value;
  if (!parent?.old) return undefined;
  if (parent.is('AssignmentPattern') && role === 'right') return `The default of ${quote(parent.children[0] as Code)}`;
  const isFallback =
    /^(\?\?|\|\|)=?$/.test(parent.label) &&
    role === 'right' &&
    !isInBooleanContext(parent) &&
    !isBoolean(parent) &&
    !parent.isRelabeled;
  if (isFallback) return `The fallback for ${quote(parent.children[0] as Code)}`;
  if (!isConstant(value) || !value.was || !isConstant(value.was) || value.is('RegExpLiteral')) return undefined;
  const owner = parent.closest((code) => !code.is('ObjectProperty', 'ObjectExpression'));
  const isNamed =
    owner?.is('VariableDeclarator', 'ClassProperty', 'TSEnumMember') &&
    (role === 'init' || role === 'value' || role === 'initializer');
  return isNamed ? quote(parent.children[0] as Code) : undefined;
}

export default defineOperator({
  id: 'revert-default',
  summary: 'A changed parameter default, destructuring default, fallback or constant is reverted to its old value.',
  rank: 95,
  *mutate(code) {
    const { was } = code;
    const subject = was && code.category === 'expression' ? describeValue(code) : undefined;
    if (!was || !subject) return;
    // Swapped operands are reverted together, by revert-change.
    if (was.current?.parent === code.parent && was.current !== code) return;
    yield {
      claim: `${subject} reverted from ${quote(code)} to ${quote(was)}`,
      edit: replace(code, was),
      unlessProbed: code.contains(was.current) && code !== was.current ? code : undefined,
      filters: [
        rejectVersion(code),
        rejectStyling(code),
        rejectEquivalentRewrite(code),
        rejectExtractedOrInlined(code),
      ],
    };
  },
  examples: [
    {
      title: 'A parameter default',
      before: 'function retry(times = 3) {}',
      after: 'function retry(times = 5) {}',
      mutants: ['function retry(times = 3) {}'],
    },
    {
      title: 'A fallback',
      before: 'port = env.PORT ?? 80;',
      after: 'port = env.PORT ?? 8080;',
      mutants: ['port = env.PORT ?? 80;'],
    },
    {
      title: 'A constant',
      before: 'const TIMEOUT = 30 * 1000;',
      after: 'const TIMEOUT = 60 * 1000;',
      mutants: ['const TIMEOUT = 30 * 1000;'],
    },
    {
      title: 'The same value, written another way',
      before: 'const MAX = 1000;',
      after: 'const MAX = 1e3;',
      mutants: [],
    },
  ],
});
