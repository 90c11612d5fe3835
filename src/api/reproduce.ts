import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '../core/config.js';
import type { Mutant } from '../core/plan.js';
import { readPlan } from '../plan/file.js';
import { getLauncher } from './launcher.js';
import type { Proposed } from './propose.js';

export interface PlanOrigin {
  proposed?: Proposed;
  /** The path as the user typed it. */
  planFile?: string;
}

/** Unlike shell-quote, this encodes control characters, so that the command stays on one line. */
function quoteShellWord(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text) && !text.startsWith('=')) return text;
  const addQuotes = (plain: string): string => `'${plain.replaceAll("'", "'\\''")}'`;
  if (!/\p{Cc}/u.test(text)) return addQuotes(text);
  const encodeOctal = (character: string): string =>
    [...Buffer.from(character)].map((byte) => `\\0${byte.toString(8).padStart(3, '0')}`).join('');
  return `"$(printf %b ${addQuotes(text.replace(/[\p{Cc}\\]/gu, encodeOctal))})"`;
}

const formatOption = (flag: string, value: string | number | undefined): string[] =>
  value === undefined ? [] : String(value).startsWith('-') ? [`${flag}=${value}`] : [flag, String(value)];

/** Prefixes `./` to a path that would be parsed as a flag or a subcommand. */
const escapePath = (file: string): string =>
  /^-|^(plan|run|review|report|recover|operators|init|clean|try|ignore)$/.test(file) ? `./${file}` : file;

const getEditKey = ({ id, file, find, replace, edits }: Mutant): string =>
  JSON.stringify([id, file, find, replace, edits]);

/** Returns a function that formats the shell command that runs one mutant alone, and exits 1 while it survives. */
export async function createReproductionFormatter(
  project: Project,
  origin: PlanOrigin,
): Promise<(mutant: Mutant) => string> {
  const { config, cwd } = project;
  const { proposed, planFile } = origin;
  const planPath = planFile && path.resolve(cwd, planFile);
  const savedKeys = new Set(planPath && existsSync(planPath) ? (await readPlan(planPath)).mutants.map(getEditKey) : []);
  const proposedKeys = new Set(proposed?.plan.mutants.map(getEditKey));
  const runFlags = [
    '--allow-dirty',
    ...(config.suites ? [] : [...formatOption('--test', config.test), ...formatOption('--check', config.check)]),
    ...formatOption('--engine', config.engine),
    ...formatOption('--timeout', config.timeout),
    ...(config.checkpoints === false ? ['--no-checkpoints'] : []),
    ...(config.cache === false ? ['--no-cache'] : []),
    ...(config.related ? ['--related'] : []),
    ...(config.inPlace ? ['--in-place'] : []),
  ];

  return (mutant) => {
    const formatCommand = (...args: string[]): string =>
      [...getLauncher(project), ...args, ...formatOption('--only', mutant.id), ...runFlags]
        .map(quoteShellWord)
        .join(' ');
    if (proposed && proposedKeys.has(getEditKey(mutant))) {
      return formatCommand(
        ...proposed.files.map(escapePath),
        '--accept-all',
        ...formatOption('--base', proposed.base.commit.slice(0, 12)),
        ...(config.sweep ?? []).flatMap((helper) => formatOption('--sweep', helper)),
        ...(config.operator ?? []).flatMap((id) => formatOption('--operator', id)),
      );
    }
    if (planFile && savedKeys.has(getEditKey(mutant))) return formatCommand('run', escapePath(planFile));
    const { id, file, line, column, find, replace, anchor, edits } = mutant;
    const plan = JSON.stringify({ mutants: [{ id, file, line, column, find, replace, anchor, edits }] });
    return `printf %s ${quoteShellWord(plan)} | ${formatCommand('run', '-')}`;
  };
}
