/** Code of more lines than this is named by its first line. */
const maxQuotedLineCount = 3;

/** Formats code for a claim: in backticks and on one line. Only line breaks and a final semicolon are left out. */
export function quote(code: { text: string } | string): string {
  const lines = (typeof code === 'string' ? code : code.text).trim().split(/\s*\n\s*/);
  const isLong = lines.length > maxQuotedLineCount && lines.join(' ').length > 100;
  const text = isLong ? (lines[0] as string) : lines.join(' ').replace(/;$/, '');
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const span = fence.length > 1 ? `${fence} ${text} ${fence}` : fence + text + fence;
  return isLong ? `${span} (and ${lines.length - 1} more lines)` : span;
}
