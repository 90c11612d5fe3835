import { quote } from 'diff-mutant/operator';
import { createExample, type TreeRule } from './rule.js';

export default {
  *mutateTree(node) {
    if (node.change !== 'added') return;
    const body = node.children.find((child) => child.is('block'));
    if (node.is('except_clause') && body && body.text !== 'raise') {
      yield {
        claim: `The handler ${quote(node.text.slice(0, body.start - node.start))} raises the error again`,
        edit: body.replaceWith('raise'),
      };
    } else if (
      node.is('with_statement') &&
      body &&
      node.children[0]?.findAll((part) => part.is('as_pattern')).length === 0
    ) {
      const header = node.text.slice(0, body.start - node.start);
      yield {
        claim: `${quote(header.replace(/:[^:]*$/, ''))} removed`,
        edit: node.replaceWith(`if True${header.slice(header.lastIndexOf(':'))}${body.text}`),
      };
    } else if (node.is('try_expression') && node.parent?.is('statement') && node.children[0]) {
      yield {
        claim: `The error of ${quote(node.children[0])} ignored`,
        edit: node.replaceWith('let _ = ', node.children[0]),
        rank: node.children[0].old ? 85 : 50,
      };
    }
  },
  examples: [
    createExample('Python', 'a new `with`', '«save()¦with lock:\n    save()¦if True:\n    save()»\n'),
    createExample('Rust', 'a new `?`', 'fn f() -> Result<()> { «save();¦save()?;¦let _ = save();» Ok(()) }'),
  ],
} satisfies TreeRule;
