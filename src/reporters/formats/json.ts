import { formatJson } from '../format.js';
import type { Reporter } from '../reporter.js';

export const reporter: Reporter = {
  render: formatJson,
  signature: /"suites": \[[\s\S]*"tree": \{/,
  keepsLocalPaths: true,
};
