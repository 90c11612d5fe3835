import { formatTestName, type RunFailure, type RunResult, wholeSuite } from '../core/run.js';
import {
  findCompilerMessage,
  findLoadError,
  hasMissedCoverageThreshold,
  hasTestFailure,
  parseFailedTests,
  parsePassCount,
} from '../runners/command/test-output.js';
import type { ReportingProfile } from './baseline-record.js';
import { findCompileError } from './compile-error.js';
import type { Trace } from './trace.js';
import type { ProcessRun } from './worker.js';

export interface InterpretOptions {
  profile: ReportingProfile;
  mutatedFiles: string[];
  /** The run is one program, so whatever fails it is the tests and not a build step. */
  isSingleProgram: boolean;
  /** The same tests included a passing one in the baseline. */
  expectsPassedTest: boolean;
}

type CompletedRun = Pick<ProcessRun, 'terminationReason' | 'exitCode' | 'output' | 'trace'>;

export const hasExitedWithZero = ({ terminationReason, exitCode }: CompletedRun): boolean =>
  terminationReason === 'exit' && exitCode === 0;

export function listPassedTests(trace: Trace): string[] {
  return trace.select('test').flatMap(({ unit, name, error }) => (error ? [] : formatTestName({ unit, test: name })));
}

/** A unit that has a failed test is not listed again for itself. */
export function listReportedFailures(trace: Trace): RunFailure[] {
  const failedTests = trace
    .select('test')
    .flatMap(({ unit, name, index, error }) => (error ? { unit, test: name, testIndex: index } : []));
  const failedUnits = new Set(trace.select('failure').map(({ unit }) => unit)).difference(
    new Set(failedTests.map(({ unit }) => unit)),
  );
  const failures = [...failedTests, ...failedUnits.values().map((unit) => ({ unit }))];
  return [...Map.groupBy(failures, formatTestName).values()].map(([first]) => first as RunFailure);
}

/** Returns undefined if the command has no way to say. */
export function countPassedTests(
  { trace, output }: CompletedRun,
  hasReporter = trace.has('runner-start'),
): number | undefined {
  return hasReporter
    ? listPassedTests(trace).length || (trace.has('test') ? 0 : countUnreportedTests(output))
    : parsePassCount(output);
}

