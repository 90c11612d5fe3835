import { defineOperator, quote, replace } from 'diff-mutant/operator';

export default defineOperator({
  id: 'empty-loop',
  summary: 'A new loop that renders a list, in JSX or in a template, gets an empty list.',
  rank: 55,
  kinds: ['CallExpression'],
  *mutate(code) {
    const isRendered = code.change === 'added' && code.head === 'map' && code.parent?.is('JSXExpressionContainer');
    const list = isRendered && code.parent?.role === 'children' ? code.child('callee')?.child('object') : undefined;
    const callback = list && code.child('arguments');
    if (!callback) return;
    const access = code.child('callee')?.text.endsWith('?.map') ? '?.' : '.';
    const edit = replace(code, list, `${access}slice(0, 0).map(`, callback, ')');
    yield { claim: `${quote(list)} emptied`, edit, unlessProbed: code };
  },
  *mutateTemplate({ kind, start, end, text }) {
    if (kind === 'loop') yield { claim: `${quote(text)} emptied`, edit: { start, end, text: '[]' } };
  },
  examples: [
    {
      title: 'A new list',
      before: 'view = <ul></ul>;',
      after: 'view = <ul>{items.map((item) => <li>{item}</li>)}</ul>;',
      mutants: ['view = <ul>{items.slice(0, 0).map((item) => <li>{item}</li>)}</ul>;'],
    },
    { title: 'A list that is not rendered', after: 'names = users.map(getName);', mutants: [] },
  ],
});
