// The watchdog loads this without the project's package loader, so it imports no package.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessInfo {
  pid: number;
  group: number;
  megabytes: number;
  /** Includes the children that the process has waited for. */
  cpuSeconds: number;
  /** Distinguishes this process from a later one with the same pid. */
  started: string;
}

// Slim Linux images have no `ps`, and macOS has no /proc.
const hasProcFileSystem = process.platform === 'linux';
const clockTicksPerSecond = 100;
const pagesPerMegabyte = 256;

function readProcFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return ''; // The process has exited, or belongs to another user.
  }
}

export const listProcIds = (): string[] => readdirSync('/proc').filter((name) => /^\d+$/.test(name));

/** Retries after a signal, because Ctrl-C in the terminal also terminates `ps`. */
function runPs(...args: string[]): string[] {
  for (;;) {
    const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
    const { status, signal, stdout, stderr, error } = spawnSync('ps', args, {
      env,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    if (status === 0) return stdout.trimEnd().split('\n');
    if (!/^SIG(INT|TERM|HUP)$/.test(signal ?? '')) throw error ?? new Error(`ps failed: ${stderr}`);
  }
}

function parsePsLine(line: string): ProcessInfo | [] {
  const [pid, group, kilobytes, cpuTime = '', state, ...started] = line.trim().split(/\s+/);
  if (state?.startsWith('Z')) return [];
  return {
    pid: Number(pid),
    group: Number(group),
    megabytes: Number(kilobytes) / 1024,
    cpuSeconds: cpuTime.split(':').reduce((seconds, part) => seconds * 60 + Number.parseFloat(part), 0),
    started: started.join(' '),
  };
}

function readProcStat(pid: string): ProcessInfo | [] {
  const stat = readProcFile(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z') return [];
  return {
    pid: Number(pid),
    group: Number(fields[2]),
    megabytes: Number(fields[21]) / pagesPerMegabyte,
    cpuSeconds: fields.slice(11, 15).reduce((ticks, field) => ticks + Number(field), 0) / clockTicksPerSecond,
    started: fields[19] ?? '',
  };
}

/** Lists every process except zombies. */
export function listProcesses(): ProcessInfo[] {
  return hasProcFileSystem
    ? listProcIds().flatMap(readProcStat)
    : runPs('-A', '-o', 'pid=,pgid=,rss=,time=,state=,lstart=').flatMap(parsePsLine);
}

/** Lists the members of a process group. Its descendants all have higher pids, unless the pids have wrapped around. */
export function listProcessGroup(group: number): ProcessInfo[] {
  const lastPid = hasProcFileSystem ? Number(readProcFile('sys', 'kernel/ns_last_pid')) : 0;
  const candidates =
    lastPid >= group
      ? listProcIds()
          .filter((pid) => Number(pid) >= group)
          .flatMap(readProcStat)
      : listProcesses();
  return candidates.filter((info) => info.group === group);
}

/** A negative `pid` names a process group. */
export function killProcess(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already exited.
  }
}

/** Set for every test process, so that a daemon which has left its process group can still be found. */
export const markVariable = 'MUTANT_JOB';

export function killMarked(markPrefix: string): void {
  const assignment = `${markVariable}=${markPrefix}`;
  const pids = hasProcFileSystem
    ? listProcIds().filter((pid) => readProcFile(pid, 'environ').includes(assignment))
    : runPs('axeww', '-o', 'pid=,command=').filter((line) => line.includes(assignment));
  for (const pid of pids) killProcess(Number.parseInt(pid, 10));
}
