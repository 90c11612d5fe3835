import { stripVTControlCharacters } from 'node:util';
import { formatTestName } from '../core/run.js';
import type { Trace } from './trace.js';

/** A run that stops at its first failure ends before the runner has printed it. */
export function formatReportedErrors(trace: Trace): string {
  return trace
    .select('test', 'failure')
    .flatMap((event) => {
      const name = formatTestName({ unit: event.unit, test: event.type === 'test' ? event.name : undefined });
      return event.error ? `\nFailed: ${name}\n${stripVTControlCharacters(event.error.text)}\n` : [];
    })
    .join('');
}
