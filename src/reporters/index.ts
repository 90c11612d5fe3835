import type { Reporter } from './reporter.js';

// The imports are lazy, so that `--help` and the config schema can list the formats without loading them.
const registry = {
  json: () => import('./formats/json.js'),
  markdown: () => import('./formats/markdown.js'),
  html: () => import('./formats/html.js'),
  stryker: () => import('./formats/stryker.js'),
  sarif: () => import('./formats/sarif.js'),
  junit: () => import('./formats/junit.js'),
  codequality: () => import('./formats/codequality.js'),
};

export type ReportFormat = keyof typeof registry;
export const reportFormats = Object.keys(registry) as ReportFormat[];

export async function loadReporter(format: ReportFormat): Promise<Reporter> {
  return (await registry[format]()).reporter;
}
