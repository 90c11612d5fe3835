import { type Code, defineOperator, type Mutation, quote, remove, replace } from 'diff-mutant/operator';
import { rejectErrorMessage, rejectStyling } from './filters/presentation.js';
import { isConstant, isStringConcatenation } from './shared/values.js';

const maxPartCount = 6;

const listConcatenated = (code: Code): Code[] =>
  code.is('BinaryExpression') && code.label === '+' ? code.children.flatMap(listConcatenated) : [code];

/** Returns the parts of a string with no white space in its fixed text, which is then an identifier and not prose. */
function listStringParts(code: Code): Code[] {
  const isConcatenation = isStringConcatenation(code) && code.parent?.label !== '+';
  const parts =
    code.is('TemplateLiteral') && code.role !== 'quasi' ? code.children : isConcatenation ? listConcatenated(code) : [];
  const isText = (part: Code): boolean => part.is('TemplateElement', 'StringLiteral');
  return parts.some((part) => isText(part) && /[ \t<]/.test(part.label)) ? [] : parts.filter((part) => !isText(part));
}

/** Returns the items of a literal that is turned into one string. */
function listSerializedItems(code: Code): Code[] {
  const call = code.role === 'object' ? code.parent?.parent : code.parent;
  const isJoined = code.role === 'object' && call?.head === 'join' && !/ /.test(call.child('arguments')?.label ?? '');
  const isStringified = call?.child('callee')?.path === 'JSON.stringify' && call.parent?.head !== 'body';
  return code.is('ArrayExpression', 'ObjectExpression') && (isJoined || isStringified) ? code.children : [];
}

function* dropDigestInput(call: Code): Iterable<Mutation> {
  const receiver = call.child('callee')?.child('object');
  const chain = call.closest((code) => code.role !== 'object' && code.role !== 'callee');
  const updateCount = chain?.findAll((code) => code.is('CallExpression') && code.head === 'update').length ?? 0;
  const input = call.child('arguments');
  if (call.head === 'update' && chain?.head === 'digest' && updateCount > 1 && receiver && input && !isConstant(input))
    yield { claim: `${quote(input)} left out of the digest`, edit: replace(call, receiver) };
}

export default defineOperator({
  id: 'drop-key-part',
  summary: 'One input of a new key, path or digest is left out.',
  rank: 68,
  kinds: ['TemplateLiteral', 'BinaryExpression', 'ArrayExpression', 'ObjectExpression', 'CallExpression'],
  *mutate(code) {
    if (code.change !== 'added') return;
    if (code.is('CallExpression')) yield* dropDigestInput(code);
    const parts = [...listStringParts(code), ...listSerializedItems(code)].filter((part) => !isConstant(part));
    if (parts.length < 2 || parts.length > maxPartCount) return;
    for (const part of parts.filter(({ old }) => !old)) {
      yield {
        claim: `${quote(part)} left out of ${quote(code)}`,
        edit: code.is('ArrayExpression', 'ObjectExpression') ? remove(part) : replace(part, "''"),
        filters: [rejectErrorMessage(code), rejectStyling(code)],
      };
    }
  },
  examples: [
    {
      title: 'A cache key',
      after: "key = [tenant, id].join(':');",
      mutants: ["key = [id].join(':');", "key = [tenant].join(':');"],
    },
    {
      title: 'A digest',
      after: "sum = createHash('sha256').update(salt).update(body).digest();",
      mutants: [
        "sum = createHash('sha256').update(salt).digest();",
        "sum = createHash('sha256').update(body).digest();",
      ],
    },
    { title: 'Prose', after: "text = greeting + ' dear ' + name;", mutants: [] },
  ],
});
