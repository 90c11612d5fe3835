import { quote } from 'diff-mutant/operator';
import { createExample, isInErrorMessage, type TreeRule } from './rule.js';

export default {
  *mutateTree(node) {
    const [left, right] = node.children;
    if (!node.is('arithmetic') || node.change !== 'added' || !left || !right || !/^[-+*/]$/.test(node.label)) return;
    const isNumber = /^\d/.test(right.text) && right.is('literal');
    const extendsOld = left.old !== undefined && left.old === node.was && (isNumber || node.grammar.id !== 'rust');
    const isIndex = /subscript|index/.test(node.parent?.kind ?? '') || /\blen\(/.test(left.text);
    if (
      left.findAll((part) => part.is('name')).length === 0 ||
      isInErrorMessage(node) ||
      !(extendsOld || (isNumber && !isIndex))
    )
      return;
    yield {
      claim: `${quote(`${node.label} ${right.text}`)} removed`,
      edit: node.replaceWith(left),
      rank: extendsOld ? 82 : 58,
    };
  },
  examples: [
    createExample('Python', 'a new factor', 'delay = seconds«¦ * 1000¦»\n'),
    createExample('Go', 'a new offset', 'func next(n int) int { return n«¦ + 1¦» }\n'),
    createExample('Rust', 'a new offset', 'fn next(n: u8) -> u8 { n«¦ + 1¦» }'),
  ],
} satisfies TreeRule;
