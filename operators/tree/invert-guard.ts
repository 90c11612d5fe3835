import { quote } from 'diff-mutant/operator';
import { createExample, getChangedCondition, isGuard, type TreeRule } from './rule.js';

export default {
  *mutateTree(node) {
    const condition = isGuard(node) ? getChangedCondition(node) : undefined;
    if (!condition) return;
    const { keywords } = node.grammar;
    yield {
      claim: `The guard ${quote(condition)} forced to \`${keywords.false}\``,
      edit: condition.replaceWith(keywords.false),
    };
    // Every test of the success path catches an inverted error check.
    if (/^\w*err\w* != nil$/i.test(condition.text)) return;
    const operand = condition.is('not') ? condition.children[0] : undefined;
    const pieces = operand
      ? [operand]
      : condition.is('name', 'member', 'call')
        ? [keywords.not, condition]
        : [`${keywords.not}(`, condition, ')'];
    yield { claim: `The guard ${quote(condition)} inverted`, edit: condition.replaceWith(...pieces), rank: 55 };
  },
  examples: [
    createExample(
      'Python',
      'a new guard',
      'def pay(total):\n«¦    if total <= 0:\n        return\n¦    if False:\n        return\n¦    if not (total <= 0):\n        return\n»    send(total)\n',
    ),
    createExample(
      'Go',
      'an error check, whose variable stays in use',
      'func save() bool {\n«\twrite()¦\terr := write()\n\tif err != nil {\n\t\treturn false\n\t}¦\terr := write(); _ = err\n\tif false {\n\t\treturn false\n\t}»\n\treturn true\n}\n',
    ),
    createExample(
      'Rust',
      'a changed guard',
      'fn pay(ok: bool, total: u32) { if «total == 0¦!ok¦false¦ok» { return; } send(total); }',
    ),
  ],
} satisfies TreeRule;
