import { defineOperator, quote, remove } from 'diff-mutant/operator';

const behaviorPropPattern = /^(on[A-Z]\w*|disabled|required|readOnly|checked)$/;

export default defineOperator({
  id: 'remove-prop',
  summary:
    'A new JSX prop or template binding is removed. On a new JSX element, only a handler or a prop that restricts input is.',
  rank: 75,
  options: {
    ignore: 'className class style sx css key data-testid size variant color width height'.split(' '),
  },
  kinds: ['JSXAttribute', 'JSXSpreadAttribute'],
  *mutate(code, { options }) {
    const element = code.parent;
    if (!element || code.change !== 'added' || code.was) return;
    if (options.ignore.includes(code.head ?? '') || (!element.old && !behaviorPropPattern.test(code.head ?? '')))
      return;
    yield {
      claim: `${quote(code.head ?? code)} removed from <${element.head}>`,
      edit: remove(code),
      ...(!element.old && { rank: 45, unlessProbed: code }),
    };
  },
  *mutateTemplate({ kind, name = '', start, end, text }, { options }) {
    if ((kind !== 'attribute' && kind !== 'interpolation') || options.ignore.includes(name)) return;
    yield { claim: `${quote(text)} removed`, edit: { start, end, text: '' }, rank: kind === 'attribute' ? 60 : 40 };
  },
  examples: [
    {
      title: 'A new prop',
      before: 'view = <button onClick={save} />;',
      after: 'view = <button disabled={busy} onClick={save} />;',
      mutants: ['view = <button onClick={save} />;'],
    },
    { title: 'Styling', before: 'view = <p />;', after: 'view = <p className="note" />;', mutants: [] },
  ],
});
