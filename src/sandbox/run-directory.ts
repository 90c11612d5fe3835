import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { killMarked } from '../process/process-table.js';
import { removeTreeSync, tryReadText } from './file-system.js';
import { getCurrentOwner, isAlive, type Owner } from './process-owner.js';
import type { StorageDirectories } from './storage.js';

/** Where one run keeps its files, apart from the sandboxes. */
export interface RunDirectory {
  runId: string;
  owner: Owner;
  /** Holds `backup/` and `logs/`, and outlives the run. */
  stateDirectory: string;
  /** Removed at the end of the run. */
  scratchDirectory: string;
}

/** The content of `run.json`, which exists from the start of a run until its clean-up. */
interface ActiveRun {
  owner: Owner;
  root: string;
  scratch: string;
}

export interface StoredRun {
  stateDirectory: string;
  projectRoot: string;
  /** Set while the run is alive. */
  owner?: Owner;
}

const keptRunCount = 20;
/** A Unix socket's path has at most 103 bytes on macOS. This leaves room for the names that tools append. */
export const maxSocketDirectoryBytes = 56;

export const getBackupDirectory = (stateDirectory: string): string => path.join(stateDirectory, 'backup');
export const getLogDirectory = (stateDirectory: string): string => path.join(stateDirectory, 'logs');
/** While this file exists, the run's backup may be the only copy of a file, and is never removed. */
export const getKeepMarker = (stateDirectory: string): string => path.join(stateDirectory, 'keep');
const getActiveRunFile = (stateDirectory: string): string => path.join(stateDirectory, 'run.json');
const getProjectFile = (stateDirectory: string): string => path.join(stateDirectory, 'project');

export function createRunId(): string {
  return `${Date.now()}-${randomBytes(4).toString('hex')}`;
}

function readActiveRun(stateDirectory: string): ActiveRun | undefined {
  try {
    return JSON.parse(fs.readFileSync(getActiveRunFile(stateDirectory), 'utf8')) as ActiveRun;
  } catch {
    return undefined; // The run has finished, or has not yet begun.
  }
}

/** Cleans up after killed runs, and removes old logs. Returns the remaining runs of all projects. */
export function pruneRunDirectories(runsDirectory: string): StoredRun[] {
  const runIds = fs.readdirSync(runsDirectory).filter((name) => /^\d{13}-[0-9a-f]{8}$/.test(name));
  return runIds
    .sort()
    .reverse()
    .flatMap((runId, index) => {
      const stateDirectory = path.join(runsDirectory, runId);
      const activeRun = readActiveRun(stateDirectory);
      if (activeRun && isAlive(activeRun.owner)) {
        return { stateDirectory, projectRoot: activeRun.root, owner: activeRun.owner };
      }
      if (activeRun) {
        killMarked(`${runId}:`);
        closeRunDirectory({ stateDirectory, scratchDirectory: activeRun.scratch });
      }
      if (index < keptRunCount || fs.existsSync(getKeepMarker(stateDirectory))) {
        return { stateDirectory, projectRoot: tryReadText(getProjectFile(stateDirectory)) };
      }
      removeTreeSync(stateDirectory);
      return [];
    });
}

export function openRunDirectory(projectRoot: string, storage: StorageDirectories): RunDirectory {
  const runId = createRunId();
  const owner = getCurrentOwner();
  const stateDirectory = path.join(storage.runs, runId);
  const scratchName = `run-${randomBytes(4).toString('hex')}`;
  let scratchDirectory = path.join(storage.sandboxes, scratchName);
  if (Buffer.byteLength(scratchDirectory) > maxSocketDirectoryBytes) {
    scratchDirectory = path.join(fs.realpathSync('/tmp'), `diff-mutant-${scratchName}`);
  }
  fs.mkdirSync(getLogDirectory(stateDirectory), { recursive: true });
  const activeRun: ActiveRun = { owner, root: projectRoot, scratch: scratchDirectory };
  fs.writeFileSync(getActiveRunFile(stateDirectory), JSON.stringify(activeRun));
  fs.writeFileSync(getProjectFile(stateDirectory), projectRoot);
  fs.mkdirSync(scratchDirectory, { mode: 0o700 });
  return { runId, owner, stateDirectory, scratchDirectory };
}

export function closeRunDirectory(run: Pick<RunDirectory, 'stateDirectory' | 'scratchDirectory'>): void {
  removeTreeSync(run.scratchDirectory);
  if (!fs.existsSync(getKeepMarker(run.stateDirectory))) removeTreeSync(getBackupDirectory(run.stateDirectory));
  fs.rmSync(getActiveRunFile(run.stateDirectory), { force: true });
}
