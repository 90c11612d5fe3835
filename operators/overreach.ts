import { type Code, defineOperator, getConstantValue, replace } from 'diff-mutant/operator';
import { findHelperCall } from './shared/helper-calls.js';

// It removes only characters that no escaping scheme emits, so that tests of the escaping itself still pass.
const stripPunctuationCall = ".replace(/[,.!?()]|[^\\x00-\\x7f]/g, '')";
const stringMethodPattern =
  /^(replace|replaceAll|trim|trimStart|trimEnd|toLowerCase|toUpperCase|normalize|join|substring|String)$/;

function isStringValue(value: Code | undefined): boolean {
  if (!value) return false;
  if (value.is('CallExpression'))
    return (
      stringMethodPattern.test(value.head ?? '') ||
      (value.head === 'slice' && isStringValue(value.child('callee')?.child('object')))
    );
  const assigned = value.binding?.references.findLast(
    (use) => use.role === 'left' && use.parent?.is('AssignmentExpression'),
  );
  const source = assigned?.parent?.child('right') ?? getConstantValue(value);
  return !!source?.is('CallExpression') && stringMethodPattern.test(source.head ?? '');
}

export default defineOperator({
  id: 'overreach',
  summary: 'A string helper that is applied in bulk also damages ordinary punctuation and non-ASCII text.',
  rank: 80,
  options: { sites: 3 },
  sweeps: true,
  kinds: ['CallExpression'],
  *mutate(code, context) {
    const callee = findHelperCall(code, context)?.value && code.child('callee');
    const helper = callee && context.originOf(callee).value;
    const last = helper?.is('Function') ? helper.child('body')?.children.at(-1) : undefined;
    const result = last?.is('ReturnStatement') ? last.child('argument') : undefined;
    if (!result || !isStringValue(result)) return;
    yield {
      claim: `${helper?.name ?? callee?.text}() also strips punctuation and non-ASCII text`,
      edit: replace(result, result, stripPunctuationCall),
      minOccurrences: context.options.sites,
    };
  },
  examples: [
    {
      title: 'A sanitiser at three sites',
      files: { 'text.js': "export const clean = (s) => s.replace(/</g, '');" },
      before: 'row = [a, b, c];',
      after: "import { clean } from './text.js';\nrow = [clean(a), clean(b), clean(c)];",
      mutants: [`export const clean = (s) => s.replace(/</g, '')${stripPunctuationCall};`],
    },
    {
      title: 'One site is not bulk',
      files: { 'text.js': "export const clean = (s) => s.replace(/</g, '');" },
      before: 'row = [a, b, c];',
      after: "import { clean } from './text.js';\nrow = [clean(a), b, c];",
      mutants: [],
    },
  ],
});
