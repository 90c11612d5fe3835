import { isBuiltin } from 'node:module';
import { applyEdits, type TextEdit } from '../../../core/text.js';
import type { Span } from '../../../syntax/syntax-node.js';
import { isFreeVariable } from '../analysis/variables.js';
import { getImport, type Import, listImports } from '../modules/imports.js';
import type { ModuleGraph } from '../modules/module-graph.js';
import type { Binding, Code } from '../tree/code.js';
import { isCode, type Piece } from './edits.js';
import { printNode } from './print.js';

/** Converts pieces to text that is valid at `target`. */
export class PieceWriter {
  /** Set if restored code refers to a parameter or module that no longer exists. */
  hasUnresolvedName = false;
  readonly #globals = new Set<string>();

  constructor(
    readonly target: Code,
    readonly restored: Code[],
    readonly modules: ModuleGraph,
    readonly imports: Map<string, Import>,
  ) {}

  write(piece: Piece): string {
    if (typeof piece === 'string') return piece;
    if (isCode(piece)) return this.#writeCode(piece);
    if ('type' in piece) return printNode(piece);
    if (piece.requiredImport) this.imports.set(piece.text.split('.')[0] as string, piece.requiredImport);
    else this.#globals.add(piece.text.split('.')[0] as string);
    return piece.text;
  }

  isBound(name: string, span: Span): boolean {
    const binding = this.target.findBinding(name);
    if (!binding) {
      return (
        this.imports.has(name) || this.#globals.has(name) || name in globalThis || this.target.source.globals.has(name)
      );
    }
    const { declaration } = binding;
    if (declaration.start >= span.start && declaration.end <= span.end) return false;
    const isUninitialized = declaration.is('VariableDeclarator', 'Class') && declaration.end > span.start;
    return !(isUninitialized && declaration.enclosingFunction === this.target.closest((code) => code.is('Function')));
  }

  #writeCode(code: Code): string {
    // Casts stay, so that the mutant still passes a type check.
    const keepsOuter =
      code.outerNode.type !== 'ParenthesizedExpression' || code.role === 'object' || code.role === 'callee';
    const { start, end } = (keepsOuter ? code.outerNode : code.node) as Span;
    let text = code.source.text.slice(start, end);
    if (code.source !== this.target.source) text = applyEdits(text, this.#createRenameEdits(code, start));
    return code.isImplicit && code.is('ReturnStatement') ? `return ${text};` : text;
  }

  #createRenameEdits(old: Code, offset: number): TextEdit[] {
    const edits: TextEdit[] = [];
    for (const identifier of old.findAll((code) => code.is('Identifier'))) {
      if (isFreeVariable(identifier)) this.#globals.add(identifier.label);
      const name = identifier.binding ? this.#getCurrentName(identifier.binding) : identifier.label;
      if (name === identifier.label) continue;
      const isShorthand = (identifier.parent?.node as { shorthand?: boolean } | undefined)?.shorthand;
      const start = identifier.start - offset;
      edits.push({
        start,
        end: start + identifier.label.length,
        text: isShorthand ? `${identifier.label}: ${name}` : name,
      });
    }
    return edits;
  }

  #getCurrentName(binding: Binding): string {
    const isRestored = this.restored.some((code) => code.contains(binding.id));
    // A function that is restored as a whole keeps its local names.
    const isRestoredWithFunction = (code: Code): boolean =>
      code.current === this.target && code.contains(binding.id.enclosingFunction) && code.child('id') !== binding.id;
    if (this.restored.some(isRestoredWithFunction)) return binding.name;
    const imported = getImport(binding);
    if (!imported || isRestored) {
      // A removed parameter's name may now resolve to an unrelated variable.
      if (
        binding.isParameter &&
        !binding.id.current &&
        binding.declaration.current &&
        !isRestored &&
        !this.target.findBinding(binding.name)?.id.was
      )
        this.hasUnresolvedName = true;
      const successor = binding.id.current?.binding;
      return successor && successor.id === binding.id.current && !binding.id.current.isRelabeled
        ? successor.name
        : binding.name;
    }
    if (this.target.findBinding(binding.name)) return binding.name;
    const { source } = this.target;
    const origin = this.modules.resolveImport(source.file, imported);
    const isPackageInUse =
      this.modules.loader.isPackage(source.file, imported.specifier) &&
      listImports(source).some(({ specifier }) => specifier === imported.specifier);
    if (!origin.value && !origin.module && !isPackageInUse && !isBuiltin(imported.specifier))
      this.hasUnresolvedName = true;
    return this.write(this.modules.referenceImport(this.target, imported, binding.name));
  }
}
