import { types } from 'node:util';
import { isPrimitive } from './pure.js';

const { getOwnPropertyDescriptor, keys } = Object;
const { imul } = Math;
const { isProxy, isNativeError, isModuleNamespaceObject, isArrayBufferView } = types;
const { apply } = Reflect;
const { charCodeAt } = String.prototype;
const toText = String;

const maxValueCount = 5000;
const maxDepth = 4;

/** An FNV-1a hash of a sequence of values. It runs none of the program's code, so it cannot change a test. */
export class ValueDigest {
  hash = 0x811c9dc5;
  /** Part of a value was not hashed, so equal hashes do not imply equal values. */
  isPartial = false;
  #valueCount = 0;

  addValue(value: unknown, depth = 0): void {
    if (this.#valueCount++ > maxValueCount) this.isPartial = true;
    else if (isPrimitive(value)) this.#addText(`${typeof value}${toText(value)}`);
    else if (depth === maxDepth || isProxy(value) || isNativeError(value)) this.isPartial = true;
    else if (isModuleNamespaceObject(value) || isArrayBufferView(value)) this.isPartial = true;
    else this.#addProperties(value as object, depth);
  }

  #addProperties(object: object, depth: number): void {
    const names = keys(object);
    // A function, Map, Date or promise holds its state where no property shows it.
    if (names.length === 0 && !Array.isArray(object)) this.isPartial = true;
    this.#addText(`{${names.length}`);
    for (let index = 0; index < names.length && this.#valueCount <= maxValueCount; index++) {
      const name = names[index] as string;
      this.#addText(name);
      this.addValue(getOwnPropertyDescriptor(object, name)?.value, depth + 1);
    }
  }

  #addText(text: string): void {
    this.#valueCount += text.length >> 6;
    for (let index = 0; index < text.length; index++) {
      this.hash = imul(this.hash ^ apply(charCodeAt, text, [index]), 0x01000193);
    }
  }
}
