import { existsSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';
import { listAncestors } from '../../../core/paths.js';
import { type ProjectReader, tryRead } from '../../../syntax/language.js';
import { isScript } from '../parser/parse-script.js';
import type { Source } from '../tree/code.js';
import { parseSource } from '../tree/source.js';
import type { ModuleLoader } from './module-graph.js';
import { listResolutionPaths } from './resolution-paths.js';

// Trees are large, so the cache evicts the least recently used files.
const maxCachedCharacters = 1_000_000;

function tryCall<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Resolves imports by relative path, through tsconfig `paths`, or as a workspace package. */
export class ProjectModuleLoader implements ModuleLoader {
  readonly #resolved = new Map<string, string | undefined>();
  readonly #sources = new Map<string, Source | undefined>();
  readonly #tsconfigs = new Map();
  #cachedCharacters = 0;

  constructor(readonly project: ProjectReader) {}

  resolve(from: string, specifier: string): string | undefined {
    const directory = path.join(this.project.root, path.dirname(from));
    const key = `${directory}\0${specifier}`;
    if (!this.#resolved.has(key)) {
      const targets = specifier.startsWith('.')
        ? [path.join(directory, specifier)]
        : this.#resolveAlias(directory, specifier);
      const found = targets
        .flatMap(listResolutionPaths)
        .find((file) => isScript(file) && tryCall(() => statSync(file, { throwIfNoEntry: false })?.isFile()));
      const file = found && path.relative(this.project.root, realpathSync(found)).split(path.sep).join('/');
      this.#resolved.set(key, file && !/^\.\.\/|(^|\/)node_modules\//.test(file) ? file : undefined);
    }
    return this.#resolved.get(key);
  }

  isPackage(from: string, specifier: string): boolean {
    const [name] = /^(@[^/]+\/)?[\w][^/]*/.exec(specifier) ?? [];
    const isInstalledIn = (directory: string): boolean =>
      existsSync(path.join(this.project.root, directory, 'node_modules', name ?? '')) ||
      !!tryRead(() => this.project.readFile(path.join(directory, 'package.json')))?.includes(`"${name}":`);
    return !!name && !this.resolve(from, specifier) && listAncestors(path.dirname(from), '.').some(isInstalledIn);
  }

  /** Errors are ignored: an unresolved import only means that a helper's definition is unknown. */
  #resolveAlias(directory: string, specifier: string): string[] {
    const mapped = tryCall(() => {
      const config =
        getTsconfig(directory, 'tsconfig.json', this.#tsconfigs) ??
        getTsconfig(directory, 'jsconfig.json', this.#tsconfigs);
      return config && createPathsMatcher(config)?.(specifier);
    });
    const installed = tryCall(() => createRequire(path.join(directory, 'index.js')).resolve(specifier));
    return [...(mapped ?? []), ...(installed && path.isAbsolute(installed) ? [installed] : [])];
  }

  load(file: string): Source | undefined {
    const isCached = this.#sources.has(file);
    const source = isCached
      ? this.#sources.get(file)
      : tryRead(() => {
          const text = this.project.readFile(file);
          return text === undefined ? undefined : parseSource(file, text);
        });
    this.#sources.delete(file);
    if (!isCached) this.#cachedCharacters += source?.text.length ?? 0;
    for (const [oldest, evicted] of this.#sources) {
      if (this.#cachedCharacters <= maxCachedCharacters) break;
      this.#cachedCharacters -= evicted?.text.length ?? 0;
      this.#sources.delete(oldest);
    }
    this.#sources.set(file, source);
    return source;
  }
}
