import type { RefusalCode } from '../core/errors.js';

/** What `--json` prints in place of results. `##[` would start a GitHub workflow command. */
export function formatRefusal(code: RefusalCode | 'internal', message: string): string {
  return `${JSON.stringify({ error: { code, message } }, null, 2).replaceAll('##[', '##\\u005b')}\n`;
}
