import { quote } from 'diff-mutant/operator';
import { createExample, type TreeRule } from './rule.js';

export default {
  *mutateTree(node) {
    const last =
      node.is('function') && node.name && node.change === 'added' ? node.child('body')?.children.at(-1) : undefined;
    const isTail = last?.grammar.id === 'rust' && !last.is('statement', 'declaration');
    const value = isTail ? last : last?.is('return_statement') ? last.child('value') : undefined;
    const result = node.list('result').length > 1 ? undefined : (node.child('result') ?? node.child('return_type'));
    const zeroValue = value && node.grammar.getZeroValue(result?.text);
    if (value && zeroValue)
      yield {
        claim: `${node.name}() returns \`${zeroValue}\` instead of ${quote(value)}`,
        edit: value.replaceWith(zeroValue),
        unlessProbed: node,
      };
  },
  examples: [
    createExample(
      'Python',
      'a new function with no other mutant',
      '«¦def area(r):\n    return measure(r)¦def area(r):\n    return None»\n',
    ),
    createExample(
      'Go',
      'a new function with no other mutant',
      '«¦func size(s S) int { return s.n }¦func size(s S) int { return 0 }»\n',
    ),
    createExample(
      'Rust',
      'a new function with no other mutant',
      '«¦fn size(s: &S) -> usize { s.n }¦fn size(s: &S) -> usize { 0 }»\n',
    ),
  ],
} satisfies TreeRule;
