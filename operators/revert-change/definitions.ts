import { type Code, getRequiredModule } from 'diff-mutant/operator';

export function isImport(item: Code): boolean {
  const value = item.is('VariableDeclaration') ? item.children[0]?.child('init') : undefined;
  return (
    /^(Import|Export(Named|All))/.test(item.kind) || getRequiredModule(value?.child('object') ?? value) !== undefined
  );
}

/** A definition has no effect until it is used, and other code may need it, so a revert keeps a new one. */
export function isDefinition(item: Code): boolean {
  if (item.parent?.is('ClassBody') || isImport(item) || item.kind.startsWith('TS')) return true;
  if (item.is('VariableDeclaration') && item.parent?.is('Program')) return true;
  if (/^(module\.)?exports\b/.test(item.enclosingStatement?.head ?? '') && item.enclosingFunction === undefined)
    return true;
  const declaration = item.is('VariableDeclaration', 'ExpressionStatement') ? item.children[0] : item;
  const value = declaration?.child('init') ?? declaration?.child('right') ?? declaration?.child('value') ?? item;
  return value.is('Function', 'Class');
}

/** An old definition is restored unless it is an import or its name is still bound. */
export function shouldRestoreDefinition(old: Code, list: Code): boolean {
  const name = old.name ?? old.children[0]?.head;
  return !isImport(old) && (name === undefined || !list.findBinding(name));
}
