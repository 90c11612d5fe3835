import { type Code, defineOperator, quote, remove, replace } from 'diff-mutant/operator';
import { isConstant } from './shared/values.js';

/** Calls that start a schema: a type of a schema library, or a field of a request validator. */
const schemaRootPattern =
  /^(string|number|int|integer|bigint|boolean|date|array|object|enum|email|url|uuid|record|mixed|body|param|query|header|check)$/;
/** These use, describe or derive a schema, and are no rule of it. */
const otherStepPattern =
  /^((safe)?[pP]arse\w*|validate\w*|assert|cast|run|describe|description|label|meta|openapi|example|withMessage|messages?|brand|shape|keys|items|of|extend|array|then)$/;
/** Steps that narrow a query or a procedure, and that return their receiver's type. */
const restrictingStepPattern =
  /^((and|or)?[wW]here\w*|having|orderBy|limit|offset|skip|take|distinct|refine|superRefine|use)$/;
const annotationKeyPattern = /^(type|description|title|examples?|ref|label|message|errorMessage|name|\$\w+)$/;

function isSchema(code: Code | undefined): boolean {
  const callee = code?.is('CallExpression') ? code.child('callee') : undefined;
  const root = callee?.path ? callee.find((part) => part.is('Identifier')) : undefined;
  if (!root) return !!callee && isSchema(callee.child('object'));
  return schemaRootPattern.test(code?.head ?? '') && !root.binding?.isParameter && !root.binding?.id.enclosingFunction;
}

/** Matches `minLength: 3` beside `type: 'string'`, as in JSON Schema and Mongoose. */
function isRuleProperty(code: Code): boolean {
  const value = code.is('ObjectProperty') && code.parent?.is('ObjectExpression') ? code.child('value') : undefined;
  const type = value && code.siblings.find(({ head }) => head === 'type')?.child('value');
  const isTyped = /^(string|number|integer|array|object|String|Number|Date)$/.test(type?.label ?? '');
  return (
    isTyped &&
    !!value &&
    !annotationKeyPattern.test(code.head ?? '') &&
    (isConstant(value) || value.is('ArrayExpression'))
  );
}

export default defineOperator({
  id: 'remove-rule',
  summary: 'A new rule of a schema or a validator, or a new restriction of a query, is removed.',
  rank: 78,
  kinds: ['CallExpression', 'ObjectProperty'],
  *mutate(code) {
    if (code.change !== 'added') return;
    const isPipeStep =
      code.role === 'arguments' && code.parent?.head === 'pipe' && code.previous && isSchema(code.siblings[0]);
    if (isPipeStep || isRuleProperty(code)) yield { claim: `The rule ${quote(code)} removed`, edit: remove(code) };
    const receiver = code.child('callee')?.child('object');
    if (!receiver?.is('CallExpression') || otherStepPattern.test(code.head ?? '')) return;
    if (!isSchema(receiver) && !restrictingStepPattern.test(code.head ?? '')) return;
    // A message belongs to the rule before it.
    const target = code.parent?.lastName === 'withMessage' ? (code.parent.parent as Code) : code;
    const step = code.source.text.slice(receiver.outerNode.end as number, code.end);
    yield { claim: `The rule ${quote(step)} removed`, edit: replace(target, receiver) };
  },
  examples: [
    {
      title: 'Each rule of a schema',
      after: 'name = z.string().min(3).max(40);',
      mutants: ['name = z.string().min(3);', 'name = z.string().max(40);'],
    },
    {
      title: 'JSON Schema',
      after: "age = { type: 'integer', minimum: 18, description: 'Years' };",
      mutants: ["age = { type: 'integer', description: 'Years' };"],
    },
    { title: 'A use of a schema', after: 'name = z.string().parse(input);', mutants: [] },
  ],
});
