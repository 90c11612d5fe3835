import fs from 'node:fs';
import { flushCompileCache } from 'node:module';
import path from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { Checkpoints } from './checkpoints.js';
import { ProbeRuntime } from './probe-runtime.js';
import {
  accessTimeToleranceMs,
  type HookSettings,
  type SideEffect,
  type TraceEventData,
  unitVariable,
  wholeSuite,
} from './protocol.js';
import { serializeError } from './serialize-error.js';

// Captured before a test can replace them.
const { openSync, statSync, writeSync } = fs;
const { now } = Date;
const { stringify } = JSON;
const { uptime, kill } = process;

/** The state of the hooks in one process or thread. It is the only writer of trace events. */
export class Agent {
  /** A test started this process, so a runner in it is a fixture, and its results are not the suite's. */
  readonly isNested = unitVariable in process.env;
  readonly checkpoints: Checkpoints;
  readonly runtime = new ProbeRuntime({
    onLoad: (file) => {
      const checkpoint = this.checkpoints.recordLoad(file);
      if (this.settings.baseline) this.emitOnce({ type: 'load', file, checkpoint });
    },
    onReach: (site, infection) => {
      if (!this.settings.baseline) return;
      this.emit({ type: 'reach', site, infection, test: this.#testName, checkpoint: this.checkpoints.lastIndex });
    },
    onEndlessLoop: () => {
      this.emit({ type: 'endless-loop', testIndex: this.#finishedTestCount });
      this.checkpoints.child?.exit(1);
    },
  });
  unit = process.env[unitVariable] ?? wholeSuite;
  /** This process's exit code is the runner's. */
  isRunner = false;
  #eventDescriptor: number;
  #emittedLines = new Set<string>();
  #unitStartSeconds = 0;
  #testName: string | undefined;
  #finishedTestCount = 0;
  #firstSpawnTimeMs: number | undefined;

  constructor(readonly settings: HookSettings) {
    // Opened now, because a test may drop its privileges or mock the file system.
    this.#eventDescriptor = openSync(settings.eventFile, 'a');
    this.checkpoints = new Checkpoints(this, isMainThread && !this.isNested);
  }

  get isInTestFile(): boolean {
    return this.unit !== wholeSuite;
  }

  getRelativePath(file: string): string {
    return path.relative(this.settings.root, file);
  }

  /** Writes synchronously, because runners kill their workers without notice. */
  emit(data: TraceEventData, unit = this.unit): void {
    writeSync(this.#eventDescriptor, `${stringify({ ...data, unit })}\n`);
  }

  emitOnce(data: TraceEventData): void {
    const line = stringify(data);
    if (this.#emittedLines.has(line)) return;
    this.#emittedLines.add(line);
    this.emit(data);
  }

  redirectEvents(eventFile: string): void {
    this.#eventDescriptor = openSync(eventFile, 'a');
  }

  /** Called before the effect happens, so that a forked child can abort without causing it. */
  reportSideEffect(effect: SideEffect): void {
    this.checkpoints.child?.abort(`it has a side effect (${effect.type})`);
    this.emitOnce(effect);
    if (effect.type === 'spawn' && this.isInTestFile && !this.isNested) this.#firstSpawnTimeMs ??= now();
    if (this.settings.concurrency) kill.call(process, 0, 'SIGKILL');
  }

  /** Ends a run that mutant started directly, since its results would not be used. */
  reportUnsupported(reason: string): void {
    this.emit({ type: 'unsupported', reason });
    if (this.settings.isDirect) process.exit(1);
  }

  startRunner(isHosted = false): void {
    if (this.isRunner) return;
    this.isRunner = true;
    this.emit({ type: 'runner-start', isHosted });
  }

  startUnit(unit: string, isInWorker = false): void {
    if (unit !== this.unit) {
      this.#emittedLines = new Set();
      this.#finishedTestCount = 0;
      this.#unitStartSeconds = uptime();
      this.runtime.startUnit();
      this.checkpoints.startUnit();
    }
    this.unit = unit;
    process.env[unitVariable] = unit;
    this.emit({ type: 'unit-start', isInWorker });
  }

  endUnit(): void {
    this.reportFinalValues();
    this.emit({ type: 'unit-end', seconds: uptime() - this.#unitStartSeconds });
    this.checkpoints.child?.exit(Number(process.exitCode ?? 0));
    this.checkpoints.endUnit();
    // Node writes the cache at exit, but a runner kills its workers.
    if (this.settings.baseline) flushCompileCache();
    this.#emittedLines = new Set();
    this.#testName = undefined;
    this.runtime.startUnit();
    this.unit = wholeSuite;
    delete process.env[unitVariable];
  }

  reportFinalValues(): void {
    // node:sqlite opens its files natively, and has no hook that runs when it is loaded.
    if ((process as { moduleLoadList?: string[] }).moduleLoadList?.includes('NativeModule sqlite')) {
      this.reportSideEffect({ type: 'native-addon' });
    }
    for (const [site, { hash, isPartial }] of this.runtime.listDigests()) {
      this.emitOnce({ type: 'digest', site, digest: String(hash), isPartial });
    }
    this.#reportUnreadFiles();
  }

  /** A child process cannot be traced, but it cannot read a file without changing the file's access time. */
  #reportUnreadFiles(): void {
    const { baseline, root } = this.settings;
    if (!baseline || this.#firstSpawnTimeMs === undefined) return;
    const startTimeMs = this.#firstSpawnTimeMs - accessTimeToleranceMs;
    const isUnread = (file: string): boolean => {
      const stats = statSync(`${root}/${file}`, { throwIfNoEntry: false });
      // A test that rewrites the file also ends the guarantee.
      return stats !== undefined && stats.atimeMs < startTimeMs && stats.mtimeMs > now();
    };
    this.emit({ type: 'unread-by-children', files: baseline.accessTimedFiles.filter(isUnread) });
    this.#firstSpawnTimeMs = undefined;
  }

  /** `canPause` is false while a timeout of the runner is counting, or another test is running. */
  startTest(name: string, canPause: boolean): void {
    this.#testName = name;
    this.runtime.startTest();
    this.checkpoints.reachTest(canPause);
  }

  /** Reports a test's final result. `failure` wraps the thrown value, which may be undefined. */
  finishTest(name: string, failure?: { error: unknown }, unit = this.unit): void {
    const index = this.#finishedTestCount++;
    this.emit({ type: 'test', name, index, error: failure && serializeError(failure.error) }, unit);
    if (failure) this.#bail();
    else this.checkpoints.child?.finishTest(index);
  }

  /** Reports an error that fails the run outside any test, as in a hook or while a file loads. */
  reportFailure(error: unknown, unit = this.unit): void {
    this.emit({ type: 'failure', error: serializeError(error) }, unit);
    this.#bail();
  }

  reportExit(exitCode: number): void {
    this.reportFinalValues();
    if (this.isRunner || this.isInTestFile) this.emit({ type: 'runner-exit', exitCode });
  }

  #bail(): void {
    this.checkpoints.child?.exit(1);
    if (this.settings.bail) kill.call(process, 0, 'SIGKILL');
  }
}
