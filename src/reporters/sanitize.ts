// Control characters, lone surrogates, line separators, bidirectional controls, and code points that XML forbids.
const unsafeCharacters = /(?![\n\t])[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069\ufffe\uffff]/gu;
const controlPicturesOffset = 0x2400;

function escapeCharacter(character: string): string {
  const code = character.charCodeAt(0);
  return code < 0x20 ? String.fromCharCode(controlPicturesOffset + code) : `\\u${code.toString(16).padStart(4, '0')}`;
}

/** Replaces control characters with visible symbols. Keeps tabs and newlines, and converts CRLF to LF. */
export function sanitizeText(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(unsafeCharacters, escapeCharacter);
}

/** Like `sanitizeText`, but joins the lines with spaces. */
export function sanitizeLine(text: string): string {
  return sanitizeText(text)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
}
