import { openProject } from '../api/project.js';
import type { Config } from '../core/config.js';
import { getErrorMessage, UserError } from '../core/errors.js';
import { ExitCode } from '../core/exit-code.js';
import type { EditSpec } from '../core/plan.js';
import { escapeIndentedLine } from '../reporters/formats/github.js';
import { formatRefusal } from './refusal.js';

export type Flags = Config &
  Partial<EditSpec> & { out?: string; explain?: boolean; keepEdits?: boolean; reason?: string };

export interface Invocation {
  name: 'main' | 'plan' | 'review' | 'run' | 'report' | 'recover' | 'operators' | 'init' | 'clean' | 'try' | 'ignore';
  args: string[];
  flags: Flags;
}

function printError(text: string): void {
  process.stderr.write(`${text.split('\n').map(escapeIndentedLine).join('\n')}\n`);
}

/** `onOpened` receives the config, which can ask for JSON too. */
async function invokeCommand(invocation: Invocation, onOpened: (config: Config) => void): Promise<number> {
  const { name, args } = invocation;
  const { out, explain, keepEdits, reason = '', find, replace, line, column, ...flags } = invocation.flags;
  let hasRecovered = false;
  const project = await openProject(process.cwd(), flags, {
    isRepositoryOptional: name === 'report' || name === 'operators',
    keepEdits,
    onRecovered: (message) => {
      hasRecovered = true;
      printError(message);
    },
  });
  onOpened(project.config);
  const [firstArgument] = args;
  switch (name) {
    case 'recover':
      if (!hasRecovered) printError('Nothing to recover: no --in-place run was interrupted here.');
      return ExitCode.ok;
    case 'plan':
      return (await import('./commands/plan.js')).runPlanCommand(project, args, out, explain);
    case 'report':
      return (await import('./commands/report.js')).runReportCommand(project, args);
    case 'operators':
      return (await import('./commands/operators.js')).runOperatorsCommand(project, firstArgument);
    case 'init':
      return (await import('./commands/init.js')).runInitCommand(project);
    case 'clean':
      return (await import('./commands/clean.js')).runCleanCommand(project);
    case 'try':
      return (await import('./commands/try.js')).runTryCommand(project, firstArgument ?? '', {
        find,
        replace,
        line,
        column,
      });
    case 'ignore':
      return (await import('./commands/ignore.js')).runIgnoreCommand(project, firstArgument ?? '', reason);
    default: {
      const input = name === 'main' ? { files: args } : { planFile: firstArgument ?? '' };
      const shouldReview = name === 'review' ? !flags.acceptAll : name === 'main' && !project.config.acceptAll;
      return (await import('./commands/run.js')).runMutationCommand(project, input, shouldReview);
    }
  }
}

/** Runs one command and returns its exit code. */
export async function dispatchCommand(invocation: Invocation): Promise<number> {
  // A closed pipe or terminal must not end the process before it has cleaned up.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  let isJson = invocation.flags.json;
  try {
    return await invokeCommand(invocation, ({ json }) => {
      isJson = json;
    });
  } catch (error) {
    const isRefusal = error instanceof UserError;
    if (isJson) process.stdout.write(formatRefusal(isRefusal ? error.code : 'internal', getErrorMessage(error)));
    printError(
      isRefusal
        ? `mutant: ${error.message}`
        : `mutant failed unexpectedly: ${error instanceof Error ? error.stack : error}`,
    );
    // Exit code 1 is reserved for survivors.
    return isRefusal ? ExitCode.refused : ExitCode.inconclusive;
  }
}
