import { listSlots } from './inputs.js';
import type { Input, Value } from './values.js';

/** The literals and property names of some code. */
export interface Dictionary {
  strings: string[];
  numbers: number[];
  names: string[];
}

const commonStrings = ['', ' ', 'a', 'A', '0', '1', '-', '.', '/', '%', 'é', '😀', '\n', 'toString', '__proto__'];
const tokenPattern =
  /\/\/.*|\/\*[\s\S]*?\*\/|'((?:\\.|[^'\\\n])*)'|"((?:\\.|[^"\\\n])*)"|`((?:\\.|[^`\\])*)`|(?<=[(=,:!&|] ?)\/((?:\\.|[^/\\\n])+)\/|\b(0x[\da-f]+|\d[\d_]*(?:\.\d+)?(?:e\d+)?)\b|([A-Za-z_$][\w$]*)/gi;

function unescapeText(text: string): string {
  try {
    return JSON.parse(`"${text.replace(/\\(?=['`])/g, '').replace(/(?<!\\)"/g, '\\"')}"`);
  } catch {
    return text;
  }
}

export function createDictionary(code: string): Dictionary {
  const [strings, numbers, names] = [new Set(commonStrings), new Set([0, 1, 2, -1]), new Set<string>()];
  for (const [, single, double, template, regex, number, name] of code.matchAll(tokenPattern)) {
    const texts = (single ?? double ?? template)?.split(/\$\{.*?\}/).map(unescapeText) ?? [];
    const fragments = regex?.replace(/\\[dwsb]/gi, '').match(/[\w%]+|[^\w\\^$*+?(){}[\]|]|(?<=\\)\W/g) ?? [];
    for (const text of [...texts, ...fragments]) if (text.length <= 30) strings.add(text);
    if (name) names.add(name);
    if (!number) continue;
    const value = Number(number.replaceAll('_', ''));
    numbers.add(value);
    // Parsers compare character codes.
    if (Number.isInteger(value) && value >= 32 && value < 0x110000) strings.add(String.fromCodePoint(value));
  }
  return { strings: [...strings], numbers: [...numbers], names: [...names] };
}

/** The values that the tests pass, by the key of their slot. They stand for the types that the function takes. */
export class ValuePool {
  readonly #values = new Map<string, Value[]>();
  /** By slot of an object, how many of the recorded objects have each property. The empty name counts the objects. */
  readonly #propertyCounts = new Map<string, Map<string, number>>();

  constructor(inputs: Input[]) {
    for (const { key, value } of inputs.flatMap((input) => listSlots(input.slice(-1)))) {
      this.#values.getOrInsert(key, []).push(value);
      if (value.kind !== 'object') continue;
      const counts = this.#propertyCounts.getOrInsert(key, new Map());
      for (const name of ['', ...value.entries.map(([entryName]) => entryName)])
        counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }

  getValues(key: string): Value[] {
    return this.#values.get(key) ?? [];
  }

  listProperties(key: string): string[] {
    return [...(this.#propertyCounts.get(key)?.keys() ?? [])].filter(Boolean);
  }

  /** Returns true if some recorded object in the slot `key` lacks the property. */
  isOptional(key: string, name: string): boolean {
    const counts = this.#propertyCounts.get(key);
    return (counts?.get(name) ?? 0) < (counts?.get('') ?? 0);
  }
}