/** A command can also run a second runner, or one whose tests run where the hooks do not. */
const countUnreportedTests = (output: string): number => parsePassCount(output.replace(/^[#ℹ] pass .*/gm, '')) ?? 0;

const parseFailures = (output: string): RunFailure[] =>
  parseFailedTests(output).map((test) => ({ unit: wholeSuite, test }));

export function createReportingProfile({ trace, output }: CompletedRun): ReportingProfile {
  return {
    hasReporter: trace.has('runner-start'),
    hasSummary: parsePassCount(output) !== undefined,
    ignoredFailures: new Set([...listReportedFailures(trace), ...parseFailures(output)].map(formatTestName)),
  };
}

const unattributed: RunFailure[] = [{ unit: wholeSuite }];
const createResult = (outcome: RunResult['outcome'], detail?: string, failures = unattributed): RunResult => ({
  outcome,
  detail,
  failures: outcome === 'passed' ? [] : failures,
});

function listUnfinishedUnits(trace: Trace): RunFailure[] {
  const finishedUnits = new Set([wholeSuite, ...trace.select('unit-end').map(({ unit }) => unit)]);
  return trace.select('unit-start').flatMap(({ unit }) => (finishedUnits.has(unit) ? [] : { unit }));
}

function findReportedCompileError(trace: Trace, files: string[]): RunResult | undefined {
  for (const { type, unit, error } of trace.select('failure', 'uncaught', 'test')) {
    const detail = error && findCompileError(error, files, type === 'test');
    if (detail) return createResult('compile-error', detail, [{ unit }]);
  }
  return undefined;
}

/** The command failed, and no structured reporter says why. */
function interpretOutput(
  { output, trace }: CompletedRun,
  { profile, mutatedFiles, isSingleProgram }: InterpretOptions,
): RunResult {
  const failures = parseFailures(output).filter((failure) => !profile.ignoredFailures.has(formatTestName(failure)));
  const loadError = findLoadError(output, mutatedFiles);
  if (loadError) return createResult('compile-error', loadError);
  if (failures.length > 0) return createResult('failed', undefined, failures);
  const canShowEvidence = profile.hasReporter || profile.hasSummary;
  const hasCrashed = trace.has('uncaught') && (isSingleProgram || !canShowEvidence);
  if (hasCrashed) return createResult('failed');
  const compilerMessage = findCompilerMessage(output, mutatedFiles);
  if (compilerMessage) return createResult('compile-error', compilerMessage);
  if (hasTestFailure(output)) return createResult('failed');
  if (hasMissedCoverageThreshold(output)) return createResult('passed');
  // For a command that never reports its tests, the exit code is all the evidence that there can be.
  if (!canShowEvidence) return createResult('failed');
  return createResult(
    'compile-error',
    'The command failed without a failed test, as it does for a build, type or lint error.',
  );
}

/** The runner exited with an error, and reported no failed test. */
function interpretRunnerExit({ output, trace }: CompletedRun, { mutatedFiles }: InterpretOptions): RunResult {
  if (hasMissedCoverageThreshold(output) && trace.has('test')) return createResult('passed');
  const loadError = findLoadError(output, mutatedFiles);
  if (loadError) return createResult('compile-error', loadError);
  if (trace.select('runner-start').some(({ isHosted }) => isHosted) && !trace.has('unit-start', 'test')) {
    return createResult('compile-error', 'The runner failed before it ran a test file.');
  }
  const unfinishedUnits = listUnfinishedUnits(trace);
  return createResult('failed', undefined, unfinishedUnits.length === 1 ? unfinishedUnits : unattributed);
}

function interpretPass(run: CompletedRun, { profile, expectsPassedTest }: InterpretOptions): RunResult {
  const hasPassedNone = expectsPassedTest && !countPassedTests(run, profile.hasReporter);
  return hasPassedNone
    ? createResult('runner-error', 'The command exited with 0 before it had passed any test.')
    : createResult('passed');
}

/** Turns a process's exit, trace and output into an outcome. Structured events take precedence over console text. */
export function interpretRun(run: CompletedRun, options: InterpretOptions): RunResult {
  const { terminationReason, exitCode, output, trace } = run;
  const { profile, mutatedFiles } = options;
  if (hasExitedWithZero(run)) return interpretPass(run, options);
  const compileError = findReportedCompileError(trace, mutatedFiles);
  if (compileError) return compileError;
  const isNew = (failure: RunFailure): boolean => !profile.ignoredFailures.has(formatTestName(failure));
  const failures = listReportedFailures(trace).filter(isNew);
  if (failures.length > 0) {
    const loadError = !failures.some(({ test }) => test) && findLoadError(output, mutatedFiles);
    return loadError ? createResult('compile-error', loadError, failures) : createResult('failed', undefined, failures);
  }
  if (terminationReason !== 'exit') {
    const printedFailures = profile.hasReporter ? [] : parseFailures(output).filter(isNew);
    if (printedFailures.length > 0) return createResult('failed', undefined, printedFailures);
    return createResult(
      'timeout',
      terminationReason === 'memory' ? 'Stopped at the memory limit.' : undefined,
      listUnfinishedUnits(trace),
    );
  }
  if (exitCode === 126 || exitCode === 127)
    return createResult('runner-error', `A command was not found or could not run (exit ${exitCode}).`);
  const runnerExits = trace.select('runner-exit');
  // A runner that started and reported no exit was killed by a signal.
  const hasRunnerFailed =
    runnerExits.some((exit) => exit.exitCode !== 0) || (trace.has('runner-start') && runnerExits.length === 0);
  return hasRunnerFailed ? interpretRunnerExit(run, options) : interpretOutput(run, options);
}
