import type { Key as InkKey } from 'ink';

export interface Key {
  /** The typed character, or a name such as `up`, `enter` or `ctrl+c`. */
  name: string;
  /** What the key inserts into a text field. */
  text?: string;
}

const specialKeyFlags = 'upArrow downArrow leftArrow rightArrow pageUp pageDown home end escape backspace delete';

function decodeCharacter(character: string): Key {
  if (character === '\r' || character === '\n') return { name: 'enter' };
  if (/\p{Cc}/u.test(character)) return { name: `ctrl+${String.fromCharCode(character.charCodeAt(0) + 0x60)}` };
  return { name: character === ' ' ? 'space' : character, text: character };
}

/** Converts one `useInput` event. Ink reports characters that arrive in one read as a single `input`. */
export function decodeInput(input: string, flags: InkKey): Key[] {
  // Ink reports two quick presses of Esc as Alt+Esc.
  if (flags.escape && flags.meta) return [{ name: 'escape' }, { name: 'escape' }];
  const flag = specialKeyFlags.split(' ').find((name) => flags[name as keyof InkKey]);
  const modifier = flags.ctrl ? 'ctrl+' : flags.meta ? 'alt+' : '';
  if (!flag && !modifier) return [...input].map(decodeCharacter);
  return [{ name: modifier + (flag?.replace('Arrow', '').toLowerCase() ?? input) }];
}

/** A paste is a single key, so that its characters never trigger key bindings. */
export function decodePaste(text: string): Key {
  return { name: 'paste', text: text.replace(/\r\n?/g, '\n') };
}
