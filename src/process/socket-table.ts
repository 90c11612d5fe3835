import fs from 'node:fs';
import { isInside } from '../core/paths.js';
import { listProcIds } from './process-table.js';

export interface TcpSocket {
  localPort: number;
  remotePort: number;
  isListening: boolean;
  inode: string;
}

function readOrDefault<Value>(read: () => Value, defaultValue: Value): Value {
  try {
    return read();
  } catch {
    return defaultValue; // There is no /proc, or the process has exited or belongs to another user.
  }
}

/** Includes connections that closed in the last minute, which are in TIME_WAIT. Empty without /proc. */
export function listTcpSockets(): TcpSocket[] {
  const parsePort = (address = ''): number => Number.parseInt(address.split(':')[1] ?? '', 16);
  return ['tcp', 'tcp6']
    .flatMap((table) =>
      readOrDefault(() => fs.readFileSync(`/proc/net/${table}`, 'latin1').split('\n'), []).slice(1, -1),
    )
    .map((line) => line.trim().split(/\s+/))
    .map((fields) => ({
      localPort: parsePort(fields[1]),
      remotePort: parsePort(fields[2]),
      isListening: fields[3] === '0A',
      inode: fields[9] ?? '',
    }));
}

/** Returns the ports on which a process listens whose working directory is inside `directory`. */
export function findPortsServedFrom(directory: string, sockets: TcpSocket[]): number[] {
  const readLink = (file: string): string => readOrDefault(() => fs.readlinkSync(file), '');
  const openFiles = new Set(
    readOrDefault(listProcIds, [])
      .filter((pid) => isInside(directory, readLink(`/proc/${pid}/cwd`)))
      .flatMap((pid) =>
        readOrDefault(() => fs.readdirSync(`/proc/${pid}/fd`), []).map((fd) => readLink(`/proc/${pid}/fd/${fd}`)),
      ),
  );
  return sockets
    .filter(({ isListening, inode }) => isListening && openFiles.has(`socket:[${inode}]`))
    .map(({ localPort }) => localPort);
}
