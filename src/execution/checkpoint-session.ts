import { once } from 'node:events';
import net from 'node:net';
import { createInterface } from 'node:readline';
import { wholeSuite } from '../core/run.js';
import type { ForkCommand, SessionCommand, SessionMessage } from '../runners/hooks/protocol.js';
import type { DirectRunner, SuiteAnalysis } from './prepared-suite.js';
import { createRunnerLaunch } from './runner-launch.js';
import type { CheckpointPosition } from './test-executor.js';
import type { Worker } from './worker.js';

/** The session cannot serve a request, which then runs in a new process. */
export class SessionError extends Error {}

interface Delivery {
  message: SessionMessage;
  socket: net.Socket;
}

const closeTimeoutMs = 30_000;

/** One unmutated run of a runner on the instrumented files, which pauses at checkpoints and forks on request. */
export class CheckpointSession {
  position: CheckpointPosition | undefined;
  readonly #server = net.createServer((socket) => this.#receiveFrom(socket));
  readonly #deliveries: Delivery[] = [];
  readonly #termination = new AbortController();
  #onChange: (() => void) | undefined;
  #hasExited = false;
  #exited: Promise<unknown> = Promise.resolve();
  #host: { socket: net.Socket; hasCache: boolean } | undefined;
  #testProcess: net.Socket | undefined;

  /** `timeoutMs` limits each wait for the unmutated run. */
  constructor(
    private readonly worker: Worker,
    private readonly runner: DirectRunner,
    private readonly analysis: SuiteAnalysis,
    private readonly timeoutMs: number,
  ) {}

  get #isHosted(): boolean {
    return this.runner.adapter.isolation === 'hosted';
  }

  /** A host can start any unit again. Any other process only runs on. */
  canReach({ unit, checkpoint }: CheckpointPosition): boolean {
    return this.#isHosted || (this.position?.unit === unit && this.position.checkpoint <= checkpoint);
  }

  async start(unit: string): Promise<void> {
    const socket = this.worker.getScratchPath('sock');
    await once(this.#server.listen(socket), 'listening');
    const { command, hooks } = createRunnerLaunch(this.worker, this.runner, [this.#isHosted ? wholeSuite : unit], {
      isForkable: true,
      forceExit: this.analysis.forceExit,
    });
    const session = { socket, mutatedFiles: this.analysis.mutatedFiles };
    this.#exited = this.worker
      .runProcess(command, { hooks: { ...hooks, session }, signal: this.#termination.signal })
      .then(({ output }) => this.worker.context.workspace.saveLog(`session-${this.worker.index}`, output))
      .catch(() => {})
      .finally(() => {
        this.#hasExited = true;
        this.#onChange?.();
      });
    await (this.#isHosted ? this.#waitUntilIdle() : this.#waitUntilPaused(unit));
  }

  async moveTo({ unit, checkpoint }: CheckpointPosition): Promise<void> {
    if (this.position?.unit !== unit || this.position.checkpoint > checkpoint) {
      await this.#abandonUnit();
      // A worker may be given every compiled module when it starts, which would hide a later edit from it.
      await this.invalidateFiles(this.analysis.mutatedFiles);
      this.#sendToHost({ type: 'run-unit', unit });
      await this.#waitUntilPaused(unit);
    }
    if (this.position?.checkpoint === checkpoint) return;
    this.#send(this.#testProcess, { type: 'resume', checkpoint });
    await this.#waitUntilPaused(unit);
  }

  async invalidateFiles(files: string[]): Promise<void> {
    if (!this.#host?.hasCache) return;
    this.#send(this.#host.socket, { type: 'invalidate', files });
    await this.#receive('invalidated');
  }

  /** Returns the child's pid, or the reason why the process cannot be forked here. */
  async forkChild(command: ForkCommand): Promise<number | string> {
    this.#send(this.#testProcess, command);
    const { message } = await this.#receive('forked', 'refused');
    return message.type === 'forked' ? message.pid : message.reason;
  }

  /** The caller enforces the child's limits. */
  async waitForChild(): Promise<void> {
    await this.#receiveWithin(Infinity, ['child-exited']);
  }

  /** `isGraceful` lets the runner end by itself, so that its global teardown runs. */
  async close(isGraceful: boolean): Promise<void> {
    if (isGraceful && this.#host) {
      await this.#abandonUnit().catch(() => {});
      this.#send(this.#host.socket, { type: 'close' });
      await this.#receiveWithin(closeTimeoutMs, []).catch(() => {});
    }
    this.#termination.abort();
    await this.#exited;
    this.#server.close();
  }

  async #abandonUnit(): Promise<void> {
    if (!this.position) return;
    this.position = undefined;
    this.#send(this.#testProcess, { type: 'resume' });
    await this.#waitUntilIdle();
  }

  async #waitUntilIdle(): Promise<void> {
    const { message, socket } = await this.#receive('idle');
    this.#host = { socket, hasCache: message.hasCache };
  }

  async #waitUntilPaused(unit: string): Promise<void> {
    this.position = undefined;
    const { message, socket } = await this.#receive('paused');
    this.#testProcess = socket;
    this.position = { unit, checkpoint: message.checkpoint };
  }

  #sendToHost(command: SessionCommand): void {
    this.#send(this.#host?.socket, command);
  }

  #send(socket: net.Socket | undefined, command: SessionCommand): void {
    socket?.write(`${JSON.stringify(command)}\n`);
  }

  #receiveFrom(socket: net.Socket): void {
    createInterface(socket)
      .on('error', () => {})
      .on('line', (line) => {
        this.#deliveries.push({ message: JSON.parse(line) as SessionMessage, socket });
        this.#onChange?.();
      });
  }

  #receive<Type extends SessionMessage['type']>(...types: Type[]): Promise<Delivery & { message: { type: Type } }> {
    return this.#receiveWithin(this.timeoutMs, types);
  }

  async #receiveWithin<Type extends SessionMessage['type']>(
    timeoutMs: number,
    types: Type[],
  ): Promise<Delivery & { message: { type: Type } }> {
    if (this.#deliveries.length === 0 && !this.#hasExited) {
      const { promise, resolve } = Promise.withResolvers<void>();
      this.#onChange = resolve;
      const timer = Number.isFinite(timeoutMs) ? setTimeout(resolve, timeoutMs) : undefined;
      await promise;
      clearTimeout(timer);
    }
    const delivery = this.#deliveries.shift();
    if (delivery && types.includes(delivery.message.type as Type))
      return delivery as Delivery & { message: { type: Type } };
    throw new SessionError(
      `Expected ${types.join(' or ')} from the unmutated run, but received ${delivery?.message.type ?? 'nothing'}.`,
    );
  }
}
