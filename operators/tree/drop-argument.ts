import { getCalleeText, quote, type TreeNode } from 'diff-mutant/operator';
import { createExample, isInErrorMessage, type TreeRule } from './rule.js';

function findParameter(definition: TreeNode, argument: TreeNode): TreeNode | undefined {
  const parameters = definition
    .list('parameters')
    .filter(({ text }) => !/^(&?\s*(mut )?self|cls|[*/])$/.test(text))
    .flatMap((parameter) => Array.from({ length: parameter.list('name').length || 1 }, () => parameter));
  if (!argument.is('keyword_argument')) return parameters[argument.parent?.list('arguments').indexOf(argument) ?? -1];
  return parameters.find(({ text }) => /^\w+/.exec(text)?.[0] === argument.head);
}

export default {
  *mutateTree(node, { findDefinition }) {
    const call = node.parent;
    if (node.role !== 'arguments' || !call?.is('call') || node.change !== 'added' || node.was || !node.isListItem)
      return;
    if (isInErrorMessage(node) || node.is('generator_expression')) return;
    const definition = findDefinition(call);
    const parameter = definition && findParameter(definition, node);
    const isOldCall = call.old !== undefined && call.child('function')?.change === 'same';
    const isLast = call.list('arguments').findLast((argument) => !argument.is('keyword_argument')) === node;
    const name = `${getCalleeText(call)}()`;
    const dropped = {
      claim: `Argument ${quote(node)} dropped from ${name}`,
      edit: node.remove(),
      rank: isOldCall ? 90 : 65,
    };
    if (!node.grammar.isTyped) {
      const hasDefault = parameter?.child('value') !== undefined;
      const isOptional = parameter ? hasDefault : isOldCall || node.child('value')?.is('true', 'false');
      const passesDefault = hasDefault && parameter?.child('value')?.text === (node.child('value') ?? node).text;
      if (isOptional && !passesDefault && (isLast || node.is('keyword_argument'))) yield dropped;
      return;
    }
    if (!isOldCall) return;
    const zeroValue =
      parameter?.change === 'added' ? node.grammar.getZeroValue(parameter.child('type')?.text) : undefined;
    const isVariadic = parameter
      ? parameter.is('variadic_parameter_declaration')
      : node.grammar.id === 'go' && isLast && !/f\(\)$/.test(name);
    if (isVariadic && call.list('arguments').length > (call.old?.list('arguments').length ?? 0)) yield dropped;
    else if (zeroValue)
      yield {
        claim: `Argument ${quote(node)} of ${name} replaced by \`${zeroValue}\``,
        edit: node.replaceWith(zeroValue),
      };
  },
  examples: [
    createExample('Python', 'a new keyword argument', 'rows = load(path«¦, strict=True¦»)\n'),
    createExample(
      'Go',
      'a required argument gets its zero value',
      'func load(p string«¦, strict bool¦, strict bool») {}\nfunc run(s bool) { load("a"«¦, s¦, false») }\n',
    ),
    createExample(
      'Rust',
      'a required argument gets its zero value',
      'fn load(p: &str«¦, max: Option<u8>¦, max: Option<u8>») {}\nfn run() { load("a"«¦, Some(3)¦, None»); }\n',
    ),
  ],
} satisfies TreeRule;
