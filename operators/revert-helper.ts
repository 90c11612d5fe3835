import {
  type Code,
  type Context,
  defineFilter,
  defineOperator,
  type Mutation,
  replace,
  replaceItems,
} from 'diff-mutant/operator';
import { isEquivalentRewrite } from './filters/refactorings.js';

const isTopLevel = (definition: Code): boolean =>
  !definition.enclosingFunction && !definition.closest((code) => code.is('Class', 'ObjectExpression'));

const rejectUnboundNames = defineFilter(
  'unbound-name',
  'The old function uses a name that is gone.',
  (definition: Code, old: Code) =>
    old.find(({ binding }) => binding && !old.contains(binding.id) && !definition.findBinding(binding.name)),
);

function* revertSignature(definition: Code, old: Code, calls: Code[]): Iterable<Mutation> {
  const hasNewArguments = (call: Code): boolean =>
    call.change === 'edited' &&
    (call.gaps('arguments').length > 0 || call.list('arguments').some(({ change }) => change !== 'same'));
  const editedCalls = calls.filter(hasNewArguments);
  // A new call has no old arguments. Within one file, revert-change reverts them together.
  if (!calls.every((call) => call.old) || editedCalls.every(({ source }) => source === definition.source)) return;
  yield {
    claim: `${definition.name}() and its callers reverted to the old signature`,
    edit: [replace(definition, old), ...editedCalls.map((call) => replace(call, call.old as Code))],
    complements: true,
    rank: 35,
  };
}

/** The old version becomes a property of the function, so that no caller needs a new import. */
function* revertAtEachCall(definition: Code, old: Code, calls: Code[]): Iterable<Mutation> {
  const statement = definition.closest((code) => code.parent?.is('Program'));
  const name = definition.name ?? '';
  if (
    !statement?.parent ||
    definition.find((code) => code.is('ThisExpression')) ||
    !/^(module\.)?(exports\.)?[\w$]+$/.test(name)
  )
    return;
  const oldText = old.text.replace(/^(async\s+)?function(\s*\*)?\s*[\w$]+/, '$1function$2');
  // Only a restored node has its names checked and updated, and a declaration cannot be restored as a value.
  const value = old.node.type === 'FunctionDeclaration' ? oldText : old;
  const insertion = {
    ...replaceItems({ parent: statement.parent, role: 'body', items: [], previous: statement }, []),
    pieces: [`${name}.reverted = `, value, ';'],
  };
  for (const call of calls) {
    const callee = call.child('callee') as Code;
    yield {
      claim: `This call uses the old version of ${name}()`,
      // A test may replace the module with a mock, which has no such property.
      edit: [replace(callee, `(${callee.text}.reverted ?? ${callee.text})`), insertion],
      complements: true,
      filters: [rejectUnboundNames(definition, old)],
    };
  }
}

function hasChangedResult(definition: Code, { changes }: Context): boolean {
  return changes.some(
    (code) =>
      definition.contains(code) &&
      (code.change === 'added' || code.isRelabeled) &&
      code.role !== 'id' &&
      !isEquivalentRewrite(code),
  );
}

export default defineOperator({
  id: 'revert-helper',
  summary:
    'A changed function is reverted for one of its callers at a time. A changed signature is reverted with all of them.',
  rank: 45,
  options: { maxSites: 8 },
  kinds: ['Function'],
  *mutate(code, context) {
    const { old } = code;
    if (!old || !code.name || code.change !== 'edited' || !isTopLevel(code)) return;
    const calls = context.findCalls(code);
    const hasNewSignature =
      code.gaps('params').length > 0 || code.list('params').some(({ change }) => change !== 'same');
    if (hasNewSignature) yield* revertSignature(code, old, calls);
    else if (calls.length > 1 && calls.length <= context.options.maxSites && hasChangedResult(code, context))
      yield* revertAtEachCall(code, old, calls);
  },
  examples: [
    {
      title: 'A helper with two callers',
      before: 'const tidy = (s) => s;\nname = tidy(a);\ncity = tidy(b);',
      after: 'const tidy = (s) => s.trim();\nname = tidy(a);\ncity = tidy(b);',
      mutants: [
        'const tidy = (s) => s.trim();\ntidy.reverted = (s) => s;\nname = (tidy.reverted ?? tidy)(a);\ncity = tidy(b);',
        'const tidy = (s) => s.trim();\ntidy.reverted = (s) => s;\nname = tidy(a);\ncity = (tidy.reverted ?? tidy)(b);',
      ],
    },
    {
      title: 'The old version needs a function that is gone',
      before: 'function cut(s) { return s; }\nfunction tidy(s) { return cut(s); }\nname = tidy(a);\ncity = tidy(b);',
      after: 'function tidy(s) { return s.trim(); }\nname = tidy(a);\ncity = tidy(b);',
      mutants: [],
    },
    {
      title: 'With one caller, the mutants of the helper itself say the same',
      before: 'const tidy = (s) => s;\nname = tidy(a);',
      after: 'const tidy = (s) => s.trim();\nname = tidy(a);',
      mutants: [],
    },
  ],
});
