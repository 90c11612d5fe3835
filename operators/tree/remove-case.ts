import { quote } from 'diff-mutant/operator';
import { createExample, type TreeRule } from './rule.js';

export default {
  *mutateTree(node) {
    if (!node.is('case') || node.is('default_case', 'communication_case') || node.change !== 'added') return;
    const cases = node.parent?.children.filter((sibling) => sibling.is('case')) ?? [];
    const pattern = node.child('pattern') ?? node.children[0];
    const isDefault = (text = ''): boolean => /^[a-z_]\w*$/.test(text) && !/^(true|false)$/.test(text);
    // A Rust match must cover every value.
    const isExhaustive = node.grammar.id !== 'rust' || cases.some((other) => isDefault(other.child('pattern')?.text));
    const fallsThrough = cases[cases.indexOf(node) - 1]?.text.trimEnd().endsWith('fallthrough');
    if (
      pattern &&
      cases.length > 1 &&
      isExhaustive &&
      !fallsThrough &&
      (node.grammar.id === 'go' || !isDefault(pattern.text))
    )
      yield { claim: `The case ${quote(pattern)} removed`, edit: node.remove(), rank: node.parent?.old ? 80 : 60 };
  },
  examples: [
    createExample(
      'Go',
      'a new case',
      'func f(k int) int {\n\tswitch k {\n«¦\tcase 2:\n\t\treturn 60\n¦»\tcase 1:\n\t\treturn 1\n\t}\n\treturn 0\n}\n',
    ),
    createExample('Rust', 'a new match arm', 'fn f(k: u8) -> u8 { match k { 1 => 1, «¦2 => 60, ¦»_ => 0 } }'),
  ],
} satisfies TreeRule;
