import { listProcessGroup } from './process-table.js';

/** An absent limit is infinite. */
export interface ResourceLimits {
  /** Wall time in all. */
  totalSeconds?: number;
  /** Wall time without progress. */
  stallSeconds?: number;
  /** CPU time without progress, counting one core at most. Unlike wall time, it does not grow with machine load. */
  busySeconds?: number;
  /** Wall time with neither progress nor CPU use. */
  idleSeconds?: number;
  megabytes?: number;
}

export interface MonitorOptions {
  /** Called for each sample, because the limits depend on what the run has reported. */
  getLimits(): ResourceLimits;
  /** Returns a number that changes whenever the run makes progress. */
  getProgress(): number;
}

export type ExceededLimit = 'timeout' | 'memory';

const sampleIntervalMs = 250;
/** An idle Node process still wakes for timers and garbage collection. */
const idleCpuFraction = 0.05;

/** Samples a process group, and calls `onExceeded` when it is past a limit. */
export class ResourceMonitor {
  peakMegabytes = 0;
  readonly #timer = setInterval(() => this.#takeSample(), sampleIntervalMs);
  readonly #elapsed = { totalSeconds: 0, stallSeconds: 0, busySeconds: 0, idleSeconds: 0 };
  #previous = { time: performance.now(), cpuSeconds: 0, progress: 0 };

  constructor(
    private readonly group: number,
    private readonly options: MonitorOptions,
    private readonly onExceeded: (limit: ExceededLimit) => void,
  ) {}

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }

  #takeSample(): void {
    const members = listProcessGroup(this.group);
    const megabytes = members.reduce((sum, member) => sum + member.megabytes, 0);
    const cpuSeconds = members.reduce((sum, member) => sum + member.cpuSeconds, 0);
    const current = { time: performance.now(), cpuSeconds, progress: this.options.getProgress() };
    // Capped, so that time in which the machine slept or this process was suspended does not count.
    const wallDelta = Math.min(2, (current.time - this.#previous.time) / 1000);
    const cpuDelta = Math.min(wallDelta, Math.abs(cpuSeconds - this.#previous.cpuSeconds));
    const elapsed = this.#elapsed;
    elapsed.totalSeconds += wallDelta;
    elapsed.stallSeconds += wallDelta;
    elapsed.busySeconds += cpuDelta;
    elapsed.idleSeconds = cpuDelta > wallDelta * idleCpuFraction ? 0 : elapsed.idleSeconds + wallDelta;
    if (current.progress !== this.#previous.progress) {
      Object.assign(elapsed, { stallSeconds: 0, busySeconds: 0, idleSeconds: 0 });
    }
    this.#previous = current;
    this.peakMegabytes = Math.max(this.peakMegabytes, megabytes);

    const limits = this.options.getLimits();
    const timeLimitNames = Object.keys(elapsed) as (keyof typeof elapsed)[];
    if (megabytes > (limits.megabytes ?? Infinity)) this.onExceeded('memory');
    else if (timeLimitNames.some((name) => elapsed[name] > (limits[name] ?? Infinity))) this.onExceeded('timeout');
  }
}
