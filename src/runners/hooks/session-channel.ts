import fs from 'node:fs';
import type { SessionCommand, SessionMessage } from './protocol.js';
import { SystemCalls } from './system-calls.js';

// Captured before a test can replace them.
const { readSync, writeSync } = fs;
const { parse, stringify } = JSON;

/** A blocking connection to the `CheckpointSession`. No test code runs while it waits, so the state stays as it is. */
export class SessionChannel {
  readonly system = new SystemCalls();
  readonly descriptor: number;
  readonly #buffer = Buffer.alloc(1 << 16);

  constructor(socketPath: string) {
    this.descriptor = this.system.connectSocket(socketPath);
  }

  sendMessage(message: SessionMessage): void {
    writeSync(this.descriptor, `${stringify(message)}\n`);
  }

  /** Sends `message` and returns the reply. The session sends exactly one command for each such message. */
  requestCommand(message: SessionMessage): SessionCommand {
    this.sendMessage(message);
    let length = 0;
    while (this.#buffer[length - 1] !== 0x0a) {
      const byteCount = readSync(this.descriptor, this.#buffer, length, this.#buffer.length - length, null);
      if (byteCount === 0) this.system.exitImmediately(1);
      length += byteCount;
    }
    return parse(this.#buffer.toString('utf8', 0, length)) as SessionCommand;
  }
}
