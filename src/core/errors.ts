/** Stable, for scripts. docs/usage.md lists them. */
export type RefusalCode =
  | 'bad-input'
  | 'usage'
  | 'invalid-config'
  | 'invalid-plan'
  | 'unknown-id'
  | 'dirty-tree'
  | 'not-a-repository'
  | 'no-base'
  | 'no-test-command'
  | 'needs-terminal'
  | 'run-in-progress'
  | 'needs-recovery'
  | 'cannot-write'
  | 'limit-exceeded'
  | 'unsupported-platform';

/** An error that the user can fix. The message names the cause and the fix; no stack trace is shown. */
export class UserError extends Error {
  override name = 'UserError';

  constructor(
    message: string,
    readonly code: RefusalCode = 'bad-input',
  ) {
    super(message);
  }
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function getErrorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
