import fs from 'node:fs';
import path from 'node:path';
import type { SimpleCommand } from '../command/parse-command.js';
import type { Invocation } from '../hooks/protocol.js';

/** With these, `go test` does more than to run each package's binary once. */
const unsupportedFlagPattern = /^--?(exec|c|o|json|cover\w*|bench|fuzz|list|overlay|\w+profile|trace|shuffle|C)(=|$)/;

/** Stands in for each test binary, and saves it with what it was given. */
const recorderScript = `#!/bin/sh
set -e
directory=$(mktemp -d "$(dirname "$0")/package.XXXXXX")
cp "$1" "$directory/"
printf '%s\\0' "$PWD" "$@" > "$directory/arguments"
env -0 > "$directory/environment"
`;

export const isGoTest = ({ program, args }: SimpleCommand): boolean => program === 'go' && args[0] === 'test';

export function findUnsupportedGoFlag({ args }: SimpleCommand, environment: NodeJS.ProcessEnv): string | undefined {
  return [...args, ...(environment.GOFLAGS?.split(' ') ?? [])].find((flag) => unsupportedFlagPattern.test(flag));
}

/** Returns an environment in which `go test` saves its binaries in `directory`, and runs none. */
export function addRecorder(environment: NodeJS.ProcessEnv, directory: string): NodeJS.ProcessEnv {
  const script = path.join(directory, 'record');
  fs.mkdirSync(directory, { recursive: true });
  fs.writeFileSync(script, recorderScript, { mode: 0o700 });
  return { ...environment, GOFLAGS: `${environment.GOFLAGS ?? ''} -exec=${script}`.trim() };
}

/** `environment` is the one that was given to `addRecorder`. */
export function readRecordedBinaries(directory: string, environment: NodeJS.ProcessEnv): Invocation[] {
  return fs.globSync('package.*', { cwd: directory }).map((name) => {
    const readList = (file: string): string[] =>
      fs
        .readFileSync(path.join(directory, name, file), 'utf8')
        .split('\0')
        .slice(0, -1);
    const [cwd = '', binary = '', ...args] = readList('arguments');
    const variables = readList('environment').map((entry) => entry.split(/=(.*)/s, 2));
    const env = { ...Object.fromEntries(variables), GOFLAGS: environment.GOFLAGS };
    return { execPath: path.join(directory, name, path.basename(binary)), execArgv: [], args, cwd, env };
  });
}
