import { spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { mkdtempDisposable, readFile, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { UserError } from '../core/errors.js';
import { toLf } from '../plan/outline.js';

const lineArgumentFormats: [RegExp, (file: string, line: number) => string[]][] = [
  [
    /(^|[\s/])([gmn]?vim?|nano|pico|emacs(client)?|micro|kak|joe|mg|gedit)['"]?(\s|$)/,
    (file, line) => [`+${line}`, file],
  ],
  [/(^|[\s/])(code(-insiders)?|codium|cursor|windsurf)['"]?(\s|$)/, (file, line) => ['--goto', `${file}:${line}`]],
  [/(^|[\s/])(subl|hx|helix|zed)['"]?(\s|$)/, (file, line) => [`${file}:${line}`]],
  [/(^|[\s/])(idea|webstorm|mate|kate)['"]?(\s|$)/, (file, line) => ['--line', String(line), file]],
];

/** Omits `line` for an unknown editor, which could interpret the argument as a file name. */
export function getEditorArguments(editor: string, file: string, line: number | undefined): string[] {
  const formatArguments = lineArgumentFormats.find(([pattern]) => pattern.test(editor))?.[1];
  return formatArguments && line !== undefined ? formatArguments(file, line) : [file];
}

export async function openInEditor(file: string, line: number | undefined, signal?: AbortSignal): Promise<void> {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  // While the editor is in the foreground, Ctrl-C must reach it without aborting this process.
  const handlers = process.rawListeners('SIGINT') as NodeJS.SignalsListener[];
  const ignoreSignal = (): void => {};
  process.on('SIGINT', ignoreSignal);
  for (const handler of handlers) process.off('SIGINT', handler);
  const child = spawn('sh', ['-c', `${editor} "$@"`, 'sh', ...getEditorArguments(editor, file, line)], {
    stdio: 'inherit',
  });
  using _abortListener = signal && addAbortListener(signal, () => child.kill());
  try {
    const [exitCode, exitSignal] = await once(child, 'exit');
    if (exitCode === 127)
      throw new UserError(`Cannot start the editor "${editor}". Set EDITOR to one that is installed.`);
    if (exitCode !== 0)
      throw new UserError(`The editor "${editor}" ended with ${exitSignal ?? `exit code ${exitCode}`}.`);
  } finally {
    for (const handler of handlers) process.on('SIGINT', handler);
    process.off('SIGINT', ignoreSignal);
  }
}

/** Edits `text` in a temporary file that has the extension of `file`, for syntax highlighting. */
export async function editText(text: string, file: string, signal?: AbortSignal): Promise<string> {
  await using directory = await mkdtempDisposable(path.join(os.tmpdir(), 'mutant-edit-'));
  const temporaryFile = path.join(directory.path, `replacement${path.extname(file)}`);
  await writeFile(temporaryFile, `${text}\n`);
  await openInEditor(temporaryFile, undefined, signal);
  return toLf(await readFile(temporaryFile, 'utf8')).replace(/^\uFEFF|\n$/g, '');
}
