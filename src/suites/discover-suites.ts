import { realpathSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '../core/config.js';
import { isInside, listAncestors } from '../core/paths.js';
import { listFilesUnder } from '../git/changes.js';
import { tryLstat } from '../sandbox/file-system.js';
import { findLanguageSuite, findNearestSuite } from './language-suites.js';
import { PackageGraph } from './package-graph.js';
import { PackageSuites } from './package-suites.js';
import { SourceTree, type SuiteCommand } from './source-tree.js';

/** Finds, without a config, the test commands that can see a file. Its methods take paths from the git root. */
export class SuiteDiscovery {
  readonly #packageSuites: PackageSuites;
  readonly #suitesByFile = new Map<string, SuiteCommand[]>();

  private constructor(
    private readonly tree: SourceTree,
    private readonly graph: PackageGraph,
    cwd: string,
  ) {
    this.#packageSuites = new PackageSuites(tree, graph, cwd);
  }

  static async open({ root, cwd }: Project): Promise<SuiteDiscovery> {
    const tree = new SourceTree(root, await listFilesUnder(root, []));
    return new SuiteDiscovery(tree, await PackageGraph.read(tree), cwd);
  }

  get files(): string[] {
    return [...this.tree.files].map((file) => path.relative(this.tree.root, file));
  }

  /** The likeliest to catch a mutant comes first. */
  listSuites(name: string): SuiteCommand[] {
    return this.#suitesByFile.getOrInsertComputed(name, () => {
      const file = path.join(this.tree.root, name);
      const languageSuite = findLanguageSuite(this.tree, file);
      const suites = languageSuite ? [languageSuite] : this.#packageSuites.listSuites(file);
      return suites.length > 0 ? suites : [findNearestSuite(this.tree, file) ?? []].flat();
    });
  }

  /** Returns the likely cause for which no test loads the file, with its fix. */
  explainUnloadedFile(name: string): string | undefined {
    const file = path.join(this.tree.root, name);
    return this.#describeForeignLink(file) ?? this.#packageSuites.explainUnloadedFile(file);
  }

  #describeForeignLink(file: string): string | undefined {
    const { root } = this.tree;
    const [owner] = this.graph.listOwners(file);
    const name = owner?.isWorkspace && owner.manifest?.name;
    if (!name) return undefined;
    const link = this.graph.packages
      .flatMap(({ directory }) => listAncestors(directory, root))
      .map((directory) => path.join(directory, 'node_modules', name))
      .find((candidate) => tryLstat(`${candidate}/`) && !isInside(root, realpathSync(candidate)));
    return (
      link &&
      `${path.relative(root, link)} links to another checkout, so the tests load that copy. Install the packages in this checkout.`
    );
  }
}
