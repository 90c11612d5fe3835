import { type SimpleGit, simpleGit } from 'simple-git';

export type Git = (...args: string[]) => Promise<string>;

// simple-git drops every other GIT_* variable. These carry settings such as safe.directory, and what a partial clone
// or a filter needs to reach its remote.
const inheritedVariablePattern =
  /^(SSH_ASKPASS|GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|(SSH|SSL|HTTP|PROXY|LFS)(_\w+)?|ASKPASS|TERMINAL_PROMPT|ALLOW_PROTOCOL|NO_LAZY_FETCH|EXEC_PATH))$/;

/** Every command of the client gets `input` on stdin, and rejects on a non-zero exit code. */
export function createClient(directory: string, input?: string): SimpleGit {
  return simpleGit({
    baseDir: directory,
    allowEnvironment: Object.keys(process.env).filter((name) => inheritedVariablePattern.test(name)),
    input: () => input,
    // By default simple-git stops reading 50 ms after git exits, which can truncate the output on a busy machine.
    completion: { onClose: true, onExit: false },
    // By default simple-git resolves with "" when git fails with an empty stderr, which would parse as an empty diff.
    errors: (error, { exitCode, stdErr }) =>
      error ?? (exitCode === 0 ? undefined : Buffer.concat([...stdErr, Buffer.from(`git exited with ${exitCode}`)])),
  });
}

/** Returns a function that runs git in `directory` and resolves with its stdout. */
export function createGit(directory: string, input?: string): Git {
  const client = createClient(directory, input);
  return (...args) => client.raw(['--no-optional-locks', '--literal-pathspecs', ...args]);
}

/** Splits the output of a command that was given `-z`. */
export function splitFields(output: string): string[] {
  return output.split('\0').filter(Boolean);
}
