import path from 'node:path';
import { quote } from 'shell-quote';
import { isInside, listAncestors } from '../core/paths.js';
import { type BuildOutput, findBuildOutput, importsOwnOutput } from './build-output.js';
import { formatScriptCommand, PackageCommands } from './package-commands.js';
import type { Package, PackageGraph } from './package-graph.js';
import type { SourceTree, SuiteCommand } from './source-tree.js';

/** Finds the JavaScript suites that can see a file. */
export class PackageSuites {
  readonly #outputs = new Map<Package, BuildOutput | undefined>();
  readonly #suitesByOwner = new Map<Package, SuiteCommand[]>();

  constructor(
    private readonly tree: SourceTree,
    private readonly graph: PackageGraph,
    private readonly cwd: string,
  ) {}

  /** Lists the suites of the package that holds `file`, then those of its dependents and of the enclosing packages. */
  listSuites(file: string): SuiteCommand[] {
    const { graph, tree } = this;
    const [owner] = graph.listOwners(file);
    const suites = owner ? this.#suitesByOwner.getOrInsertComputed(owner, () => this.#listGraphSuites(owner)) : [];
    if (suites.length > 0) return suites;
    const hasTestedPackage = graph.packages.some((member) => this.#listCommands(member).length > 0);
    if (owner?.isWorkspace && hasTestedPackage) return [];
    const directories = [file, this.cwd]
      .flatMap((start) => listAncestors(start, tree.root))
      .filter((directory) => tree.files.has(path.join(directory, 'package.json')));
    for (const directory of directories) {
      const commands = new PackageCommands(tree, directory);
      const found = commands.delegatingCommand ? [commands.delegatingCommand] : commands.listCommands(false);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** Says why no test may be loading `file`, and how to change that. */
  explainUnloadedFile(file: string): string | undefined {
    const [owner] = this.graph.listOwners(file);
    const tests = owner ? this.tree.readTests(owner.directory, /\.[cm]?[jt]sx?$/) : [];
    const [, output] = /(?:from|import|require) ?\(?["'](?:\.\.?\/)+(dist|build|out)["'/]/.exec(tests.join('\n')) ?? [];
    return (
      output &&
      `The tests import compiled output from ${output}/. Build in the test command, as in --test 'npm run build && npm test'.`
    );
  }

  #listCommands({ directory }: Package): SuiteCommand[] {
    const hasNestedPackages = this.graph.packages.some(
      (other) => other.directory !== directory && isInside(directory, other.directory),
    );
    return new PackageCommands(this.tree, directory).listCommands(hasNestedPackages);
  }

  #listGraphSuites(owner: Package): SuiteCommand[] {
    const { graph } = this;
    const enclosingPackages = graph.listOwners(owner.directory).slice(1);
    const dependents = graph.packages
      .map((member) => ({ member, closure: graph.listWithDependencies(member) }))
      .filter(({ member, closure }) => closure.includes(owner) && !enclosingPackages.includes(member))
      .sort((a, b) => a.closure.length - b.closure.length)
      .map(({ member }) => member);
    return [...new Set([owner, ...dependents, ...enclosingPackages])].flatMap((member) => {
      const commands = this.#listCommands(member);
      const { build, setup } = commands.length > 0 ? this.#planBuilds(member, owner) : {};
      // As the check, the build makes a mutant that does not compile `invalid`, whatever the tests print.
      return commands.map((suite) =>
        build
          ? {
              ...suite,
              setup,
              command: `${build} && ${suite.command}`,
              check: [build, suite.check].filter(Boolean).join(' && '),
            }
          : { ...suite, setup },
      );
    });
  }

  #getOutput(member: Package): BuildOutput | undefined {
    return this.#outputs.getOrInsertComputed(member, () =>
      findBuildOutput(this.tree, member.directory, member.manifest),
    );
  }

  /** `build` carries an edit in `owner` to the tests of `member`. `setup` makes any other output that those tests lack. */
  #planBuilds(member: Package, owner: Package): Pick<SuiteCommand, 'setup'> & { build?: string } {
    const { tree, graph } = this;
    const commands = new PackageCommands(tree, member.directory);
    const needsBuild = (other: Package): boolean => {
      const output = this.#getOutput(other);
      if (!output || !(output.isMissing || graph.listWithDependencies(other).includes(owner))) return false;
      if (other !== member) return true;
      const buildsItself = /\b(build|tsc(?!.*--noEmit)|tsup|tsdown|rollup|babel|webpack)\b/.test(
        commands.expandScript('test'),
      );
      return !buildsItself && importsOwnOutput(tree, member.directory, member.manifest?.name, output);
    };
    const script = formatScriptCommand(commands.manager, 'build');
    const formatBuilds = (packages: Package[]): string =>
      packages
        .map(({ directory }) => path.relative(member.directory, directory))
        .map((directory) => (directory ? `(cd ${quote([directory.replace(/^(?!\.)/, './')])} && ${script})` : script))
        .join(' && ');
    const { affected = [], unaffected = [] } = Object.groupBy(
      graph.listWithDependencies(member).filter(needsBuild),
      (other) => (graph.listWithDependencies(other).includes(owner) ? 'affected' : 'unaffected'),
    );
    const outputs = unaffected.flatMap((other) =>
      (this.#getOutput(other)?.directoryNames ?? []).map((name) =>
        path.relative(tree.root, path.join(other.directory, name)),
      ),
    );
    return {
      build: formatBuilds(affected),
      setup: unaffected.length > 0 ? { command: formatBuilds(unaffected), outputs } : undefined,
    };
  }
}
