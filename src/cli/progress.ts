import type { Progress, RunEvent } from '../core/events.js';
import { formatDuration } from '../reporters/format.js';
import { escapeLineForLog } from '../reporters/formats/github.js';

const secondsBetweenLines = 10;

function formatProgress({ done, total, survivors, secondsLeft }: Progress): string {
  const timeLeft = secondsLeft === undefined ? '' : `, about ${formatDuration(secondsLeft)} left`;
  return `${done} of ${total} mutants tested, ${survivors} survived so far${timeLeft}`;
}

/** Prints progress: one line updated in place on a terminal, and otherwise a line every `secondsBetweenLines`. */
export function createProgressPrinter(stream = process.stderr): { onEvent(event: RunEvent): void; clear(): void } {
  const startTime = performance.now();
  let status = '';
  const eraseLine = (): void => {
    if (stream.isTTY) stream.write('\r\x1b[K');
  };
  const printStatus = (suffix = ''): void => {
    const line = escapeLineForLog(status + suffix);
    eraseLine();
    stream.write(stream.isTTY ? line.slice(0, (stream.columns || 80) - 1) : `${line}\n`);
  };
  // Print even without events, so that a hanging suite does not look like a hang of mutant.
  const printElapsedTime = (): void => printStatus(` (${formatDuration((performance.now() - startTime) / 1000)} in)`);
  const timer = setInterval(printElapsedTime, secondsBetweenLines * 1000);
  const onEvent = (event: RunEvent): void => {
    status = event.type === 'phase' ? event.text : formatProgress(event.progress);
    if (event.type === 'phase' || stream.isTTY) printStatus();
  };
  const clear = (): void => {
    clearInterval(timer);
    eraseLine();
  };
  return { onEvent, clear };
}
