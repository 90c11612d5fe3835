import { readFileSync, statSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';
import { transform } from 'sucrase';
import { listResolutionPaths } from '../../languages/js/modules/resolution-paths.js';
import { createStub } from './stub.js';

type ModuleFunction = (...args: unknown[]) => unknown;

export interface RegistryOptions {
  /** Replaces the text of files, by absolute path. */
  texts: Record<string, string>;
  /** Called when the code uses a module that could not be loaded. What it then does is not the project's behaviour. */
  onStubUse(): void;
  /** Returns what `importer` gets for `specifier`. `file` is set for a project module. */
  interceptImport?(request: { importer: string; specifier: string; file?: string }, load: () => unknown): unknown;
}

const scriptPattern = /\.[cm]?[jt]sx?$/;
const sources = new Map<string, string>();
const compiledModules = new Map<string, Map<string, ModuleFunction>>();
const resolvedFiles = new Map<string, string | undefined>();
const failedPackages = new Set<string>();
const tsconfigs = new Map();

export const readSource = (file: string): string =>
  sources.getOrInsertComputed(file, () => readFileSync(file, 'utf8').replace(/^\uFEFF/, ''));

function tryCall<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function compileModule(file: string, text: string): ModuleFunction {
  const isTypeScript = /\.[cm]?tsx?$/.test(file);
  const isModule = isTypeScript || /(^|; )\s*(import|export)(\s+[\w{*'"]|[{*'"])/m.test(text);
  const code = isModule
    ? transform(text.replaceAll('import.meta', '__importMeta'), {
        transforms: [
          'imports',
          ...(isTypeScript ? (['typescript'] as const) : []),
          ...(/\.[cm]?ts$/.test(file) ? [] : (['jsx'] as const)),
        ],
        jsxRuntime: 'automatic',
        production: true,
        disableESTransforms: true,
      }).code
    : text;
  // In a block, the module may declare a `require` or `__dirname` of its own.
  const [, directive = '', body] = /^("use strict";)?(?:#!.*)?([\s\S]*)$/.exec(code) ?? [];
  const parameters = ['exports', 'require', 'module', '__filename', '__dirname', '__importMeta'];
  return compileFunction(isModule ? `${directive}{${body}\n}` : directive + body, parameters, {
    filename: file,
  }) as ModuleFunction;
}

function resolveFile(specifier: string, importer: string): string | undefined {
  const directory = path.dirname(importer);
  const listAliasTargets = (): string[] => {
    const tsconfig = importer.includes('/node_modules/') ? null : getTsconfig(directory, 'tsconfig.json', tsconfigs);
    return (tsconfig && createPathsMatcher(tsconfig)?.(specifier)) ?? [];
  };
  const targets = /^[./]/.test(specifier) ? [path.resolve(directory, specifier)] : (tryCall(listAliasTargets) ?? []);
  const isFile = (file: string): boolean => tryCall(() => statSync(file, { throwIfNoEntry: false })?.isFile()) ?? false;
  const resolveByNode = (): string | undefined => tryCall(() => createRequire(importer).resolve(specifier));
  // Node reads the `main` of a directory's package.json.
  if (targets.some((target) => isFile(`${target}/package.json`))) return resolveByNode();
  return targets.flatMap(listResolutionPaths).find(isFile) ?? resolveByNode();
}

/** One instance of the project's modules. Installed packages are shared between registries. */
export class ModuleRegistry {
  readonly #modules = new Map<string, { exports: unknown }>();

  constructor(private readonly options: RegistryOptions) {}

  hasLoaded(file: string): boolean {
    return this.#modules.has(file);
  }

  loadModule(file: string): unknown {
    const loaded = this.#modules.get(file);
    if (loaded) return loaded.exports;
    const text = this.options.texts[file] ?? readSource(file);
    const runModule = compiledModules
      .getOrInsert(file, new Map())
      .getOrInsertComputed(text, () => compileModule(file, text));
    const module = { exports: {} };
    const directory = path.dirname(file);
    const require = Object.assign((specifier: string) => this.#importModule(specifier, file), createRequire(file));
    const meta = { url: pathToFileURL(file).href, filename: file, dirname: directory, env: process.env };
    this.#modules.set(file, module);
    try {
      runModule.call(module.exports, module.exports, require, module, file, directory, meta);
    } catch (error) {
      this.#modules.delete(file);
      throw error;
    }
    return module.exports;
  }

  #importModule(specifier: string, importer: string): unknown {
    const { interceptImport = (_request, load) => load(), onStubUse } = this.options;
    const target = isBuiltin(specifier)
      ? specifier
      : resolvedFiles.getOrInsertComputed(`${path.dirname(importer)}\0${specifier}`, () =>
          resolveFile(specifier, importer),
        );
    const file = target && scriptPattern.test(target) && !target.includes('/node_modules/') ? target : undefined;
    return interceptImport({ importer, specifier, file }, () => {
      if (file) return this.loadModule(file);
      const exports =
        target && !failedPackages.has(target) ? tryCall(() => createRequire(importer)(target)) : undefined;
      if (exports !== undefined) return exports;
      if (target) failedPackages.add(target);
      return createStub(onStubUse);
    });
  }
}
