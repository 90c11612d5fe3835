import path from 'node:path';
import { quote } from 'shell-quote';
import { listAncestors } from '../core/paths.js';
import {
  detectPackageManager,
  listDependencies,
  type PackageManager,
  readPackageManifest,
} from '../runners/command/package-manifest.js';
import { isCheckCommand, parseCommandList, type SimpleCommand } from '../runners/command/parse-command.js';
import { type SourceTree, type SuiteCommand, scriptFilePattern } from './source-tree.js';

const runnerPattern = /\b(vitest|jest|mocha|ava|tape|playwright test|cypress run|(bun|deno|ng) test)( |$)| --test( |$)/;
/** Commands that only run the scripts of other packages. */
const delegationPattern =
  /(^|[\s&(])(turbo|nx|lerna|moon|rush|cd) |\b(npm|pnpm|yarn|bun) [^&]*(?<= )(-[rFCw]|-ws|--(recursive|filter|workspaces?|prefix|cwd|dir)|workspaces?)\b/;
const scriptCallPattern = /\b(?:npm|pnpm|yarn|bun|node) (?:run |--run )?(\w[\w:.-]*)/g;
const unitScriptNames = ['test:unit', 'unit', 'test:lib', 'test:run', 'test:ci'];
const variantScriptPattern = /watch|\bui\b|cov|debug|e2e|update|dev|bench|browser|visual|integration|playwright/;

/** By the name of its package, a runner's config file and its command. */
const configuredRunners = [
  { name: 'vitest', configPattern: /^vitest\.(config|workspace)\./, command: 'vitest run' },
  { name: 'jest', configPattern: /^jest\.config\./, command: 'jest' },
  { name: 'mocha', configPattern: /^\.mocharc\./, command: 'mocha' },
  { name: 'ava', configPattern: /^ava\.config\./, command: 'ava' },
];
/** Each refuses to download a program that is not installed. */
const programLaunchers = { npm: 'npx --no --', pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bunx --no-install' };

export function formatScriptCommand(manager: PackageManager, name: string): string {
  // `bun test` is Bun's own runner, not the script.
  return name === 'test' && manager !== 'bun'
    ? `${manager} test`
    : `${manager} run ${quote([name]).replaceAll('\\:', ':')}`;
}

/** Finds the test commands of one JavaScript package or Nx project. */
export class PackageCommands {
  readonly manager: PackageManager;
  readonly #scripts: Record<string, unknown>;

  constructor(
    private readonly tree: SourceTree,
    private readonly directory: string,
  ) {
    this.manager = detectPackageManager(directory, tree.root);
    this.#scripts = readPackageManifest(directory)?.scripts ?? {};
  }

  /** Returns the text of the script `name`, followed by that of each script that it calls. */
  expandScript(name: string, visitedNames = new Set<string>()): string {
    const script = this.#scripts[name];
    if (typeof script !== 'string' || visitedNames.has(name)) return '';
    visitedNames.add(name);
    const calledNames = [`pre${name}`, ...script.matchAll(scriptCallPattern).map(([, called = '']) => called)];
    return [script, ...calledNames.map((called) => this.expandScript(called, visitedNames))].join(' && ');
  }

  /** The `test` script, if it only runs the tests of other packages. */
  get delegatingCommand(): SuiteCommand | undefined {
    const script = this.expandScript('test');
    const isDelegating = delegationPattern.test(script) && !runnerPattern.test(script);
    return isDelegating ? this.#createSuite(formatScriptCommand(this.manager, 'test')) : undefined;
  }

  /** `hasNestedPackages`: test files below the directory may belong to other packages, so only scripts count. */
  listCommands(hasNestedPackages: boolean): SuiteCommand[] {
    const script = this.#scripts.test;
    const hasTestScript = typeof script === 'string' && script.trim() !== '' && !/no test specified/i.test(script);
    if (hasTestScript && !this.delegatingCommand) return this.#splitTestScript(script);
    const names = this.#listOtherTestScripts();
    if (names.length > 0) return names.map((name) => this.#createSuite(formatScriptCommand(this.manager, name)));
    // The root of an Nx workspace can be a project itself, with a runner config of its own.
    const isNxProject = this.tree.hasFile(this.directory, /^project\.json$/);
    const command =
      hasNestedPackages && hasTestScript && !isNxProject ? undefined : this.#detectRunner(hasNestedPackages);
    return command ? [this.#createSuite(command)] : [];
  }

  #createSuite(command: string, check?: string): SuiteCommand {
    return { directory: this.directory, command, check };
  }

  #parseCommand(command: string): SimpleCommand[] | undefined {
    return parseCommandList(command, this.directory, this.tree.root);
  }

  #startsOneRunner(command: string): boolean {
    const [step, ...otherSteps] = this.#parseCommand(command)?.filter((other) => !isCheckCommand(other)) ?? [];
    return step !== undefined && otherSteps.length === 0 && runnerPattern.test([step.program, ...step.args].join(' '));
  }

  /** A script that only calls one script for each runner is that many suites, so that each gets its own engine. */
  #splitTestScript(script: string): SuiteCommand[] {
    const parts = script.split('&&').map((part) => part.trim());
    const checks = parts.filter((part) => this.#parseCommand(part)?.every(isCheckCommand));
    const commands = parts.filter((part) => !checks.includes(part));
    const canSplit =
      commands.length > 1 &&
      !this.#scripts.pretest &&
      !this.#scripts.posttest &&
      parts.every((part) => /^(npm run|pnpm|yarn|bun run) /.test(part)) &&
      commands.every((command) => this.#startsOneRunner(command));
    return canSplit
      ? commands.map((command) => this.#createSuite(command, checks.join(' && ') || undefined))
      : [this.#createSuite(formatScriptCommand(this.manager, 'test'))];
  }

  #listOtherTestScripts(): string[] {
    const names = Object.keys(this.#scripts).filter(
      (name) =>
        (/^test[:-]/.test(name) || unitScriptNames.includes(name)) &&
        !variantScriptPattern.test(name) &&
        this.#startsOneRunner(formatScriptCommand('npm', name)),
    );
    const unitScript = unitScriptNames.find((name) => names.includes(name));
    return unitScript ? [unitScript] : names;
  }

  #detectRunner(hasNestedPackages: boolean): string | undefined {
    const { tree, directory } = this;
    const configured = configuredRunners.find(({ configPattern }) => tree.hasFile(directory, configPattern));
    const tests = hasNestedPackages && !configured ? [] : tree.readTests(directory, scriptFilePattern);
    if (tests.length === 0) return undefined;
    const hasTest = (pattern: RegExp): boolean => tests.some((text) => pattern.test(text));
    if (!configured && hasTest(/["']node:test["']/)) return 'node --test';
    if (!configured && hasTest(/["']bun:test["']/)) return 'bun test';
    // A runner that only the workspace root installs may be configured there too, so the tests must name it.
    const isInstalled = (name: string): boolean =>
      name in listDependencies(readPackageManifest(directory)) ||
      (hasTest(new RegExp(`from ["']${name}["']`)) &&
        listAncestors(directory, tree.root).some((ancestor) => tree.files.has(path.join(ancestor, 'package.json'))));
    const runner = configured ?? configuredRunners.find(({ name }) => isInstalled(name));
    return runner && `${programLaunchers[this.manager]} ${runner.command}`;
  }
}
