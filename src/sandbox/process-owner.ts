import { listProcesses } from '../process/process-table.js';

/** The process that holds a lock. `started` tells it from a later process with the same pid. */
export interface Owner {
  pid: number;
  started: string;
}

export function getCurrentOwner(): Owner {
  return { pid: process.pid, started: listProcesses().find(({ pid }) => pid === process.pid)?.started ?? '' };
}

export function isAlive(owner: Owner): boolean {
  return listProcesses().some(({ pid, started }) => pid === owner.pid && started === owner.started);
}
