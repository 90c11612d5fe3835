import { getCalleeText, quote, type TreeNode } from 'diff-mutant/operator';
import { canRevertExpression, rejectMovedCode } from './reverts.js';
import { createExample, isInErrorMessage, type TreeRule } from './rule.js';

/** Whether `definition` declares that it returns the type of its first parameter. */
function keepsType(definition: TreeNode): boolean {
  const result = definition.child('result') ?? definition.child('return_type');
  const parameter = definition.list('parameters').find((node) => node.is('parameter'));
  if (definition.grammar.isTyped)
    return (
      definition.list('result').length < 2 && result !== undefined && result.text === parameter?.child('type')?.text
    );
  const [, parameterType, resultType] =
    /^[^(]*\(\s*(?:(?:self|cls),\s*)?\w+: ([^,=)]+?)\s*[,=)][\s\S]*?-> ([^:]+):/.exec(definition.text) ?? [];
  return parameterType !== undefined && parameterType === resultType;
}

export default {
  *mutateTree(node, { findDefinition }) {
    if (
      !node.is('call') ||
      node.parent?.is('statement', 'decorator') ||
      (node.parent?.role === 'items' && node.parent.is('await')) ||
      isInErrorMessage(node)
    )
      return;
    if (node.child('function')?.change === 'same' && node.change !== 'added') return;
    const name = getCalleeText(node);
    const definition = findDefinition(node);
    const helper = { name };
    const [first] = node.list('arguments');
    const { was } = node;
    const wrapsOld = was !== undefined && node.list('arguments').some(({ old }) => old === was);
    if (
      was &&
      (wrapsOld || definition?.change === 'added') &&
      (canRevertExpression(node, was) || (definition && wrapsOld && keepsType(definition)))
    ) {
      yield {
        claim: `${name}() bypassed: ${quote(was)} restored`,
        edit: node.replaceWith(was),
        helper,
        filters: [rejectMovedCode([was], [node])],
      };
    } else if (first && !first.is('keyword_argument', 'list_splat', 'literal') && definition && keepsType(definition)) {
      yield {
        claim: `${name}() bypassed: ${quote(first)} used as it is`,
        edit: node.replaceWith(first),
        helper,
        rank: 80,
      };
    }
  },
  examples: [
    createExample(
      'Python',
      'a new helper around an old value',
      'def show(name):\n    return render(«name¦clean(name)¦name»)\n',
    ),
    createExample(
      'Go',
      'a helper that keeps the type',
      'func clean(s string) string { return s }\nfunc show(n string) {«¦ render(clean(n)) ¦ render(n) »}\n',
    ),
    createExample('Rust', 'a new helper around an old value', 'fn show(n: u8) { render(«n¦clamp(n)¦n»); }'),
  ],
} satisfies TreeRule;
