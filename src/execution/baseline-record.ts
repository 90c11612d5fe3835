import type { MutationSite } from '../core/instrumentation.js';
import type { SuiteResult } from '../core/results.js';
import type { TraceEvent } from '../runners/hooks/protocol.js';
import type { VisibilityReport } from './visibility.js';

/** What the passing baseline showed about how the command reports its tests. */
export interface ReportingProfile {
  hasReporter: boolean;
  hasSummary: boolean;
  /** Failures that a passing run also reports, as it does for a fixture or for printed text. */
  ignoredFailures: ReadonlySet<string>;
}

export interface Instrumentation {
  /** The instrumented text of each file that could be instrumented. */
  texts: Map<string, string>;
  /** The files of all its mutants. A probe names its file by the index in this list. */
  mutatedFiles: string[];
  /** By `getPatchKey`. Undefined for a mutant with a file that could not be instrumented. */
  sites: Map<string, (MutationSite & { id: number }) | undefined>;
}

export interface SuiteCheck {
  command: string;
  /** It is a step of the test command, and not the `check` option. */
  isInferred: boolean;
  seconds: number;
}

export interface BaselineFacts extends Pick<SuiteResult, 'engine' | 'fallback'> {
  checks: SuiteCheck[];
  seconds: number;
  peakMegabytes: number;
  /** False if the suite passes only without the hooks. */
  usesHooks: boolean;
  /** The command runs one program, apart from checks. */
  isSingleProgram: boolean;
  profile: ReportingProfile;
  visibility: VisibilityReport;
}

/** What a passing baseline showed. It holds only data that can be stored, so no value of an environment variable. */
export interface BaselineRecord extends BaselineFacts, Pick<SuiteResult, 'related'> {
  events: TraceEvent[];
  /** The runner was started directly, and not by the user's command. */
  isDirect: boolean;
  /** Absent under the plain engine. */
  instrumentation?: Instrumentation;
  log?: string;
}
