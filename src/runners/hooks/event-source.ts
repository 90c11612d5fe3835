import type { ProbeRuntime } from './probe-runtime.js';
import type { HookSettings, TraceEventData } from './protocol.js';

/** The part of the agent that checkpoints use. */
export interface EventSource {
  readonly settings: HookSettings;
  readonly runtime: ProbeRuntime;
  emit(data: TraceEventData): void;
  redirectEvents(eventFile: string): void;
  reportExit(exitCode: number): void;
}
