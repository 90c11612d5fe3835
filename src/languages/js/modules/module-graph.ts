import { getConstantValue } from '../analysis/variables.js';
import type { Code, Source } from '../tree/code.js';
import { getExports } from './exports.js';
import { createRelativeSpecifier, getImport, getRequiredModule, type Import, listImports } from './imports.js';

/** Gives access to the project's other files. */
export interface ModuleLoader {
  /** Returns undefined for a package that is not part of the project. */
  resolve(from: string, specifier: string): string | undefined;
  /** Whether `specifier` names a package from outside the project, and not a path or an alias. */
  isPackage(from: string, specifier: string): boolean;
  load(file: string): Source | undefined;
}

/** The result of following an expression through variables, imports and re-exports. */
export interface Origin {
  /** Every alias on the way, nearest first. */
  names: string[];
  /** The defining expression, function or class, if it is in the project. */
  value?: Code;
  /** The module, if the expression refers to a whole module. */
  module?: Source;
}

/** Text that refers to a value, and the import that it requires, if any. */
export interface Reference {
  text: string;
  requiredImport?: Import;
}

// Re-exports can form a cycle.
const maxChainLength = 12;

/** Follows names across the project's files. */
export class ModuleGraph {
  constructor(readonly loader: ModuleLoader) {}

  resolveOrigin(code: Code, remainingSteps = maxChainLength): Origin {
    const name = code.lastName ?? code.name;
    const rest = remainingSteps > 0 ? this.#resolveValue(code, remainingSteps - 1) : { names: [] };
    return { ...rest, names: name === undefined ? rest.names : [name, ...rest.names] };
  }

