import {
  type Binding,
  type Code,
  getConstantValue,
  getImport,
  type Mutation,
  type Piece,
  quote,
  replace,
} from 'diff-mutant/operator';

/** Node's own modules, which export what its globals hold. */
const nodeGlobals = /^(node:.*|buffer|console|crypto|perf_hooks|process|timers|url|util)$/;

/** Reverts an import that shadows a global which the old code used. */
function* revertShadowing(binding: Binding): Iterable<Mutation> {
  const { id } = binding;
  const imported = getImport(binding);
  if (!imported || nodeGlobals.test(imported.specifier)) return;
  const uses = binding.references.filter(({ old }) => old?.label === id.label && !old.binding);
  if (uses.length === 0) return;
  yield {
    claim: `${quote(id)} from ${quote(imported.specifier)} reverted to the global`,
    edit: uses.map((use) => replace(use, `globalThis.${id.label}`)),
  };
}

/** Reverts a new variable that shadows an old one and is computed from it. */
function* revertRebinding({ id, references }: Binding): Iterable<Mutation> {
  const value = getConstantValue(id);
  // These expressions usually have a different type than their input.
  if (!value || value.is('MemberExpression', 'NewExpression', 'Function')) return;
  const getOldVariable = ({ old, label, index }: Code): Code | undefined =>
    old?.label === label && old.index === index ? old.binding?.id.current : undefined;
  const [oldVariable, ...others] = new Set(references.map(getOldVariable));
  if (!oldVariable || others.length > 0 || !value.find(({ binding }) => binding?.id === oldVariable)) return;
  yield {
    claim: `${quote(value)} reverted to ${quote(oldVariable)}`,
    edit: replace(value, oldVariable.label),
    unlessProbed: value,
  };
}

function isComputed(property: Code): boolean {
  return !property.child('key')?.is('Name');
}

/** Reverts the key from which a variable is destructured. */
function* revertKey(property: Code, was: Code): Iterable<Mutation> {
  const [key, value] = property.children as [Code, Code];
  const [oldKey, oldValue] = was.children as [Code, Code];
  const isSameKey = key.hash === oldKey.hash || key.change === 'same';
  const variable = value.find((code) => code.binding);
  if (isSameKey || !variable || !oldValue.contains(variable.old) || getImport(variable.binding as Binding)) return;
  const keyPieces: Piece[] = isComputed(was) ? ['[', oldKey, ']'] : [oldKey];
  yield {
    claim: `The key ${quote(key)} of ${quote(variable)} reverted to ${quote(oldKey)}`,
    edit: replace(property, ...keyPieces, ': ', value),
  };
}

function* revertTag(element: Code): Iterable<Mutation> {
  const tag = element.child('openingElement')?.child('name');
  if (!tag?.was || (tag.change === 'same' && tag.was === tag.old)) return;
  const closing = (element.node as { closingElement?: { start: number } }).closingElement;
  const rest = element.source.text.slice(tag.end, closing?.start ?? element.end);
  yield {
    claim: `The tag ${quote(tag)} reverted to ${quote(tag.was)}`,
    edit: replace(element, '<', tag.was, rest, ...(closing ? ['</', tag.was, '>'] : [])),
    was: tag.was.text,
  };
}

/** Reverts a change to a name that is not an expression: an import, a variable, a pattern key or a JSX tag. */
export function revertName(code: Code): Iterable<Mutation> {
  const { binding } = code;
  if (binding?.id === code && !code.old) return [...revertShadowing(binding), ...revertRebinding(binding)];
  if (code.is('JSXElement')) return revertTag(code);
  const isKeyed = code.parent?.is('ObjectPattern') && code.is('ObjectProperty');
  return isKeyed && code.was?.is('ObjectProperty') ? revertKey(code, code.was) : [];
}
