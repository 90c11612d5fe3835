// Jest's `runner` option. It selects test files, and leaves running them to jest-runner.
import { setTimeout as sleep } from 'node:timers/promises';
import { hasPendingIo } from '../hooks/fork-safety.js';
import { getAgent } from '../hooks/get-agent.js';
import type { ProjectConfig } from './hook.js';

interface TestFile {
  path: string;
  context: { config: ProjectConfig };
}

interface Runner {
  on(event: string, listener: unknown): () => void;
  runTests(files: TestFile[], watcher: unknown, options: { serial: boolean }): Promise<void>;
}

export default class SelectingRunner {
  readonly supportsEventEmitters = true;
  readonly #constructorArguments: unknown[];
  readonly #listeners: [event: string, listener: unknown][] = [];

  constructor(...args: unknown[]) {
    this.#constructorArguments = args;
  }

  on(event: string, listener: unknown): () => void {
    this.#listeners.push([event, listener]);
    return () => {};
  }

  async runTests(files: TestFile[], watcher: unknown, { serial }: { serial: boolean }): Promise<void> {
    const agent = getAgent();
    const { testFiles, session } = agent.settings;
    const runFiles = async (units: readonly string[] | undefined, isSerial: boolean): Promise<void> => {
      const selected = files.filter((file) => units?.includes(agent.getRelativePath(file.path)) ?? true);
      const [first] = selected;
      // Jest itself runs a single file in its own process.
      if (first)
        await this.#createDelegate(first).runTests(selected, watcher, { serial: isSerial || selected.length === 1 });
    };
    if (!session) return runFiles(testFiles, serial);
    for (;;) {
      // Jest's file crawler may still be closing its handles, and no fork is possible until it has.
      for (let attempt = 0; attempt < 50 && hasPendingIo(); attempt++) await sleep(2);
      const command = agent.checkpoints.channel.requestCommand({ type: 'idle', hasCache: false });
      if (command.type !== 'run-unit') return;
      await runFiles([command.unit], true);
    }
  }

  #createDelegate({ context }: TestFile): Runner {
    const { default: Delegate } = require(context.config.delegates.runner) as {
      default: new (...args: unknown[]) => Runner;
    };
    const delegate = new Delegate(...this.#constructorArguments);
    for (const [event, listener] of this.#listeners) delegate.on(event, listener);
    return delegate;
  }
}
