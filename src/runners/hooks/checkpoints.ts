import type { EventSource } from './event-source.js';
import { hasPendingIo, isUnixSocket, listSharedDescriptors } from './fork-safety.js';
import { ForkedChild } from './forked-child.js';
import type { ForkCommand } from './protocol.js';
import { SessionChannel } from './session-channel.js';

/**
 * Numbers the points at which a unit can be forked: before it loads each mutated file, then before each test.
 * The baseline only records them. In a session, the process pauses at those that the session asks for.
 */
export class Checkpoints {
  /** The last checkpoint at which a fork was safe. */
  lastIndex: number | undefined;
  /** Set in a forked child. */
  child: ForkedChild | undefined;
  /** The process runs units for a runner that lives on, so its own exit is not the unit's result. */
  isHosted = false;
  /** The session needs nothing more of this unit, so its remaining tests can be skipped. */
  isUnitAbandoned = false;
  /** Messages to or from the runner's main process, which a forked child would receive or send in the parent's stead. */
  pendingTransfers: { isEmpty(): boolean; waitUntilEmpty(): Promise<void> } | undefined;
  /** Loads the runner's compiler, so that the children need not each load it for their edit of `file`. */
  warmUpCompiler: ((file: string) => void) | undefined;
  #randomGenerators = [Math.random];
  readonly #loadedFiles = new Set<string>();
  /** By mutated file, the last safe checkpoint before a loader read it. */
  readonly #indexesBeforeRead = new Map<string, number | undefined>();
  #lastLoadIndex: number | undefined;
  #hasStartedTests = false;
  #nextIndex = 0;
  #pauseIndex = -1;
  #channel: SessionChannel | undefined;
  #initialDescriptors: Set<string> | undefined;
  #isEnabled: boolean;

  constructor(
    private readonly agent: EventSource,
    private readonly canFork: boolean,
  ) {
    this.#isEnabled = canFork && !agent.settings.hasFileUnits;
    if (agent.settings.session && canFork) this.#initialDescriptors = new Set(listSharedDescriptors());
  }

  get channel(): SessionChannel {
    if (!this.#channel) {
      const previousDescriptors = new Set(listSharedDescriptors());
      this.#channel = new SessionChannel(this.agent.settings.session?.socket ?? '');
      for (const target of listSharedDescriptors()) {
        if (!previousDescriptors.has(target)) this.#initialDescriptors?.add(target);
      }
    }
    return this.#channel;
  }

  /** Returns true if the next checkpoint may pause, so that a runner can first finish its asynchronous work. */
  get isPauseDue(): boolean {
    return (
      Boolean(this.agent.settings.session) && this.#isEnabled && !this.child && this.#nextIndex >= this.#pauseIndex
    );
  }

  /** For the `Math.random` of the unit's own VM context. */
  addRandomGenerator(random: () => number): void {
    this.#randomGenerators = [...this.#randomGenerators.slice(0, 1), random];
  }

  startUnit(): void {
    this.lastIndex = undefined;
    this.isUnitAbandoned = false;
    this.#loadedFiles.clear();
    this.#indexesBeforeRead.clear();
    this.#lastLoadIndex = undefined;
    this.#hasStartedTests = false;
    this.#nextIndex = 0;
    this.#pauseIndex = -1;
    this.#isEnabled = this.canFork;
  }

  endUnit(): void {
    this.lastIndex = undefined;
    this.#isEnabled = false;
  }

  /** Called when the instrumented form of `file` runs. Returns the last checkpoint at which it could still be edited. */
  recordLoad(file: string): number | undefined {
    this.#loadedFiles.add(file);
    this.child?.checkLoad(file);
    return this.#indexesBeforeRead.has(file) ? this.#indexesBeforeRead.get(file) : this.#lastLoadIndex;
  }

  /** Called before a loader reads the mutated `file`. Without one: before an import whose reads cannot be seen. */
  reachModuleLoad(file?: string): void {
    if (file && this.#indexesBeforeRead.has(file)) return;
    // Inside a test, its timeout would be counting.
    if (!this.#hasStartedTests) {
      this.#reachCheckpoint(true);
      this.#lastLoadIndex = this.lastIndex;
    }
    if (file) this.#indexesBeforeRead.set(file, this.lastIndex);
  }

  reachTest(canPause: boolean): void {
    this.#hasStartedTests = true;
    this.#reachCheckpoint(canPause);
  }

  #reachCheckpoint(canPause: boolean): void {
    const { baseline, session } = this.agent.settings;
    if (!this.#isEnabled || this.child || !(baseline || session)) return;
    const index = this.#nextIndex++;
    if (session && index < this.#pauseIndex) return;
    const isSafe = canPause && !hasPendingIo() && (this.pendingTransfers?.isEmpty() ?? true);
    if (session) this.#pause(index, isSafe);
    if (isSafe) this.lastIndex = index;
    if (baseline && index === 0) this.agent.emit({ type: 'initial-checkpoint' });
  }

  #pause(index: number, isSafe: boolean): void {
    const { channel } = this;
    let command = channel.requestCommand({ type: 'paused', checkpoint: index });
    while (command.type === 'fork') {
      const reason = isSafe
        ? this.#findObstacle(command)
        : `a test or I/O is in progress (${process.getActiveResourcesInfo()})`;
      if (!reason && command.editedFiles[0]) this.warmUpCompiler?.(command.editedFiles[0]);
      const pid = reason ? -1 : channel.system.forkProcess();
      if (pid === 0) {
        this.child = new ForkedChild(this.agent, channel.system, command, this.isHosted);
        this.child.start(this.#randomGenerators);
        return;
      }
      if (pid > 0) {
        channel.sendMessage({ type: 'forked', pid });
        channel.system.waitForExit(pid);
      }
      command = channel.requestCommand(
        pid > 0 ? { type: 'child-exited' } : { type: 'refused', reason: reason ?? 'fork() failed' },
      );
    }
    const checkpoint = command.type === 'resume' ? command.checkpoint : undefined;
    this.#pauseIndex = checkpoint ?? Infinity;
    this.isUnitAbandoned = checkpoint === undefined;
  }

  #findObstacle({ site, editedFiles }: ForkCommand): string | undefined {
    if (editedFiles.some((file) => this.#loadedFiles.has(file))) return 'the mutated file is already loaded';
    if (site !== undefined && this.agent.runtime.isInfected(site)) return 'the site ran earlier than in the baseline';
    // A unit that starts a process itself is never forked, so a Unix socket leads to a compiler. Only an edit needs that.
    const isShared = (target: string): boolean =>
      !this.#initialDescriptors?.has(target) && (editedFiles.length > 0 || !isUnixSocket(target));
    const openFile = listSharedDescriptors().find(isShared);
    return openFile && `${openFile} is open`;
  }
}
