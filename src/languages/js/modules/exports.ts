import { getConstantValue } from '../analysis/variables.js';
import type { Code, Source } from '../tree/code.js';
import { getRequiredModule, type Import } from './imports.js';

interface Exports {
  named: Map<string, Code | Import>;
  /** The specifiers of `export *` and of its CommonJS forms. */
  reexportedModules: string[];
}

const exportsBySource = new WeakMap<Source, Exports>();

export function getExports(source: Source): Exports {
  return exportsBySource.getOrInsertComputed(source, () => {
    const exports: Exports = { named: new Map(), reexportedModules: [] };
    for (const statement of source.root.children) addExports(statement, exports);
    return exports;
  });
}

function addExports(statement: Code, { named, reexportedModules }: Exports): void {
  const specifier = statement.child('source')?.label;
  const first = statement.children[0];
  if (statement.outerNode.type === 'ExportDefaultDeclaration') {
    named.set('default', statement.is('ExportDefaultDeclaration') && first ? first : statement);
  } else if (statement.is('ExportAllDeclaration') && specifier) {
    reexportedModules.push(specifier);
  } else if (statement.is('ExportNamedDeclaration')) {
    for (const item of statement.list('specifiers')) {
      const local = item.child('local');
      const target = specifier === undefined ? local : { specifier, name: local?.label ?? '*' };
      if (target) named.set(item.child('exported')?.label ?? '', target);
    }
  } else if (statement.outerNode.type === 'ExportNamedDeclaration') {
    for (const declaration of statement.is('VariableDeclaration') ? statement.children : [statement]) {
      const id = declaration.child('id');
      if (id) named.set(id.label, id);
    }
  } else if (first?.is('AssignmentExpression')) {
    const [, target, name] = /^((?:module\.)?exports)(?:\.([^.]+))?$/.exec(first.head ?? '') ?? [];
    const value = first.child('right');
    if (!target || !value) return;
    named.set(name ?? 'default', value);
    if (name) return;
    const object = getConstantValue(value) ?? value;
    for (const item of object.is('ObjectExpression') ? object.children : [object]) {
      const reexported = getRequiredModule(item.is('SpreadElement') ? item.children[0] : item);
      if (reexported) reexportedModules.push(reexported);
      else if (item !== object && item.head) named.set(item.head, item.child('value') ?? item);
    }
  }
}
