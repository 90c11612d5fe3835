import { setTimeout as sleep } from 'node:timers/promises';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';

/** Runs a program in a real pseudo-terminal, and reads its screen through a terminal emulator. */
export function startInTerminal(file, args, { cwd, env, columns = 80, rows = 24 }) {
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true, scrollback: 5000 });
  const child = pty.spawn(file, args, { cwd, env: { ...env, TERM: 'xterm-256color' }, cols: columns, rows });
  let output = '';
  let exitStatus;
  child.onData((data) => {
    output += data;
    emulator.write(data);
  });
  child.onExit((status) => {
    exitStatus = status;
  });

  /** Joins rows that the terminal soft-wrapped, as copying with the mouse does. */
  function getText() {
    const buffer = emulator.buffer.active;
    const lines = Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row));
    return lines
      .map((line, row) => (lines[row + 1]?.isWrapped ? line.translateToString() : `${line.translateToString(true)}\n`))
      .join('');
  }

  async function waitUntil(predicate, description) {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(15)) {
      await new Promise((resolve) => emulator.write('', resolve));
      if (predicate()) return;
    }
    throw new Error(`Timed out waiting for ${description}. Screen:\n${getText()}`);
  }

  return {
    emulator,
    getText,
    getOutput: () => output,
    /** Types `keys`, then waits until the screen shows `expected`. */
    async sendKeys(keys, expected) {
      child.write(keys);
      if (expected)
        await waitUntil(
          () => (typeof expected === 'string' ? getText().includes(expected) : expected.test(getText())),
          expected,
        );
    },
    resize(newColumns, newRows) {
      emulator.resize(newColumns, newRows);
      child.resize(newColumns, newRows);
    },
    async waitForExit() {
      await waitUntil(() => exitStatus, 'the program to end');
      return exitStatus.exitCode;
    },
    kill: (signal) => exitStatus || child.kill(signal),
  };
}