  #resolveValue(code: Code, remainingSteps: number): Origin {
    const specifier = getRequiredModule(code);
    if (specifier !== undefined) return this.resolveImport(code.source.file, { specifier, name: '*' }, remainingSteps);
    if (code.is('MemberExpression')) return this.#resolveMember(code, remainingSteps);
    if (!code.is('Identifier')) return { names: [], value: code };
    const { binding } = code;
    if (!binding || binding.isParameter) return { names: [] };
    const imported = getImport(binding);
    if (imported) return this.resolveImport(code.source.file, imported, remainingSteps);
    const value = binding.declaration.is('Function', 'Class') ? binding.declaration : getConstantValue(code);
    return value ? this.resolveOrigin(value, remainingSteps) : { names: [] };
  }

  #resolveMember(code: Code, remainingSteps: number): Origin {
    const [object, name] = [code.child('object'), code.lastName];
    if (!object || name === undefined) return { names: [] };
    const owner = object.is('ThisExpression')
      ? { value: code.closest((ancestor) => ancestor.is('ClassBody')), module: undefined }
      : this.resolveOrigin(object, remainingSteps);
    if (owner.module) return this.#resolveExport(owner.module, name, remainingSteps) ?? { names: [] };
    const members = owner.value?.is('Class') ? owner.value.child('body') : owner.value;
    const member = members?.is('ClassBody', 'ObjectExpression')
      ? members.children.find((item) => item.head === name)
      : undefined;
    return member ? this.resolveOrigin(member.child('value') ?? member, remainingSteps) : { names: [] };
  }

  resolveImport(from: string, { specifier, name }: Import, remainingSteps = maxChainLength): Origin {
    const file = remainingSteps > 0 ? this.loader.resolve(from, specifier) : undefined;
    const module = file === undefined ? undefined : this.loader.load(file);
    if (!module) return { names: [name] };
    if (name === '*')
      return { names: [], ...(!module.isModule && this.#resolveExport(module, 'default', remainingSteps)), module };
    const origin = this.#resolveExport(module, name, remainingSteps);
    return {
      ...(!module.isModule && name === 'default' && { module }),
      ...origin,
      names: [name, ...(origin?.names ?? [])],
    };
  }

  #resolveExport(module: Source, name: string, remainingSteps: number): Origin | undefined {
    const { named, reexportedModules } = getExports(module);
    const target = named.get(name);
    if (target)
      return 'specifier' in target
        ? this.resolveImport(module.file, target, remainingSteps - 1)
        : this.resolveOrigin(target, remainingSteps - 1);
    for (const specifier of reexportedModules) {
      // Halve the limit, because each `export *` can fan out.
      const origin = this.resolveImport(module.file, { specifier, name }, remainingSteps >> 1);
      if (origin.value) return origin;
    }
    return undefined;
  }

  /** Refers to the export `name` of the module that `helper` comes from. If given, `expected` must be its value. */
  referenceSiblingExport(helper: Code, name: string, expected?: Code): Reference | undefined {
    const isExpected = ({ value }: Origin = { names: [] }): boolean =>
      value !== undefined &&
      (!expected || (value.source.file === expected.source.file && value.start === expected.start));
    const object = helper.child('object');
    if (object) {
      const { module } = this.resolveOrigin(object);
      return module && isExpected(this.#resolveExport(module, name, maxChainLength))
        ? { text: `${object.text}.${name}` }
        : undefined;
    }
    const specifier = helper.binding && getImport(helper.binding)?.specifier;
    if (specifier === undefined || !isExpected(this.resolveImport(helper.source.file, { specifier, name })))
      return undefined;
    return this.referenceImport(helper, { specifier, name });
  }

  /** Refers, at `site`, to the value of `target`. Returns undefined if the value's file does not export it. */
  createReference(site: Code, target: Code): Reference | undefined {
    const { value } = this.resolveOrigin(target);
    const siblingReference = value && target.lastName && this.referenceSiblingExport(site, target.lastName, value);
    if (siblingReference) return siblingReference;
    if (target.is('MemberExpression')) {
      const object = target.child('object');
      const isSameThis =
        object?.is('ThisExpression') && site.closest((ancestor) => ancestor.is('ClassBody'))?.contains(target);
      const owner = isSameThis ? { text: 'this' } : object && this.createReference(site, object);
      return owner && { ...owner, text: `${owner.text}.${target.lastName}` };
    }
    if (!target.is('Identifier')) return undefined;
    const { binding, label, source } = target;
    const local = site.findBinding(label);
    if (local === binding || (local && local.id.source.file === source.file && local.id.start === binding?.id.start))
      return { text: label };
    if (!binding) return undefined;
    const imported = getImport(binding);
    if (imported?.specifier.startsWith('.') === false) return this.referenceImport(site, imported, label);
    const file = imported ? this.loader.resolve(source.file, imported.specifier) : source.file;
    const name =
      imported?.name ??
      [...getExports(source).named].find(
        ([, to]) => 'binding' in to && (to.binding === binding || to === binding.declaration),
      )?.[0];
    return file === undefined || name === undefined ? undefined : this.referenceFileExport(site, file, name, label);
  }

  referenceFileExport(site: Code, file: string, name: string, preferredName = name): Reference | undefined {
    const from = site.source.file;
    if (file === from) return undefined;
    const specifiers = listImports(site.source).map(({ specifier }) => specifier);
    const specifier =
      specifiers.find((existing) => this.loader.resolve(from, existing) === file) ??
      createRelativeSpecifier(
        from,
        file,
        specifiers.find((existing) => existing.startsWith('.')) ?? (/tsx?$/.test(file) ? '.js' : undefined),
      );
    const isCommonJs = name === 'default' && this.loader.load(file)?.isModule === false && !site.source.isModule;
    return this.referenceImport(site, { specifier, name: isCommonJs ? '*' : name }, preferredName);
  }

  referenceImport(site: Code, requiredImport: Import, preferredName = requiredImport.name): Reference {
    const existingImport = listImports(site.source).find(
      ({ specifier, name, binding }) =>
        specifier === requiredImport.specifier &&
        name === requiredImport.name &&
        site.findBinding(binding.name) === binding,
    );
    if (existingImport) return { text: existingImport.binding.name };
    let text = preferredName;
    while (site.findBinding(text) || site.source.globals.has(text)) text = `_${text}`;
    return { text, requiredImport };
  }
}
