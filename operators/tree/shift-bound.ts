import { quote } from 'diff-mutant/operator';
import { createExample, type TreeRule } from './rule.js';

const shiftedOperators: Record<string, string> = { '<': '<=', '<=': '<', '>': '>=', '>=': '>' };

export default {
  *mutateTree(node) {
    const [left, right] = node.children;
    const shifted = node.is('comparison') && node.children.length === 2 ? shiftedOperators[node.label] : undefined;
    if (!shifted || !left || !right || (node.change !== 'added' && right.change === 'same')) return;
    // A loop that overruns, or a length that is compared with zero, fails on any input.
    if (node.parent?.is('for_clause', 'loop') || (/\blen\(/.test(left.text) && right.text === '0')) return;
    const between = node.source.text.slice(left.end, right.start).replace(node.label, shifted);
    const [prefix, suffix] = [node.text.slice(0, left.start - node.start), node.text.slice(right.end - node.start)];
    yield {
      claim: `\`${node.label}\` changed to \`${shifted}\` in ${quote(node)}`,
      edit: node.replaceWith(prefix, left, between, right, suffix),
    };
  },
  examples: [
    createExample('Python', 'a new bound', 'free = «False¦total > 100¦total >= 100»\n'),
    createExample('Go', 'a changed bound', 'func free(n int) bool { return n «> 50¦> 100¦>= 100» }\n'),
    createExample('Rust', 'a new bound', 'fn free(n: u32) -> bool { «false¦n <= 9¦n < 9» }'),
  ],
} satisfies TreeRule;
