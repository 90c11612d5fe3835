import path from 'node:path';
import { parse, quote } from 'shell-quote';
import { findScript } from './package-manifest.js';

/** One program that a test command runs, once package scripts are expanded. */
export interface SimpleCommand {
  /** Without its directory, and without wrappers such as npx. */
  program: string;
  args: string[];
  /** As a shell command of its own. */
  text: string;
}

/** Linters and type checkers. They examine the text of a mutant, not its behaviour. */
const checkPrograms = [
  ...['tsc', 'tsgo', 'vue-tsc', 'svelte-check', 'flow', 'tsd', 'mypy', 'pyright'],
  ...['eslint', 'standard', 'semistandard', 'ts-standard', 'xo', 'biome', 'oxlint', 'jshint', 'prettier'],
  ...['ruff', 'flake8', 'pylint', 'black'],
];

export function isCheckCommand({ program, args }: SimpleCommand): boolean {
  if (!checkPrograms.includes(program) || args.some((argument) => /^--(fix|write)$/.test(argument))) return false;
  // Without --noEmit, the tests may need the compiler's output.
  return !/^(tsc|tsgo)$/.test(program) || args.includes('--noEmit');
}

const maxScriptDepth = 8;
const wrapperPattern =
  /^(?:cross-env|env|(?:bunx|npx)(?: -y| --yes| --no-install| --no)?|(?:npm|pnpm|yarn) exec|c8|dotenv(?: -e \S+)*(?= -- ))(?: --)? (?!-)/;
// `bun test` is Bun's own runner, so Bun runs a script only with `run`.
const scriptCallPattern =
  /^(npm|pnpm|yarn|bun(?= run )|node(?= --run))(?: -s| --silent)?(?: run-script| run| --run)?(?: -s| --silent)? ([^-\s]\S*)(?: -s| --silent)?/;
const isAssignment = (word: string): boolean => /^\w+=/.test(word);
const countWords = (text: string): number => text.trim().split(' ').length;

interface ScriptResolver {
  getScript(name: string): string | undefined;
  parseScript(script: string): SimpleCommand[] | undefined;
}

function expandWords(words: string[], text: string, resolver: ScriptResolver): SimpleCommand[] | undefined {
  const [first, ...rest] = words;
  if (first === undefined) return [];
  if (path.basename(first) === 'node' && rest[0]?.startsWith('--run='))
    return expandWords([first, '--run', rest[0].slice('--run='.length), ...rest.slice(1)], text, resolver);
  if (isAssignment(first)) return expandWords(rest, text, resolver);
  const line = [path.basename(first), ...rest].join(' ');
  const wrapper = wrapperPattern.exec(line);
  if (wrapper) return expandWords(words.slice(countWords(wrapper[0])), text, resolver);

  const call = scriptCallPattern.exec(line);
  if (!call) return [{ program: path.basename(first), args: rest, text }];
  const [matchedText, manager, givenName = ''] = call;
  const name = manager === 'npm' && givenName === 't' ? 'test' : givenName;
  const extraWords = words.slice(countWords(matchedText));
  const script = resolver.getScript(name);
  // The other package managers also run an installed program by its name.
  if (script === undefined)
    return manager === 'npm' || manager === 'node' ? undefined : expandWords([name, ...extraWords], text, resolver);
  // npm takes flags before `--` for itself, and some of them, such as --workspaces, change what runs.
  if (manager === 'npm' && extraWords[0]?.startsWith('-') && extraWords[0] !== '--') return undefined;
  const mainScript = `${script} ${quote(extraWords[0] === '--' ? extraWords.slice(1) : extraWords)}`;
  const scripts =
    manager === 'node'
      ? [mainScript]
      : [resolver.getScript(`pre${name}`), mainScript, resolver.getScript(`post${name}`)];
  const lists = scripts.map((part) => (part ? resolver.parseScript(part) : []));
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

/**
 * Parses a command that is only programs joined by `&&`. Returns undefined for any other shell syntax.
 * The list may hold more than runs: some package managers and settings skip `pre` and `post` scripts.
 */
export function parseCommandList(
  command: string,
  directory: string,
  root: string,
  depth = 0,
): SimpleCommand[] | undefined {
  if (depth > maxScriptDepth || /[`\n]|\$[({]/.test(command.trim())) return undefined;
  const groups: { words: string[]; quotedWords: string[] }[] = [{ words: [], quotedWords: [] }];
  for (const token of parse(command, process.env)) {
    const group = groups.at(-1);
    if (typeof token === 'string') {
      group?.words.push(token);
      group?.quotedWords.push(
        isAssignment(token) ? token.replace(/(?<==).*/s, (value) => quote([value])) : quote([token]),
      );
    } else if ('pattern' in token) {
      group?.words.push(token.pattern);
      group?.quotedWords.push(command.includes(` ${token.pattern}`) ? token.pattern : quote([token.pattern]));
    } else if ('op' in token && token.op === '&&') groups.push({ words: [], quotedWords: [] });
    else if ('op' in token) return undefined;
  }
  const resolver: ScriptResolver = {
    getScript: (name) => findScript(name, directory, root),
    parseScript: (script) => parseCommandList(script, directory, root, depth + 1),
  };
  const lists = groups.map(({ words, quotedWords }) => expandWords(words, quotedWords.join(' '), resolver));
  if (!lists.every((list) => list !== undefined)) return undefined;
  return lists.flat().some(({ program }) => program === 'cd') ? undefined : lists.flat();
}
