import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { debuglog } from 'node:util';
import { execa } from 'execa';
import { OutputBuffer } from './output-buffer.js';
import { killMarked, killProcess, markVariable } from './process-table.js';
import { type ExceededLimit, type MonitorOptions, ResourceMonitor } from './resource-monitor.js';

export interface Command {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface CommandOptions {
  /** Identifies the run that owns the processes. */
  runId: string;
  signal: AbortSignal;
  /** Receives both streams, for a caller that reads them while the command runs. */
  output?: OutputBuffer;
  monitor?: MonitorOptions;
}

export interface CommandResult {
  terminationReason: 'exit' | 'aborted' | ExceededLimit;
  /** Absent if a signal terminated the command. */
  exitCode?: number;
  output: string;
  seconds: number;
  peakMegabytes: number;
}

export const getShellArgv = (command: string): string[] => ['/bin/sh', '-c', command];

// Only this process holds the other end of descriptor 3, so the group is killed however this process dies.
// The watchdog cannot replace this: it finds processes by a variable, which a test may remove.
const killGroupOnCloseScript = '( (read _ <&3; kill -9 0) >/dev/null 2>&1 & ); exec 3<&-; exec "$@"';
const logDebug = debuglog('mutant');
let commandCount = 0;

/** Runs a command in its own process group. No process that it started is alive afterwards. */
export async function executeCommand({ argv, cwd, env }: Command, options: CommandOptions): Promise<CommandResult> {
  const { runId, signal, monitor, output = new OutputBuffer() } = options;
  if (signal.aborted) return { terminationReason: 'aborted', output: '', seconds: 0, peakMegabytes: 0 };
  const startTime = performance.now();
  const mark = `${runId}:${commandCount++}:`;
  const subprocess = execa('/bin/sh', ['-c', killGroupOnCloseScript, 'sh', ...argv], {
    cwd,
    env: { ...env, [markVariable]: mark },
    extendEnv: false,
    detached: true,
    buffer: false,
    reject: false,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const group = subprocess.pid;
  if (group === undefined) throw new Error((await subprocess).shortMessage);
  const child = subprocess.nodeChildProcess;

  let terminationReason: CommandResult['terminationReason'] = 'exit';
  const terminateGroup = (reason: CommandResult['terminationReason']): void => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    if (terminationReason === 'exit') terminationReason = reason;
    killProcess(-group);
  };
  const abort = (): void => terminateGroup('aborted');
  for (const stream of [subprocess.stdout, subprocess.stderr]) {
    stream.setEncoding('utf8').on('data', (chunk: string) => output.append(chunk));
  }
  using resourceMonitor = monitor && new ResourceMonitor(group, monitor, terminateGroup);
  signal.addEventListener('abort', abort);

  // Not 'close': a daemon that a passing test leaves behind can hold the pipes open indefinitely.
  const [exitCode] = (await once(child, 'exit')) as [number | null];
  const durationMs = performance.now() - startTime;
  logDebug('%d ms + %d ms, %s %s: %s', startTime | 0, durationMs | 0, terminationReason, exitCode, argv.join(' '));
  signal.removeEventListener('abort', abort);
  killProcess(-group);
  killMarked(mark);
  await Promise.race([subprocess, sleep(1000, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  return {
    terminationReason,
    exitCode: exitCode ?? undefined,
    output: output.toString(),
    seconds: durationMs / 1000,
    peakMegabytes: resourceMonitor?.peakMegabytes ?? 0,
  };
}
