import { quote } from 'diff-mutant/operator';
import { createExample, isInErrorMessage, type TreeRule } from './rule.js';

export default {
  *mutateTree(node) {
    const list = node.parent;
    if (node.change !== 'added' || node.was || !list || isInErrorMessage(node)) return;
    const isInOldList = list.change === 'edited';
    const isTableEntry =
      list.is('dictionary', 'list', 'set') ||
      (list.is('literal_value') && (node.is('entry') || list.parent?.child('type')?.is('slice_type')));
    const hasBase = list.children.some((sibling) => sibling.is('base_field_initializer'));
    const isMember = list.is('tuple') && list.parent?.is('comparison') && list.children.length > 2;
    // In a new literal, only a computed field says something about the change.
    const isComputed = list.is('literal_value') && node.is('entry') && !node.child('value')?.is('literal');
    if (((isTableEntry || isMember || (hasBase && node.is('entry'))) && isInOldList) || isComputed)
      yield { claim: `The entry ${quote(node)} removed`, edit: node.remove(), rank: isInOldList ? 80 : 50 };
    else if (list.is('or_pattern', 'expression_list') && isInOldList && list.parent?.is('expression_case'))
      yield { claim: `The value ${quote(node)} removed from its case`, edit: node.remove() };
  },
  examples: [
    createExample('Python', 'a new table entry', 'UNITS = {"s": 1«¦, "m": 60¦»}\n'),
    createExample('Go', 'a new struct field', 'var client = Client{Name: "a"«¦, Retries: 3¦»}\n'),
    createExample('Rust', 'a new field beside a base', 'fn f() -> C { C { «¦retries: 3, ¦»..Default::default() } }'),
  ],
} satisfies TreeRule;
