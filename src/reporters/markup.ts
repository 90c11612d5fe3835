import { sanitizeLine, sanitizeText } from './sanitize.js';

/** For XML and HTML, in an element or in a quoted attribute. */
export function escapeXml(text: string): string {
  return sanitizeText(text).replace(/[&<>"']/g, (character) => xmlEntities[character] ?? character);
}

const xmlEntities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };

function createFence(text: string, minLength: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), minLength));
}

export function formatCodeSpan(text: string): string {
  const line = sanitizeLine(text);
  const fence = createFence(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

export function formatCodeBlock(language: string, text: string): string {
  const fence = createFence(text, 3);
  return `${fence}${language}\n${sanitizeText(text)}\n${fence}`;
}

// GitHub turns these into mentions, links and emoji even when escaped, except inside a code span.
const autolinkPattern = /@|#\d|gh-\d|:\/\/|www\.|:[a-z_+-][\w+-]*:/i;

/** Returns `text` as one line in which nothing is parsed as Markdown. */
export function escapeMarkdown(text: string): string {
  return sanitizeLine(text)
    .split(' ')
    .map((word) =>
      autolinkPattern.test(word) ? formatCodeSpan(word) : word.replace(/[\\`*_[\]<|~$#]|&(?=\w)/g, '\\$&'),
    )
    .join(' ')
    .replace(/^[-+=>]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
}

/** Like `escapeMarkdown`, but keeps code spans. If the backticks are not properly paired, escapes them all. */
export function escapeMarkdownKeepingCode(text: string): string {
  const parts = sanitizeLine(text).split(/(?:^| )(`[^`]+`|`` .+? ``)(?: |$)/);
  if (parts.some((part, index) => index % 2 === 0 && part.includes('`'))) return escapeMarkdown(text);
  return parts
    .map((part, index) =>
      index % 2 === 1 ? formatCodeSpan(part.replace(/^`` (.*) ``$|^`(.*)`$/, '$1$2')) : escapeMarkdown(part),
    )
    .filter(Boolean)
    .join(' ');
}
