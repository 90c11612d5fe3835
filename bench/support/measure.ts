import fs from 'node:fs';
import { execa } from 'execa';
import { computeSum } from './statistics.js';

export interface Measurement {
  seconds: number;
  /** Proportional set size, summed over the process and its descendants, at each sample. */
  megabytes: number[];
  peakMegabytes: number;
  stdout: string;
  /** When the `milestone` text first appeared on stdout. */
  milestoneSeconds?: number;
}

interface MeasureOptions {
  cwd: string;
  env?: Record<string, string>;
  /** Any other exit code is an error. Default: 0. */
  exitCodes?: number[];
  milestone?: string;
}

/** Reading a process's proportional set size walks its page tables, so frequent samples would slow it. */
const sampleIntervalMs = 500;

function readProcFile(pid: string, name: string): string {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return ''; // The process has exited.
  }
}

/** Unlike resident size, this counts the pages that a fork shares with its parent once. */
function measureTreeMegabytes(rootPid: string): number {
  const pids = fs.existsSync('/proc') ? fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
  const childrenByParent = Map.groupBy(pids, (pid) => /\) \S (\d+)/.exec(readProcFile(pid, 'stat'))?.[1]);
  const measureKilobytes = (pid: string): number =>
    Number(/^Pss: +(\d+)/m.exec(readProcFile(pid, 'smaps_rollup'))?.[1] ?? 0) +
    computeSum((childrenByParent.get(pid) ?? []).map(measureKilobytes));
  return measureKilobytes(rootPid) / 1024;
}

export async function measureNode(args: string[], options: MeasureOptions): Promise<Measurement> {
  const { cwd, env, exitCodes = [0], milestone } = options;
  const startTime = performance.now();
  const getElapsedSeconds = (): number => (performance.now() - startTime) / 1000;
  const child = execa(process.execPath, args, { cwd, env, stdin: 'ignore', reject: false, maxBuffer: 1e9 });
  const megabytes: number[] = [];
  const sampler = setInterval(() => megabytes.push(measureTreeMegabytes(String(child.pid))), sampleIntervalMs);
  let milestoneSeconds: number | undefined;
  if (milestone) {
    child.stdout.on('data', (chunk) => {
      if (String(chunk).includes(milestone)) milestoneSeconds ??= getElapsedSeconds();
    });
  }
  const { exitCode, stdout, stderr } = await child;
  const seconds = getElapsedSeconds();
  clearInterval(sampler);
  if (exitCode === undefined || !exitCodes.includes(exitCode)) {
    throw new Error(`node ${args.join(' ')} exited ${exitCode} in ${cwd}\n${stdout.slice(0, 3000)}\n${stderr}`);
  }
  return { seconds, megabytes, peakMegabytes: Math.max(0, ...megabytes), stdout, milestoneSeconds };
}
