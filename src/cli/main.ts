#!/usr/bin/env node
// Only commander and the list of report formats load here, so that --help and --version are quick.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Command, type CommanderError, Option } from 'commander';
import { reportFormats } from '../reporters/index.js';
import type { Flags, Invocation } from './dispatch.js';
import { formatRefusal } from './refusal.js';

const { version } = createRequire(import.meta.url)('../package.json') as { version: string };

const createRepeatableOption = (flags: string, description: string): Option =>
  new Option(flags, description).argParser((value, previous: string[] = []) => [...previous, value]);
const createNumericOption = (flags: string, description: string): Option =>
  new Option(flags, description).argParser(Number);

const createPlanOptions = (): Option[] => [
  new Option('--base <ref>', 'compare with the merge base of this ref (default: the target or default branch)'),
  createRepeatableOption('--operator <id>', 'only this operator (repeatable)'),
  createRepeatableOption('--sweep <helper[=substitute]>', 'also mutate every call site of a helper, changed or not'),
];
const createJsonOption = (): Option => new Option('--json', 'print JSON on stdout, and nothing else there');
const createReportOptions = (): Option[] => [
  createJsonOption(),
  createRepeatableOption('--report <format=file>', `also write a report (repeatable): ${reportFormats.join(', ')}`),
  new Option('--brief', 'print only the survivors, in a few lines each'),
  createNumericOption('--fail-under <percent>', 'exit 0 despite survivors if at least this share is detected'),
  new Option('--report-only', 'fail only for a failed baseline or a modified working tree'),
];
const createRunOptions = (): Option[] => [
  new Option('--test <command>', 'any shell command; exit code 0 is a pass (default: the test script)'),
  new Option('--check <command>', 'a build or type check; a mutant that fails it is invalid, not caught'),
  new Option('--accept-all', 'skip the review'),
  new Option('--allow-dirty', 'run with uncommitted or untracked changes'),
  createRepeatableOption('--only <id>', 'only this mutant (repeatable)'),
  createNumericOption('--jobs <n>', 'parallel workers (default: by cores and memory)'),
  createNumericOption('--timeout <seconds>', "per mutant (default: from the baseline's time)"),
  createNumericOption('--memory-limit <megabytes>', "per test run (default: from the baseline's use)"),
  createNumericOption('--confirm <n>', 'times to re-run a catch (default: until a flake is improbable)'),
  new Option('--engine <name>', 'auto, or plain: your whole command for every mutant (default: auto)'),
  new Option('--checkpoints', 'fork the unmutated test process for each mutant (default, where possible)'),
  new Option('--no-checkpoints', 'start a new test process for each run'),
  new Option('--cache', 'also reuse test runs that cannot be fully traced (default: only traced ones)'),
  new Option('--no-cache', 'read and write no stored test runs'),
  new Option('--examples', 'search for an input that tells each survivor from the original (default)'),
  new Option('--no-examples', 'skip that search'),
  new Option('--related', 'run only the test files that can load a mutated file'),
  new Option('--in-place', 'mutate your own tree, not sandboxes'),
  new Option('--shard <k/n>', "this machine's part of the plan"),
  new Option('--budget <duration>', 'start no mutant after this long, such as 10m; the highest ranks run first'),
  ...createReportOptions(),
];

function defineCommand(command: Command, name: Invocation['name'], options: Option[]): void {
  for (const option of options) command.addOption(option);
  command.action(async () => {
    const { dispatchCommand } = await import('./dispatch.js');
    process.exitCode = await dispatchCommand({ name, args: command.args, flags: command.optsWithGlobals<Flags>() });
  });
}

const program = new Command('mutant')
  .description('Undo what a branch claims, one mutant at a time, and report what no test notices.')
  .version(version)
  .argument('[files...]', 'narrow the diff to these paths')
  .enablePositionalOptions()
  // If the project has a `help` directory, `mutant help` means that path.
  .helpCommand(!existsSync('help'))
  .showHelpAfterError('Run `mutant --help` for the commands and options.')
  .exitOverride(({ exitCode, message }: CommanderError) => {
    if (exitCode !== 0 && process.argv.includes('--json'))
      process.stdout.write(formatRefusal('usage', message.replace(/^error: /, '')));
    process.exit(exitCode === 0 ? 0 : 2);
  });
const addSubcommand = (usage: string, description: string): Command => program.command(usage).description(description);

defineCommand(program, 'main', [...createPlanOptions(), ...createRunOptions()]);
defineCommand(addSubcommand('plan [files...]', 'propose mutants without running any test'), 'plan', [
  ...createPlanOptions(),
  new Option('--out <file>', 'write the plan, keeping what was decided in an existing one'),
  new Option('--explain', 'also list the mutants that a filter dropped, with the reason'),
  createJsonOption(),
]);
defineCommand(addSubcommand('review <file>', 'review a plan file, then run it'), 'review', createRunOptions());
defineCommand(addSubcommand('run <file>', 'run a plan file ("-" for stdin)'), 'run', createRunOptions());
defineCommand(addSubcommand('try <file>', 'run one mutant of your own, also in a dirty tree'), 'try', [
  new Option('--find <text>', 'the exact code to replace').makeOptionMandatory(),
  new Option('--replace <text>', 'its replacement').makeOptionMandatory(),
  createNumericOption('--line <n>', 'where the code starts, if it occurs more than once'),
  createNumericOption('--column <n>', 'needed if it occurs more than once on its line'),
  ...createRunOptions().filter(({ long }) => !/^--(only|shard|budget|fail-under|report-only)$/.test(long ?? '')),
]);
defineCommand(addSubcommand('ignore <id>', 'record a mutant as a known gap'), 'ignore', [
  new Option('--reason <text>', 'why no test should catch it').makeOptionMandatory(),
  ...createPlanOptions(),
  createJsonOption(),
]);
defineCommand(
  addSubcommand('report <results...>', "merge shards' results and render them"),
  'report',
  createReportOptions(),
);
defineCommand(addSubcommand('recover', 'restore the files that a killed --in-place run left mutated'), 'recover', [
  new Option('--keep-edits', 'accept a file that was edited since, as it is'),
]);
defineCommand(addSubcommand('clean', "delete this project's sandboxes, cache and logs"), 'clean', []);
defineCommand(addSubcommand('operators [id]', 'list the operators, with examples'), 'operators', []);
defineCommand(addSubcommand('init', 'write a .mutantrc.json for this project'), 'init', []);

await program.parseAsync();
