import { generate } from '@babel/generator';
import * as t from '@babel/types';
import type { TextEdit } from '../../../core/text.js';
import { type Import, listImports } from '../modules/imports.js';
import type { Source } from '../tree/code.js';

/** Prints a new node on one line, so that line numbers in test output stay correct. */
export function printNode(node: t.Node): string {
  return generate(node, { concise: true, jsescOption: { quotes: 'single', minimal: true } }).code;
}

const isWholeModule = (name: string): boolean => name === '*' || name === 'default';

function createNamedEntry(name: string, local: string, isModule: boolean): t.ImportSpecifier | t.ObjectProperty {
  const key = t.isValidIdentifier(name, false) ? t.identifier(name) : t.stringLiteral(name);
  const value = t.identifier(local);
  return isModule ? t.importSpecifier(value, key) : t.objectProperty(key, value, false, name === local);
}

function createImportDeclaration({ specifier, name }: Import, local: string): t.Statement {
  const createWhole = name === '*' ? t.importNamespaceSpecifier : t.importDefaultSpecifier;
  const entry = isWholeModule(name) ? createWhole(t.identifier(local)) : createNamedEntry(name, local, true);
  return t.importDeclaration([entry as t.ImportSpecifier], t.stringLiteral(specifier));
}

function createRequireDeclaration({ specifier, name }: Import, local: string): t.Statement {
  const call = t.callExpression(t.identifier('require'), [t.stringLiteral(specifier)]);
  const target = isWholeModule(name)
    ? t.identifier(local)
    : t.objectPattern([createNamedEntry(name, local, false) as t.ObjectProperty]);
  const value = name === 'default' ? t.memberExpression(call, t.identifier('default')) : call;
  return t.variableDeclaration('const', [t.variableDeclarator(target, value)]);
}

/** Returns the edit that binds `imported` to `local`. It extends an import of the same module if there is one. */
export function createImportEdit(source: Source, imported: Import, local: string): TextEdit {
  const imports = listImports(source);
  const sibling = imports.find(
    ({ specifier, name, binding }) =>
      specifier === imported.specifier && binding.id.role !== 'id' && !isWholeModule(name),
  )?.binding.id.parent;
  if (sibling && !isWholeModule(imported.name)) {
    const entry = createNamedEntry(imported.name, local, sibling.is('ImportSpecifier'));
    return { start: sibling.end, end: sibling.end, text: `, ${printNode(entry)}` };
  }
  const statement = (source.isModule ? createImportDeclaration : createRequireDeclaration)(imported, local);
  const first = imports[0]?.binding.id.closest((code) => code.parent === source.root) ?? source.root.children[0];
  const start = first?.outerNode.start ?? 0;
  return { start, end: start, text: `${printNode(statement)} ` };
}
