import type { ProjectReader } from '../../../syntax/language.js';
import { findDeclarations } from '../../../syntax/matching/anchors.js';
import { isScript } from '../parser/parse-script.js';
import type { Code, Source } from '../tree/code.js';
import type { ModuleGraph } from './module-graph.js';

/** Beyond these, a search would parse much of the project, and give more mutants than anyone reads. */
const limits = { functionCount: 100, fileCount: 200 };

const getFunctionKey = ({ source, start }: Code): string => `${start} ${source.file}`;

/** The calls, in other source files, of the top-level functions that a diff edits. */
export class CallerIndex {
  readonly #functionNames = new Map<string, string>();
  readonly #callsByFunction = new Map<string, Code[]>();
  readonly #calledFiles = new Set<string>();

  constructor(
    private readonly project: ProjectReader,
    private readonly modules: ModuleGraph,
  ) {}

  addChangedFunctions({ root }: Source): void {
    for (const code of findDeclarations(root)) {
      if (code.is('Function') && code.change === 'edited')
        this.#functionNames.set(getFunctionKey(code), code.name?.split('.').at(-1) ?? '');
    }
  }

  /** `compareFile` returns the tree of a file in the diff, matched with its old version. */
  async searchProject(compareFile: (file: string) => Source | undefined): Promise<void> {
    const { project, modules } = this;
    const names = new Set(this.#functionNames.values());
    if (names.size === 0 || this.#functionNames.size > limits.functionCount) return;
    const isCaller = (file: string): boolean => isScript(file) && /source|included/.test(project.classifyFile(file));
    const files = (await project.searchFiles([...names])).filter(isCaller);
    for (const file of files.length <= limits.fileCount ? files : []) {
      const listCalls = (source: Source | undefined): [Code, Code][] =>
        (source?.root.findAll((code) => code.is('CallExpression') && names.has(code.head ?? '')) ?? []).flatMap(
          (call) => {
            const { value } = modules.resolveOrigin(call.child('callee') as Code);
            return value && value.source.file !== file && this.#functionNames.has(getFunctionKey(value))
              ? [[call, value]]
              : [];
          },
        );
      const source = modules.loader.load(file);
      if (listCalls(source).length === 0) continue;
      const compared = compareFile(file);
      // In a file outside the diff, each node is its own old version.
      for (const [call] of compared ? [] : listCalls(source))
        Object.assign(call, { change: 'same', old: call, was: call });
      for (const [call, definition] of listCalls(compared ?? source)) {
        this.#callsByFunction.getOrInsert(getFunctionKey(definition), []).push(call);
        this.#calledFiles.add(definition.source.file);
      }
    }
  }

  hasCallers(file: string): boolean {
    return this.#calledFiles.has(file);
  }

  findCalls(definition: Code): Code[] {
    return this.#callsByFunction.get(getFunctionKey(definition)) ?? [];
  }
}
