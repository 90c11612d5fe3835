import { existsSync } from 'node:fs';
import path from 'node:path';
import { getTsconfig } from 'get-tsconfig';
import { isInside, listAncestors } from '../core/paths.js';
import { listImportSpecifiers } from '../git/changes.js';
import { listDependencies, type PackageManifest, readPackageManifest } from '../runners/command/package-manifest.js';
import type { SourceTree } from './source-tree.js';
import { createWorkspaceMatcher } from './workspace-globs.js';

/** A workspace, an Nx project, or a package that is installed by itself. */
export interface Package {
  directory: string;
  manifest: PackageManifest | undefined;
  /** Other packages resolve its name to its directory. */
  isWorkspace: boolean;
  dependencies: Set<Package>;
}

function listPackages(tree: SourceTree): Package[] {
  const manifestDirectories = tree.listDirectoriesWith('package.json');
  const isInstalled = (directory: string): boolean =>
    ['node_modules', '.pnp.cjs'].some((name) => existsSync(path.join(directory, name)));
  const installRoots = manifestDirectories.filter(
    (directory) =>
      isInstalled(directory) || !manifestDirectories.some((other) => other !== directory && isInside(other, directory)),
  );
  const matchers = [...installRoots, ...tree.listDirectoriesWith('pnpm-workspace.yaml')].map(createWorkspaceMatcher);
  const workspaces = new Set(manifestDirectories.filter((directory) => matchers.some((isMatch) => isMatch(directory))));
  const nxProjects = tree.listDirectoriesWith('nx.json').length > 0 ? tree.listDirectoriesWith('project.json') : [];
  return [...new Set([...installRoots, ...workspaces, ...nxProjects])].sort().map((directory) => ({
    directory,
    manifest: readPackageManifest(directory),
    isWorkspace: workspaces.has(directory),
    dependencies: new Set(),
  }));
}

/** The JavaScript packages of a repository, and which of them import which. */
export class PackageGraph {
  readonly #packagesByDirectory: Map<string, Package>;

  private constructor(
    private readonly tree: SourceTree,
    readonly packages: Package[],
  ) {
    this.#packagesByDirectory = new Map(packages.map((member) => [member.directory, member]));
  }

  static async read(tree: SourceTree): Promise<PackageGraph> {
    const graph = new PackageGraph(tree, listPackages(tree));
    if (graph.packages.length > 1) await graph.#addDependencies();
    return graph;
  }

  /** Lists the packages that contain the absolute path `file`, the innermost first. */
  listOwners(file: string): Package[] {
    return listAncestors(file, this.tree.root).flatMap((ancestor) => this.#packagesByDirectory.get(ancestor) ?? []);
  }

  /** Lists `member` and all that it depends on. A dependency precedes its dependents. */
  listWithDependencies(member: Package, visited = new Set<Package>()): Package[] {
    if (visited.has(member)) return [];
    visited.add(member);
    return [...[...member.dependencies].flatMap((other) => this.listWithDependencies(other, visited)), member];
  }

  /** Nx projects are imported through the `paths` of a shared tsconfig. */
  #listAliases(): [name: string, target: Package | undefined][] {
    return this.tree.listDirectoriesWith('tsconfig.base.json').flatMap((directory) => {
      const { paths = {}, baseUrl = '.' } = getTsconfig(directory, 'tsconfig.base.json')?.config.compilerOptions ?? {};
      return Object.entries(paths).map(([alias, [target = '']]): [string, Package | undefined] => [
        alias.replace(/\/?\*$/, ''),
        this.listOwners(path.resolve(directory, baseUrl, target))[0],
      ]);
    });
  }

  async #addDependencies(): Promise<void> {
    const workspaces = this.packages.filter(({ isWorkspace }) => isWorkspace);
    const packagesByName = new Map([
      ...this.#listAliases(),
      ...workspaces.map((member) => [member.manifest?.name, member] as const),
    ]);
    const addEdge = (source: Package | undefined, target: Package | undefined): void => {
      if (target && target !== source) source?.dependencies.add(target);
    };
    for (const member of this.packages) {
      for (const [name, version] of Object.entries(listDependencies(member.manifest))) {
        const [, location] = /^(?:file|link|portal):(.*)/.exec(String(version)) ?? [];
        if (location) addEdge(member, this.#packagesByDirectory.get(path.resolve(member.directory, location)));
        else addEdge(member, packagesByName.get(name) ?? this.#findByProtocol(name, version));
      }
    }
    // A hoisted package or a relative path can be imported without being declared.
    for (const { file, specifier } of await listImportSpecifiers(this.tree.root)) {
      const importer = path.join(this.tree.root, file);
      const target = specifier.startsWith('.')
        ? this.listOwners(path.resolve(importer, '..', specifier))[0]
        : listAncestors(specifier, '.')
            .map((name) => packagesByName.get(name))
            .find(Boolean);
      addEdge(this.listOwners(importer)[0], target);
    }
  }

  /** The root of a workspace can be a dependency of its members. */
  #findByProtocol(name: string, version: unknown): Package | undefined {
    const isLocal = String(version).startsWith('workspace:');
    return isLocal ? this.packages.find(({ manifest }) => manifest?.name === name) : undefined;
  }
}
