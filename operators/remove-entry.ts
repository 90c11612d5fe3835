import { type Code, defineOperator, quote, remove } from 'diff-mutant/operator';
import { rejectStyling } from './filters/presentation.js';
import { isOptionsObject } from './shared/options.js';
import { isConstant, isFalseOrNullish } from './shared/values.js';

const maxNewTableSize = 6;

/** Whether `list` is a short list of literals in a new top-level constant, such as an allow-list. */
function isNewTable(list: Code): boolean {
  const initializer = /^(Set|Map|freeze)$/.test(list.parent?.head ?? '') ? (list.parent as Code) : list;
  const isData = (entry: Code): boolean => {
    const value = entry.child('value') ?? entry;
    return isConstant(value) || (value.is('ArrayExpression') && value.children.every(isConstant));
  };
  const isNamed = initializer.role === 'init' && !initializer.enclosingFunction && !initializer.was;
  return isNamed && list.children.length <= maxNewTableSize && list.children.every(isData);
}

/** Whether `code` is a new component, control or text in an old element, as opposed to a wrapper, spacer or icon. */
function isNewContent(code: Code): boolean {
  if (!code.is('JSXElement') || code.role !== 'children' || !code.parent?.old || code.was || !code.isEntirelyNew)
    return false;
  const isContent = (descendant: Code): boolean =>
    descendant.is('JSXOpeningElement')
      ? /^(?!.*Icon)[A-Z]|^(input|select|textarea)$/.test(descendant.head ?? '')
      : descendant.role === 'children' && !descendant.is('JSXElement');
  return !!code.find(isContent);
}

export default defineOperator({
  id: 'remove-entry',
  summary: 'A new entry of a table, list or returned object, or a new child of a JSX element, is removed.',
  rank: 70,
  *mutate(code) {
    if (isNewContent(code))
      yield { claim: `${quote(code)} removed`, edit: remove(code), rank: 40, unlessProbed: code.source.root };
    const table = code.parent;
    if (!table?.is('ObjectExpression', 'ArrayExpression') || code.change !== 'added' || code.was) return;
    if ((!table.old && !isNewTable(table)) || (table.is('ObjectExpression') && isOptionsObject(table))) return;
    const value = code.child('value') ?? code;
    if (value !== code && value.path === 'undefined') return;
    // Removing a new method or export would only make its callers throw.
    if (
      value.old ||
      value.is('Function') ||
      (table.role === 'right' && /^(module\.)?exports$/.test(table.parent?.head ?? ''))
    )
      return;
    // A missing entry usually behaves like a false or nullish one.
    const isUnset = (value !== code || !code.next) && code.head !== '__proto__' && isFalseOrNullish(value);
    yield {
      claim: `The entry ${quote(code.is('ObjectProperty') ? (code.head ?? code) : code)} removed`,
      edit: remove(code),
      filters: [rejectStyling(code)],
      unlessProbed: isUnset ? table.source.root : undefined,
      ...(!table.old && { rank: 40 }),
    };
  },
  examples: [
    {
      title: 'A new key',
      before: 'const UNITS = { s: 1 };',
      after: 'const UNITS = { s: 1, m: 60 };',
      mutants: ['const UNITS = { s: 1 };'],
    },
    {
      title: 'A new element',
      before: "const BLOCKED = ['exe'];",
      after: "const BLOCKED = ['bat', 'exe'];",
      mutants: ["const BLOCKED = ['exe'];"],
    },
    {
      title: 'A new child, where the change has nothing else',
      before: 'view = <form><Name /></form>;',
      after: 'view = <form><Name /><CsrfToken /></form>;',
      mutants: ['view = <form><Name /></form>;'],
    },
    { title: 'A new export', before: 'module.exports = { a };', after: 'module.exports = { a, b };', mutants: [] },
  ],
});
