import { quote } from 'diff-mutant/operator';
import { createExample, type TreeRule } from './rule.js';

export default {
  *mutateTree(node) {
    const isDefault = node.is('parameter') || (node.is('const_spec', 'const_item') && /default/i.test(node.head ?? ''));
    const value = isDefault ? node.child('value') : undefined;
    const name = quote(node.child('name') ?? '');
    if (!value || value.change === 'same' || (node.child('type')?.change ?? 'same') !== 'same') return;
    if (value.was)
      yield {
        claim: `The default of ${name} reverted from ${quote(value)} to ${quote(value.was)}`,
        edit: value.replaceWith(value.was),
      };
    else if (node.is('parameter') && value.is('true', 'false')) {
      const opposite = node.grammar.keywords[value.is('true') ? 'false' : 'true'];
      yield {
        claim: `The default of ${name} changed from ${quote(value)} to \`${opposite}\``,
        edit: value.replaceWith(opposite),
        rank: 70,
      };
    }
  },
  examples: [
    createExample('Python', 'a changed default', 'def top(rows, limit=«10¦5¦10»):\n    return rows[:limit]\n'),
    createExample('Go', 'a constant that holds a default', 'const defaultLimit = «10¦5¦10»\n'),
    createExample('Rust', 'a constant that holds a default', 'const DEFAULT_LIMIT: u8 = «10¦5¦10»;\n'),
  ],
} satisfies TreeRule;
