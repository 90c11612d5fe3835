import path from 'node:path';
import { tryRead } from '../../../syntax/language.js';
import { isFreeVariable } from '../analysis/variables.js';
import type { Code } from '../tree/code.js';
import { parseSource } from '../tree/source.js';

/** The text that must surround a fragment for it to parse as it would at a given position. */
type Wrapper = [before: string, after: string];

function getListWrapper(role: string, parent: Code): Wrapper | undefined {
  if (parent.is('ObjectExpression')) return ['({', '\n});'];
  if (parent.is('ClassBody')) return ['(class extends Object {', '\n});'];
  if (parent.is('ObjectPattern')) return ['var {', '\n} = 0;'];
  if (parent.is('JSXOpeningElement') && role === 'attributes') return ['<a ', ' />;'];
  if (parent.is('JSXAttribute')) return ['<a b=', ' />;'];
  if (parent.is('JSXElement', 'JSXFragment') && role === 'children') return ['<a>', '</a>;'];
  if (role === 'cases') return ['switch (0) {', '\n}'];
  if (
    parent.category === 'block' ||
    parent.is('BlockStatement') ||
    (parent.is('SwitchCase') && role === 'consequent')
  ) {
    return parent.is('Program') ? ['', ''] : ['{', '\n}'];
  }
  return undefined;
}

function getContextWrappers(position: Code): Wrapper[] {
  const wrappers: Wrapper[] = [];
  let inFunction = false;
  for (let ancestor: Code | undefined = position; ancestor; ancestor = ancestor.parent) {
    if (ancestor.is('Class')) {
      const memberNames = new Set(ancestor.child('body')?.children.map((member) => member.child('key')?.label ?? ''));
      const fields = [...memberNames].filter((name) => name.startsWith('#')).map((name) => `${name};`);
      wrappers.push([`(class extends Object { ${fields.join('')} constructor() {`, '}});']);
    }
    if (inFunction) continue;
    if (ancestor.is('Function')) {
      const { async, generator } = ancestor.node as { async?: boolean; generator?: boolean };
      wrappers.push([
        generator ? `(${async ? 'async' : ''} function* () {` : `(${async ? 'async' : ''} () => {`,
        '});',
      ]);
      inFunction = true;
    } else if (ancestor.is('LabeledStatement')) wrappers.push([`${ancestor.child('label')?.label}: for (;;) {`, '}']);
    else if (ancestor.is('SwitchStatement')) wrappers.push(['switch (0) { default:', '}']);
    else if (/^(For|While|DoWhile)/.test(ancestor.kind)) wrappers.push(['for (;;) {', '}']);
  }
  return wrappers;
}

export interface Fragment {
  /** The expression, or the items of a list. */
  items: Code[];
  /** The names that it uses without declaring them. */
  freeVariables: string[];
  isExpression: boolean;
}

// Cached, because replacements such as `true`, `false` and `undefined` recur.
const fragmentCache = new Map<string, Fragment | undefined>();
const maxCachedFragments = 500;

/**
 * Parses `text` as it would parse in the field `role` of `parent`, without the rest of the file, so that the cost does
 * not depend on the file's size. Returns undefined if `text` is invalid there.
 */
export function parseFragment(text: string, parent: Code, role: string): Fragment | undefined {
  const listWrapper = getListWrapper(role, parent);
  const isList = role === 'arguments' || role === 'elements';
  const wrappers = [
    listWrapper ?? (isList ? ['[', '\n];'] : ['(', '\n);']),
    ...(isContextFree(text) ? [] : getContextWrappers(parent)),
  ];
  const before = wrappers
    .map(([open]) => open)
    .reverse()
    .join('');
  const after = wrappers.map(([, close]) => close).join('');
  const prefix = `${parent.source.isModule ? 'export {};' : ''}${before}`;
  const key = `${path.extname(parent.source.dialect)}\0${prefix}\0${text}`;
  if (fragmentCache.size > maxCachedFragments) fragmentCache.clear();
  const fragment = fragmentCache.getOrInsertComputed(key, () =>
    parseWrapped(parent.source.dialect, [prefix, after], text, listWrapper !== undefined),
  );
  return listWrapper || isList || fragment?.isExpression ? fragment : undefined;
}

function parseWrapped(
  dialect: string,
  [before, after]: Wrapper,
  text: string,
  hasListWrapper: boolean,
): Fragment | undefined {
  const source = tryRead(() => parseSource(dialect, before + text + after));
  if (!source) return undefined;
  const end = source.text.length - after.length;
  const start = end - text.length;
  const isInside = (code: Code): boolean => code.parent !== undefined && code.start >= start && code.end <= end;
  const items = source.root.findAll((code) => isInside(code) && !isInside(code.parent as Code));
  const freeVariables = items.flatMap((item) => item.findAll(isFreeVariable).map((code) => code.label));
  const isExpression = !hasListWrapper && items.length === 1 && !items[0]?.is('SpreadElement');
  return { items, freeVariables, isExpression };
}

/** Whether the validity of `text` is independent of the enclosing function, loop and class. */
function isContextFree(text: string): boolean {
  return !/#|\b(await|yield|break|continue|super|new\.target)\b/.test(text);
}
