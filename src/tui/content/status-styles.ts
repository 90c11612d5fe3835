import type { Status } from '../../core/results.js';
import type { Style } from './text.js';

export const statusStyles: Record<Status, Style> = {
  survived: { color: 'red', bold: true },
  flaky: { color: 'red' },
  caught: { color: 'green' },
  timeout: { color: 'green' },
  invalid: { color: 'magenta' },
  stale: { color: 'magenta' },
  error: { color: 'magenta', bold: true },
  skipped: { dimColor: true },
  'not-run': { dimColor: true },
};
