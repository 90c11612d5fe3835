import type { Code, Source } from '../tree/code.js';
import { getExports } from './exports.js';
import type { ModuleGraph, Reference } from './module-graph.js';

/** The settings of `helpers` and `--sweep`. */
export class HelperConfig {
  readonly sweptNames = new Set<string>();
  /** By substitute name: the files that may export it. They are tried if the helper's own module does not. */
  readonly exportingFiles = new Map<string, string[]>();
  readonly #substitutes: Map<string, string>;

  constructor(
    readonly modules: ModuleGraph,
    helpers: Record<string, string> = {},
    sweep: string[] = [],
  ) {
    this.#substitutes = new Map(Object.entries(helpers));
    for (const entry of sweep) {
      const [helper = '', substitute] = entry.split('=').map((part) => part.trim());
      this.sweptNames.add(helper);
      if (substitute) this.#substitutes.set(helper, substitute);
    }
  }

  get substituteNames(): string[] {
    return [...new Set(this.#substitutes.values())];
  }

  #listAliases(callee: Code): string[] {
    return callee.lastName === undefined ? [] : [callee.path ?? '', ...this.modules.resolveOrigin(callee).names];
  }

  /** Returns the alias of `callee` that `--sweep` lists, if any. */
  getSweptName(callee: Code): string | undefined {
    return this.sweptNames.size === 0 || callee.binding?.isParameter
      ? undefined
      : this.#listAliases(callee).find((name) => this.sweptNames.has(name));
  }

  /** Returns the references to swept functions that are a callee or an argument. */
  findSweptUses(source: Source): Code[] {
    if (this.sweptNames.size === 0) return [];
    return source.root.findAll(
      (code) =>
        code.parent?.is('CallExpression') &&
        code.is('Identifier', 'MemberExpression') &&
        this.getSweptName(code) !== undefined,
    );
  }

  getSubstituteName(callee: Code): string | undefined {
    const helper =
      this.#substitutes.size === 0 ? undefined : this.#listAliases(callee).find((name) => this.#substitutes.has(name));
    return helper && this.#substitutes.get(helper);
  }

  referenceSubstitute(callee: Code, name: string): Reference | undefined {
    const [root = name] = name.split('.');
    if (callee.findBinding(root) || (root === 'this' && callee.enclosingFunction)) return { text: name };
    const siblingReference = this.modules.referenceSiblingExport(callee, name);
    if (siblingReference) return siblingReference;
    const definition = this.modules.resolveOrigin(callee).value;
    if (definition?.closest((code) => code.is('ClassBody'))?.children.some((member) => member.head === name)) {
      return { text: `${callee.child('object')?.text}.${name}` };
    }
    const binding = definition?.source.root.scope?.get(name);
    const reference = binding && this.modules.createReference(callee, binding.id);
    if (reference) return reference;
    const exportingFile = this.exportingFiles.get(name)?.find((file) => {
      const source = this.modules.loader.load(file);
      return source && getExports(source).named.has(name);
    });
    if (exportingFile) return this.modules.referenceFileExport(callee, exportingFile, name);
    return root in globalThis ? { text: name } : undefined;
  }
}
