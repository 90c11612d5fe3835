import fs from 'node:fs';
import type { EventSource } from './event-source.js';
import { wrapMethod } from './intercept.js';
import type { ForkCommand } from './protocol.js';
import type { SystemCalls } from './system-calls.js';

const { fstat, openSync } = fs;
const { getActiveResourcesInfo } = process;
const { bigint: getNanoseconds } = process.hrtime;

/** The state of a process that was forked at a checkpoint to run one mutant, or a control. */
export class ForkedChild {
  constructor(
    private readonly agent: EventSource,
    private readonly system: SystemCalls,
    private readonly command: ForkCommand,
    private readonly isHosted: boolean,
  ) {}

  /** `randomGenerators` holds the `Math.random` of each VM context. */
  start(randomGenerators: Iterable<() => number>): void {
    const { agent, system, command } = this;
    agent.redirectEvents(command.eventFile);
    const output = openSync(command.outputFile, 'a');
    // A child of `node --test` writes a binary protocol to its standard output.
    system.redirectDescriptor(process.env.NODE_TEST_CONTEXT ? openSync('/dev/null', 'w') : output, 1);
    system.redirectDescriptor(output, 2);
    // Every child would otherwise draw the same numbers, and a failure caused by one of them would repeat.
    for (const random of randomGenerators) {
      for (let count = Number(getNanoseconds() % 4093n); count > 0; count--) random();
    }
    // The fork loses the wake-up for file requests that have finished. Any new request delivers them too.
    if (getActiveResourcesInfo().some((name) => name.startsWith('FSReq'))) fstat(output, () => {});
    agent.runtime.activeSite = command.site ?? -1;
    wrapMethod(process, 'reallyExit', (_, [exitCode]) => this.#exitProcess(Number(exitCode ?? 0)));
    wrapMethod(process, 'emit', (callOriginal, [name, exitCode]) => {
      const result = callOriginal();
      return name === 'exit' ? this.#exitProcess(Number(process.exitCode ?? exitCode)) : result;
    });
  }

  /** The probes of a file that should hold the real edit have run, so a cache has served its instrumented form. */
  checkLoad(file: string): void {
    if (this.command.editedFiles.includes(file)) this.abort(`a cache served the unedited ${file}`);
  }

  finishTest(index: number): void {
    if (index === this.command.lastTestIndex) this.exit(0);
  }

  /** Exits without a result, so that the run is repeated in a new process. */
  abort(abortReason: string): never {
    return this.exit(1, abortReason);
  }

  exit(exitCode: number, abortReason?: string): never {
    this.agent.emit({ type: 'child-exit', exitCode, abortReason });
    return this.system.exitImmediately(0);
  }

  #exitProcess(exitCode: number): never {
    // What a hosted worker's exit does to the run is for the runner to decide.
    if (this.isHosted) this.abort('it exited before the end of its test file');
    this.agent.reportExit(exitCode);
    return this.exit(exitCode);
  }
}
