import type { Key } from '../keys.js';
import type { TextInput } from '../state.js';

const segmenter = new Intl.Segmenter();

export function createTextInput(text: string): TextInput {
  return { text, cursor: text.length };
}

/** Applies the common readline bindings, or inserts `key.text`. Returns `input` unchanged for any other key. */
export function applyKeyToInput(input: TextInput, key: Key): TextInput {
  const { text, cursor } = input;
  const [before, after] = [text.slice(0, cursor), text.slice(cursor)];
  const graphemes = segmenter.segment(text);
  const left = graphemes.containing(cursor - 1)?.index ?? 0;
  const nextGrapheme = graphemes.containing(cursor);
  const right = nextGrapheme ? nextGrapheme.index + nextGrapheme.segment.length : cursor;
  const wordLeft = cursor - (/^\s*([\p{L}\p{N}_$]+|.?)/u.exec([...before].reverse().join(''))?.[0].length ?? 0);
  const wordRight = cursor + (/^\s*([\p{L}\p{N}_$]+|.?)/u.exec(after)?.[0].length ?? 0);
  const lineStart = before.lastIndexOf('\n') + 1;
  const lineEnd = cursor + after.search(/\n|$/);
  const moveCursor = (offset: number): TextInput => ({ text, cursor: offset });
  const deleteRange = (start: number, end: number): TextInput => ({
    text: text.slice(0, start) + text.slice(end),
    cursor: start,
  });

  switch (key.name) {
    case 'left':
    case 'ctrl+b':
      return moveCursor(left);
    case 'right':
    case 'ctrl+f':
      return moveCursor(right);
    case 'ctrl+left':
    case 'alt+left':
    case 'alt+b':
      return moveCursor(wordLeft);
    case 'ctrl+right':
    case 'alt+right':
    case 'alt+f':
      return moveCursor(wordRight);
    case 'home':
    case 'ctrl+a':
      return moveCursor(lineStart);
    case 'end':
    case 'ctrl+e':
      return moveCursor(lineEnd);
    case 'up': {
      const previousLineStart = text.slice(0, lineStart - 1).lastIndexOf('\n') + 1;
      return lineStart === 0 ? input : moveCursor(Math.min(previousLineStart + cursor - lineStart, lineStart - 1));
    }
    case 'down': {
      const nextLineLength = text.slice(lineEnd + 1).search(/\n|$/);
      return lineEnd === text.length ? input : moveCursor(lineEnd + 1 + Math.min(cursor - lineStart, nextLineLength));
    }
    case 'backspace':
      return deleteRange(left, cursor);
    case 'delete':
    case 'ctrl+d':
      return deleteRange(cursor, right);
    case 'ctrl+w':
    case 'alt+backspace':
      return deleteRange(wordLeft, cursor);
    case 'ctrl+u':
      return deleteRange(0, cursor);
    case 'ctrl+k':
      return deleteRange(cursor, lineEnd);
    default:
      return key.text ? { text: before + key.text + after, cursor: cursor + key.text.length } : input;
  }
}
