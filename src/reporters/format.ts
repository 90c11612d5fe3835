export function pluralize(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? singular : plural}`;
}

/** "a, b and 3 more". */
export function formatList(items: readonly string[], limit: number): string {
  const suffix = items.length > limit ? ` and ${items.length - limit} more` : '';
  return items.slice(0, limit).join(', ') + suffix;
}

export function truncateText(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, '')}…` : text;
}

export function formatDuration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const roundedSeconds = Math.round(seconds);
  return `${Math.floor(roundedSeconds / 60)} min ${roundedSeconds % 60} s`;
}

export function formatJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Joins the non-empty `blocks` of lines with blank lines, and ends with a newline. */
export function joinBlocks(blocks: string[][]): string {
  return blocks.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}
