import fs from 'node:fs';
import type { TraceEvent, TraceEventOfType } from '../runners/hooks/protocol.js';

export const sideEffectTypes = ['write', 'spawn', 'native-addon', 'bind', 'connect'] as const;

/** The events of one run. */
export class Trace {
  readonly events: TraceEvent[] = [];
  readonly #eventsByType = new Map<TraceEvent['type'], TraceEvent[]>();

  constructor(events: Iterable<TraceEvent> = []) {
    for (const event of events) this.addEvent(event);
  }

  protected addEvent(event: TraceEvent): void {
    this.events.push(event);
    this.#eventsByType.getOrInsert(event.type, []).push(event);
  }

  select<Type extends TraceEvent['type']>(...types: Type[]): TraceEventOfType<Type>[] {
    return types.flatMap((type) => this.#eventsByType.get(type) ?? []) as TraceEventOfType<Type>[];
  }

  has(...types: TraceEvent['type'][]): boolean {
    return types.some((type) => this.#eventsByType.has(type));
  }

  /** Meaningful only for a run whose effects were traced. */
  get mayHaveWrittenFiles(): boolean {
    return this.has(...sideEffectTypes, 'global-hooks');
  }

  countProgressEvents(): number {
    return (this.#eventsByType.get('test')?.length ?? 0) + (this.#eventsByType.get('unit-end')?.length ?? 0);
  }
}

/** A trace that is read from the file to which a run's processes append their events. */
export class TraceFile extends Trace {
  #offset = 0;

  constructor(readonly file: string) {
    super();
    fs.writeFileSync(file, '');
  }

  /** Reads the complete lines that have been appended since the last call. */
  update(): void {
    const descriptor = fs.openSync(this.file, 'r');
    try {
      const buffer = Buffer.allocUnsafe(fs.fstatSync(descriptor).size - this.#offset);
      const byteCount = fs.readSync(descriptor, buffer, 0, buffer.length, this.#offset);
      const length = buffer.subarray(0, byteCount).lastIndexOf('\n') + 1;
      this.#offset += length;
      for (const line of buffer.toString('utf8', 0, length).split('\n').slice(0, -1)) this.addEvent(JSON.parse(line));
    } finally {
      fs.closeSync(descriptor);
    }
  }
}
