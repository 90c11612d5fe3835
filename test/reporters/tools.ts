import fs from 'node:fs';
import path from 'node:path';

/** Returns the program's path, or skips the test if it is not installed. */
export function requireProgram(context, name) {
  const programPath = process.env.PATH.split(path.delimiter)
    .map((directory) => path.join(directory, name))
    .find((file) => fs.existsSync(file));
  if (!programPath) context.skip(`${name} is not on PATH; "source .ci/install-tools" installs it`);
  return programPath;
}

/** Returns the workflow commands that GitHub's runner would execute for `log`. */
export function parseWorkflowCommands(log) {
  const commands = [];
  let resumeToken = '';
  for (const line of log.split(/\r\n|\r|\n/)) {
    const match = /^\s*::([^\s:]+)(?: (.*?))?::(.*)$/s.exec(line) ?? /##\[([^\s\]]+)(?: (.*?))?\](.*)$/s.exec(line);
    if (!match) continue;
    const [, name, properties = '', data] = match;
    const decodeValue = (text) => text.replace(/%(25|0D|0A|3A|2C)/g, decodeURIComponent);
    if (resumeToken) resumeToken = name === resumeToken ? '' : resumeToken;
    else if (name === 'stop-commands') resumeToken = data;
    else {
      const pairs = properties.split(',').map((pair) => pair.split(/=(.*)/s, 2).map(decodeValue));
      commands.push({ name, ...Object.fromEntries(pairs), message: decodeValue(data) });
    }
  }
  return commands;
}
