import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const { readdirSync, readFileSync, readlinkSync } = fs;
const { getActiveResourcesInfo } = process;

const isPassive = (name: string): boolean => /^(Timeout|Immediate|PipeWrap|TTYWrap|MessagePort)$/.test(name);

/**
 * Returns true if there is a request or handle whose other half, in the kernel, a fork would share or lack.
 * A file request does not count: the thread pool finishes it while the process is paused.
 */
export function hasPendingIo(): boolean {
  return getActiveResourcesInfo().some((name) => !isPassive(name) && !name.startsWith('FSReq'));
}

/** Returns true if `target`, a link in /proc/self/fd, is a Unix socket, as the channel to a loader's compiler is. */
export function isUnixSocket(target: string): boolean {
  const inode = /^socket:\[(\d+)\]$/.exec(target)?.[1];
  return inode !== undefined && new RegExp(` ${inode}( |$)`, 'm').test(readFileSync('/proc/net/unix', 'latin1'));
}

/** Lets the start-up I/O of a runner or loader finish, so that the first checkpoints are safe. */
export async function waitForPendingIo(): Promise<void> {
  for (let attempt = 0; attempt < 50 && !getActiveResourcesInfo().every(isPassive); attempt++) await sleep(1);
}

/** Lists the open sockets and files, whose data and offsets a forked child would share with its parent. */
export function listSharedDescriptors(): string[] {
  return readdirSync('/proc/self/fd').flatMap((descriptor) => {
    try {
      const target = readlinkSync(`/proc/self/fd/${descriptor}`);
      return /^(anon_inode:\[event|pipe:|\/dev\/|\/proc\/)/.test(target) ? [] : target;
    } catch {
      return []; // The descriptor of the listing itself.
    }
  });
}
