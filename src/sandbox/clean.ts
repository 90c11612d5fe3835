import fs from 'node:fs';
import { measureTree, removeTree } from './file-system.js';
import { getCurrentOwner } from './process-owner.js';
import {
  createRunId,
  getBackupDirectory,
  getKeepMarker,
  getLogDirectory,
  pruneRunDirectories,
} from './run-directory.js';
import { SandboxStore } from './sandbox-store.js';
import { openStorage } from './storage.js';

export interface CleanResult {
  sandboxCount: number;
  /** The number of runs whose logs were removed. */
  runCount: number;
  byteCount: number;
  /** Backups that may hold the only copy of a file. */
  keptBackups: string[];
  /** Process ids of live runs, whose files were kept. */
  activeProcessIds: number[];
}

/** Removes the sandboxes and logs of the project at `projectRoot`. */
export async function cleanProject(projectRoot: string): Promise<CleanResult> {
  const storage = openStorage(projectRoot);
  const result: CleanResult = { sandboxCount: 0, runCount: 0, byteCount: 0, keptBackups: [], activeProcessIds: [] };
  for (const run of pruneRunDirectories(storage.runs)) {
    if (run.projectRoot !== projectRoot) continue;
    if (run.owner) {
      result.activeProcessIds.push(run.owner.pid);
      continue;
    }
    const keepsBackup = fs.existsSync(getKeepMarker(run.stateDirectory));
    if (keepsBackup) result.keptBackups.push(getBackupDirectory(run.stateDirectory));
    const target = keepsBackup ? getLogDirectory(run.stateDirectory) : run.stateDirectory;
    if (!fs.existsSync(target)) continue;
    result.runCount++;
    result.byteCount += measureTree(target);
    await removeTree(target);
  }
  const store = new SandboxStore(storage.sandboxes, createRunId(), getCurrentOwner());
  for (const baseDirectory of store.listSandboxes(projectRoot)) {
    if (!store.tryLock(baseDirectory)) continue;
    result.sandboxCount++;
    result.byteCount += measureTree(baseDirectory);
    await store.removeSandbox(baseDirectory);
  }
  return result;
}
