import { stripVTControlCharacters } from 'node:util';

const retainedCharacterCount = 1_000_000;
const tailCharacterCount = 10_000;

/** Retains the start and the end of a command's output. */
export class OutputBuffer {
  /** Counts discarded characters too. */
  length = 0;
  #head = '';
  #tail = '';
  #isTruncated = false;

  append(chunk: string): void {
    this.length += chunk.length;
    if (this.#head.length < retainedCharacterCount) this.#head += chunk;
    else this.#tail += chunk;
    if (this.#tail.length > 2 * retainedCharacterCount) {
      this.#tail = this.#tail.slice(-retainedCharacterCount);
      this.#isTruncated = true;
    }
  }

  /** Returns about the last screenful, without terminal escape sequences. */
  getTail(): string {
    return stripVTControlCharacters(this.#head.slice(-tailCharacterCount) + this.#tail.slice(-tailCharacterCount));
  }

  /** Without terminal escape sequences. */
  toString(): string {
    return stripVTControlCharacters(this.#head + (this.#isTruncated ? '\n[output truncated]\n' : '') + this.#tail);
  }
}
