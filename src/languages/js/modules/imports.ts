import path from 'node:path';
import type { Binding, Code, Source } from '../tree/code.js';

/** An imported name. `*` is the whole module. */
export interface Import {
  specifier: string;
  name: string;
}

/** Returns the specifier if `code` is `require('…')`. */
export function getRequiredModule(code: Code | undefined): string | undefined {
  if (code?.is('TSExternalModuleReference')) return code.children[0]?.label;
  const isRequire = code?.is('CallExpression') && code.child('callee')?.path === 'require';
  const argument = isRequire ? code?.child('arguments') : undefined;
  return argument?.is('StringLiteral') ? argument.label : undefined;
}

export function getImport({ id, declaration }: Binding): Import | undefined {
  if (declaration.parent?.is('ImportDeclaration')) {
    const implicitName = declaration.is('ImportDefaultSpecifier') ? 'default' : '*';
    return {
      specifier: declaration.parent.child('source')?.label ?? '',
      name: declaration.child('imported')?.label ?? implicitName,
    };
  }
  const value = declaration.child('init') ?? declaration.child('moduleReference');
  const member = value?.is('MemberExpression') ? value : undefined;
  const specifier = getRequiredModule(member?.child('object') ?? value);
  if (specifier === undefined) return undefined;
  const name = id.role === 'id' ? (member?.lastName ?? '*') : id.parent?.head;
  return name === undefined ? undefined : { specifier, name };
}

export function listImports(source: Source): (Import & { binding: Binding })[] {
  return [...(source.root.scope?.values() ?? [])].flatMap((binding) => {
    const imported = getImport(binding);
    return imported ? [{ ...imported, binding }] : [];
  });
}

/** Returns the specifier for `to` in the file `from`, with the extension style of `exampleSpecifier`. */
export function createRelativeSpecifier(from: string, to: string, exampleSpecifier: string | undefined): string {
  const relative = path.posix.relative(path.posix.dirname(from), to);
  const specifier = relative.startsWith('../') ? relative : `./${relative}`;
  if (exampleSpecifier === undefined || /\.[cm]?tsx?$/.test(exampleSpecifier)) return specifier;
  if (/\.[cm]?jsx?$/.test(exampleSpecifier)) return specifier.replace(/\.([cm]?)tsx?$/, '.$1js');
  return specifier.replace(/\.[jt]sx?$/, '');
}
