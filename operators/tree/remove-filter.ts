import { getCalleeText, quote } from 'diff-mutant/operator';
import { createExample, getMethodCall, type TreeRule } from './rule.js';

export default {
  *mutateTree(node) {
    if (node.is('if_clause') && node.role !== 'guard' && node.change === 'added')
      yield { claim: `The filter ${quote(node)} removed`, edit: node.remove() };
    if (!node.is('call') || node.change !== 'added') return;
    const [first, second] = node.list('arguments');
    const method = getMethodCall(node);
    const claim = `The filter ${quote(method ? node.text.slice(method.receiver.end - node.start).trim() : getCalleeText(node))} removed`;
    // The adapter stays, since its type may be named elsewhere.
    if (node.grammar.id === 'rust' && first && /^(filter|take_while|skip_while)$/.test(method?.name ?? ''))
      yield { claim, edit: first.replaceWith(method?.name === 'skip_while' ? '|_| false' : '|_| true') };
    else if (node.grammar.id === 'python' && /^(filter|exclude)$/.test(method?.name ?? '') && method)
      yield { claim, edit: node.replaceWith(method.receiver) };
    else if (node.grammar.id === 'python' && getCalleeText(node) === 'filter' && second)
      yield { claim, edit: node.replaceWith(second) };
    else if (getCalleeText(node) === 'slices.DeleteFunc' && first) yield { claim, edit: node.replaceWith(first) };
  },
  examples: [
    createExample('Python', 'a new filter in a comprehension', 'names = [u.name for u in users«¦ if u.active¦»]\n'),
    createExample('Go', 'a new DeleteFunc', 'func f(a []int) []int { return «a¦slices.DeleteFunc(a, isOdd)¦a» }\n'),
    createExample(
      'Rust',
      'a new adapter',
      'fn f(a: &[u8]) -> usize { a.iter()«¦.filter(|n| **n != 0)¦.filter(|_| true)».count() }',
    ),
  ],
} satisfies TreeRule;
