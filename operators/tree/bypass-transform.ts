import { getCalleeText, quote } from 'diff-mutant/operator';
import { createExample, getMethodCall, isInErrorMessage, isNewReassignment, type TreeRule } from './rule.js';

export default {
  *mutateTree(node) {
    if (!node.is('call') || node.change !== 'added' || node.parent?.is('statement') || isInErrorMessage(node)) return;
    if (isNewReassignment(node)) return;
    const { transformPattern, stepPattern, id } = node.grammar;
    const name = getCalleeText(node);
    const values = node
      .list('arguments')
      .filter((argument) => !argument.is('literal', 'keyword_argument', 'generator_expression'));
    const isAggregate =
      /^(min|max)$/.test(name) &&
      node.list('arguments').filter((argument) => !argument.is('keyword_argument')).length < 2;
    const kept = values.find(({ old }) => old) ?? values[0];
    if (
      kept &&
      transformPattern.test(name) &&
      !isAggregate &&
      (/min|max/i.test(name) || kept === node.child('arguments'))
    ) {
      yield { claim: `${name}() bypassed: ${quote(kept)} used as it is`, edit: node.replaceWith(kept) };
      return;
    }
    const method = getMethodCall(node);
    if (!method) return;
    // An adapter changes the iterator's type, which matters only if something stores it.
    const isAdapter =
      id === 'rust' &&
      /^(rev|skip|take|step_by|chain)$/.test(method.name) &&
      (node.parent?.is('member', 'loop') ?? false) &&
      (method.name === 'rev' || node.list('arguments').length > 0);
    // In Rust, `trim` also turns a `String` into a `&str`, and `min` without an argument consumes an iterator.
    const changesType =
      id === 'rust' &&
      (method.name.startsWith('trim')
        ? !node.parent?.is('member')
        : /^(min|max)$/.test(method.name) && !node.child('arguments'));
    if (isAdapter || (stepPattern?.test(method.name) && !changesType))
      yield {
        claim: `${quote(node.text.slice(method.receiver.end - node.start).replace(/^[\s)]+/, ''))} removed`,
        edit: node.replaceWith(method.receiver),
        rank: method.receiver.old ? 86 : 62,
      };
  },
  examples: [
    createExample('Python', 'a new step', 'key = name«¦.strip()¦»\n'),
    createExample(
      'Go',
      'the import stays valid',
      '«¦import "strings"¦import _ "strings"»\nfunc key(n string) string { return «n¦strings.ToLower(n)¦n» }\n',
    ),
    createExample('Rust', 'a new adapter', 'fn f(a: &[u8]) -> usize { a.iter()«¦.skip(1)¦».count() }'),
  ],
} satisfies TreeRule;
