import { findWords } from '../git/changes.js';
import { rebaseEnvironment } from '../runners/command/environment.js';
import { computeDigest } from './digest.js';

/** Read by Node, the C library, a package manager or a compiler's native code, where no hook sees it. */
const nativeVariablePattern =
  /^(PATH|TZ|TZDIR|LANG|LANGUAGE|CI|(DEBUG|LC|LD|DYLD|NODE|UV|ICU|SSL|OPENSSL|V8|ESBUILD|SWC|RUST|VITE|VITEST|JEST|BABEL|TS|TSX|NEXT|npm_config|pnpm_config|YARN)_.*)$/i;
/** The shell or the sandbox sets these again for each command. */
const replacedVariablePattern = /^(_|SHLVL|PWD|OLDPWD|TMPDIR|MUTANT_HOME)$/;
const codePathspecs = [
  '*.js',
  '*.jsx',
  '*.[cm]js',
  '*.ts',
  '*.tsx',
  '*.[cm]ts',
  '*.vue',
  '*.svelte',
  '*.astro',
  '*package.json',
  '*.npmrc',
  '*.env*',
];

/** Hashes the environment of the tests. No value leaves this class. */
export class EnvironmentDigest {
  readonly #values: Map<string, string | undefined>;
  readonly #names: string[];
  #assumedNames: string[] = [];

  constructor(environment: NodeJS.ProcessEnv, projectRoot: string) {
    const entries = Object.entries(rebaseEnvironment(environment, projectRoot, '.'));
    this.#values = new Map(entries.filter(([name]) => !replacedVariablePattern.test(name)));
    this.#names = [...this.#values.keys()].sort();
  }

  /** A compiler can inline a variable from its own copy of the environment, so one that the code names counts as read. */
  async findAssumedNames(projectRoot: string): Promise<void> {
    const candidates = this.#names.filter((name) => /^\w+$/.test(name));
    const mentionedNames = await findWords(projectRoot, candidates, codePathspecs);
    this.#assumedNames = this.#names.filter((name) => mentionedNames.has(name) || nativeVariablePattern.test(name));
  }

  /** Without `readNames`, the digest is of every variable. */
  getDigest(readNames: Iterable<string> | undefined, listsNames = false): string {
    const names = readNames ? [...new Set([...this.#assumedNames, ...readNames])].sort() : this.#names;
    return computeDigest(
      names.flatMap((name) => (this.#values.get(name) === undefined ? [] : [[name, this.#values.get(name)]])),
      listsNames && this.#names,
    );
  }
}
